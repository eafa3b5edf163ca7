"""`reconciler check`"""

import click

from reconciler.cli.options import current_clone, option, with_state
from reconciler.cli.output import finish, format_option
from reconciler.core.failure import CannotRunError
from reconciler.gates.check import check
from reconciler.state.location import Location


@click.command("check")
@option("--base", metavar="REV", required=True, help="What the change is to be merged into.")
@option("--head", metavar="REV", default="HEAD", help="The change.")
@option("--path", metavar="DIR", help="The folder of the manifests.  [default: the state's]")
@format_option
@with_state
def command(base: str, head: str, path: str | None, format_: str, location: Location) -> None:
    """Judge the result of merging a change, against the current leases."""
    clone = current_clone()
    if clone is None:
        raise CannotRunError("this folder is not in a Git repository")
    finish(check(clone, base, head, location, path), format_)
