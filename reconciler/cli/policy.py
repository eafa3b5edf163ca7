"""`reconciler policy test`"""

from pathlib import Path

import click

from reconciler.cli.output import finish, format_option
from reconciler.policy_test.run import run_policy_tests
from reconciler.workspace import manifests_around


@click.group("policy")
def command() -> None:
    """Work with policies."""


@command.command("test")
@click.argument(
    "path", default=".", type=click.Path(exists=True, resolve_path=True, path_type=Path)
)
@format_option
def test(path: Path, format_: str) -> None:
    """Run the cases beside policies; report misspelt fields and policies that match nothing."""
    finish(run_policy_tests(*manifests_around(path)), format_)
