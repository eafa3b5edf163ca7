"""`reconciler validate`"""

import time

import click

from reconciler.cli.options import option, with_state
from reconciler.cli.output import finish, format_option
from reconciler.state.location import Location
from reconciler.workspace import Surroundings, validate


@click.command("validate")
@click.argument("paths", nargs=-1, type=click.Path(exists=True, allow_dash=True))
@option("--base", metavar="REV", help="Supplies the old objects.  [default: HEAD]")
@format_option
@with_state
def command(paths: tuple[str, ...], base: str | None, format_: str, location: Location) -> None:
    """Check folders, files or standard input (-), offline.

    In a clone, they are judged with the rest of the repository and the last fetched leases.
    """
    finish(validate(paths or (".",), Surroundings(base, location, int(time.time()))), format_)
