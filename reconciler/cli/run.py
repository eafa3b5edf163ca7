"""`reconciler run`"""

import click

from reconciler.cli.options import interval_option, with_store
from reconciler.reconcile import reconcile
from reconciler.reports import text
from reconciler.service.loop import News, run_loop
from reconciler.state.store import Store


@click.command("run")
@interval_option
@with_store
def command(interval: float, store: Store) -> None:
    """Reconcile on a schedule, until SIGTERM or Ctrl-C."""
    location = store.location._replace(repo=store.source_url)

    def make_pass() -> News:
        report = reconcile(Store(location))
        has_committed = bool(report.plan and report.plan.state_commit)
        return News(text.render(report), report.is_fine, has_committed)

    run_loop(make_pass, interval)
