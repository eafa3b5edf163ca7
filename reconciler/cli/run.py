"""`reconciler run`"""

import click

from reconciler.cli.options import interval_option, option, with_clouds, with_store
from reconciler.clouds import CloudOptions, drive_clouds, has_cloud_work
from reconciler.control_plane import drive_control_plane, has_control_plane
from reconciler.manifests.reader import Reader
from reconciler.reconcile import reconcile
from reconciler.reports import text
from reconciler.reports.findings import printable
from reconciler.revision import Revision
from reconciler.service.loop import News, run_loop
from reconciler.state.store import Store


@click.command("run")
@interval_option
@option("--skip-drivers", is_flag=True, help="Commit leases, and drive nothing.")
@with_clouds
@with_store
def command(interval: float, skip_drivers: bool, clouds: CloudOptions, store: Store) -> None:
    """Reconcile on a schedule, until SIGTERM or Ctrl-C."""
    location = store.location._replace(repo=store.source_url)
    # The next pass takes up slow work, so none need be followed for longer than the interval.
    clouds = clouds._replace(cloud_wait=min(clouds.cloud_wait, interval))
    reader = Reader()

    def lease() -> News:
        report = reconcile(Store(location), None)
        has_committed = bool(report.plan and report.plan.state_commit)
        return News(text.render(report), report.is_fine, has_committed)

    def drive() -> News:
        """A job of its own, so that leases never wait for a cloud."""
        store = Store(location)
        state = store.fetch_state()
        if not has_cloud_work(state, Revision.load(state.accepted, reader)):
            return News("", True, False)
        report = drive_clouds(store, clouds, reader)
        return News(text.render_clouds(report), not report.failure_count, bool(report.changes))

    def roll() -> News:
        store = Store(location)
        state = store.fetch_state()
        if not has_control_plane(state, Revision.load(state.accepted, reader)):
            return News("", True, False)
        commit, rollout = drive_control_plane(store, reader)
        return News("\n".join(map(printable, rollout.news)), not rollout.has_failure, bool(commit))

    run_loop(interval, *([lease] if skip_drivers else [lease, drive, roll]))
