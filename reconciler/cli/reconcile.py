"""`reconciler reconcile`"""

import click

from reconciler.cli.options import option, with_store
from reconciler.cli.output import finish, format_option
from reconciler.reconcile import reconcile
from reconciler.state.store import Store


@click.command("reconcile")
@option(
    "--skip-drivers", is_flag=True, expose_value=False, help="Commit leases, and touch no cloud."
)
@format_option
@with_store
def command(format_: str, store: Store) -> None:
    """Judge the newest revision, and commit its leases to the state."""
    finish(reconcile(store), format_)
