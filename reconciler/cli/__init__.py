"""The command line: one small module for each command, imported only when it is called."""

import gc
import os
import sys
from importlib import import_module

import click

from reconciler.core.failure import CannotRunError

_COMMANDS = (
    "validate",
    "init",
    "plan",
    "reconcile",
    "run",
    "agent",
    "get",
    "status",
    "history",
    "approve",
    "check",
    "pre-commit",
    "pre-receive",
    "explain",
    "policy",
)


class _CannotRun(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = import_module(f"{__name__}.{cmd_name.replace('-', '_')}").command
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly, as `reconciler get ... | head` expects
        except (CannotRunError, OSError) as error:
            from reconciler.reports.findings import printable

            raise _CannotRun("\n".join(map(printable, str(error).splitlines()))) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="gitops-reconciler")
def commands() -> None:
    """Validate network resources in Git, and commit their leases back.

    Exits with 0 if all is well; 1 for errors, a refused or held revision, or a pending claim; and 2
    if it could not run.
    """


def main() -> None:
    gc.disable()  # documents hold no cycles, and scanning millions of them costs a third of a run
    try:
        commands(prog_name="reconciler")
    except SystemExit as ending:
        # Every command has closed what it opened, so the interpreter's own tidying only costs time.
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(int(ending.code or 0))
