"""`reconciler plan`"""

import click

from reconciler.cli.options import option, with_clouds, with_store
from reconciler.cli.output import finish, format_option, mention_unpushed
from reconciler.clouds import CloudOptions
from reconciler.reconcile import plan
from reconciler.state.store import Store


@click.command("plan")
@option("--branch", metavar="BRANCH", help="Plan another branch, as if it were the followed one.")
@format_option
@with_clouds
@with_store
def command(branch: str | None, format_: str, clouds: CloudOptions, store: Store) -> None:
    """Show what `reconcile` would do. Writes nothing."""
    report = plan(store, branch, clouds)
    mention_unpushed(report, store.location.repo)
    finish(report, format_)
