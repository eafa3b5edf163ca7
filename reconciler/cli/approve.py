"""`reconciler approve`"""

import re

import click

from reconciler.cli.options import option, with_store
from reconciler.state import approvals
from reconciler.state.store import Store
from reconciler.validation.removals import DIGEST_LENGTH


@click.command("approve")
@click.argument("digest")
@option("--withdraw", is_flag=True, help="Take back an approval that has not been used.")
@with_store
def command(digest: str, withdraw: bool, store: Store) -> None:
    """Let one held thing go ahead.

    That is a removal, a deletion, a stuck release or an overdue lease. A removal or a deletion can
    be approved before it is merged.
    """
    if not re.fullmatch(f"[0-9a-f]{{{DIGEST_LENGTH}}}", digest):
        raise click.BadParameter(
            f"a digest is {DIGEST_LENGTH} hex digits, as `plan` or `status` shows it",
            param_hint="DIGEST",
        )
    decide = approvals.withdraw if withdraw else approvals.approve
    click.echo(store.update(lambda state: decide(state, digest))[1])
