"""`reconciler pre-commit`"""

import time
from pathlib import Path

import click

from reconciler.cli.options import option, with_state
from reconciler.cli.output import finish, format_option
from reconciler.core.failure import CannotRunError
from reconciler.manifests.clone import clone_top
from reconciler.manifests.sources import folder_named
from reconciler.state.location import Location
from reconciler.workspace import Surroundings, validate_staged


@click.command("pre-commit")
@option("--path", metavar="DIR", help="The folder of the manifests.  [default: the state's]")
@format_option
@with_state
def command(path: str | None, format_: str, location: Location) -> None:
    """Judge what is staged, with the whole repository around it. Works offline."""
    top = clone_top(Path.cwd())
    if top is None:
        raise CannotRunError("this folder is not in a Git repository")
    folder = None if path is None else folder_named(path)
    finish(validate_staged(top, folder, Surroundings(None, location, int(time.time()))), format_)
