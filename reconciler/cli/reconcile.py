"""`reconciler reconcile`"""

import click

from reconciler.cli.options import skip_drivers_option, with_clouds, with_store
from reconciler.cli.output import finish, format_option, mention_unpushed
from reconciler.clouds import CloudOptions
from reconciler.reconcile import reconcile
from reconciler.state.store import Store


@click.command("reconcile")
@skip_drivers_option
@format_option
@with_clouds
@with_store
def command(skip_drivers: bool, format_: str, clouds: CloudOptions, store: Store) -> None:
    """Make one pass: judge, commit the leases, run the drivers."""
    report = reconcile(store, None if skip_drivers else clouds)
    mention_unpushed(report, store.location.repo)
    finish(report, format_)
