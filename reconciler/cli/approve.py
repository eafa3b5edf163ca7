"""`reconciler approve`"""

import re

import click

from reconciler.cli.options import with_store
from reconciler.state.head import Head
from reconciler.state.snapshot import State, Update
from reconciler.state.store import Store
from reconciler.validation.removals import DIGEST_LENGTH


@click.command("approve")
@click.argument("digest")
@with_store
def command(digest: str, store: Store) -> None:
    """Let one large removal go ahead, before or after it is merged."""
    if not re.fullmatch(f"[0-9a-f]{{{DIGEST_LENGTH}}}", digest):
        raise click.BadParameter(
            f"a digest is {DIGEST_LENGTH} hex digits, as `plan` or `status` shows it",
            param_hint="DIGEST",
        )

    def approve(state: State) -> tuple[Update, Head]:
        head = state.head._replace(approvals=tuple(sorted({*state.head.approvals, digest})))
        return Update(f"Approve the removals {digest}", head), head

    held = store.update(approve)[1].held
    if held and held.digest == digest:
        click.echo(f"Approved. The next pass accepts {held.commit[:12]}, which {held.reason}.")
    else:
        waiting = f" The revision that is held now needs {held.digest}." if held else ""
        click.echo(f"Approved, for the first revision that has those removals.{waiting}")
