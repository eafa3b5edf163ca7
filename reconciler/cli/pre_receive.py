"""`reconciler pre-receive`"""

import os
import sys
from pathlib import Path

import click

from reconciler.cli.options import option, with_state
from reconciler.cli.output import show
from reconciler.gates.receive import receive
from reconciler.manifests.git import Repository
from reconciler.state.location import Location


@click.command("pre-receive")
@option("--branch", metavar="BRANCH", help="The branch to watch.  [default: the state's]")
@option("--path", metavar="DIR", help="The folder of the manifests.  [default: the state's]")
@with_state
def command(branch: str | None, path: str | None, location: Location) -> None:
    """Refuse a push that has errors, or that rewinds the state. Git runs it as a hook."""
    lines = map(os.fsdecode, sys.stdin.buffer)
    verdict = receive(Repository(Path.cwd(), inherit=True), lines, location, branch, path)
    if verdict.report:
        show(verdict.report, "text")
    if not verdict.lets_through:
        click.echo("\n".join([*verdict.objections, "reconciler: the push is refused."]))
        sys.exit(1)
