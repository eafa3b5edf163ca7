"""`reconciler init`"""

import click

from reconciler.cli.options import option, with_store
from reconciler.cli.remotes import clone_of
from reconciler.state.creation import create_state, describe, move_state, sign_state
from reconciler.state.store import Store


@click.command("init")
@option("--branch", metavar="BRANCH", help="The branch to follow.  [default: the repository's]")
@option("--path", metavar="DIR", help="The folder of the manifests.  [default: the top]")
@option("--move", is_flag=True, help="Tie an existing state, leases and all, to them instead.")
@option("--stop-signing", is_flag=True, help="Let a signed state go on unsigned.")
@with_store
def command(
    branch: str | None, path: str | None, move: bool, stop_signing: bool, store: Store
) -> None:
    """Create the state, tied to one branch and folder."""
    name = store.location.state_branch
    branch = branch and branch.removeprefix("refs/heads/")
    if move:
        click.echo(f"{name} now follows {describe(move_state(store, branch, path).source)}.")
        return
    # This is the one command that takes the operator's word for the state.
    key = None if stop_signing else store.location.signing_key
    store = Store(store.location._replace(is_state_signed=False, signing_key=key))
    head, is_new = create_state(store, branch, path, clone_of(store.location.state_repo))
    news = f"Created {name}, which" if is_new else f"{name} exists already, and"
    click.echo(f"{news} follows {describe(head.source)}.")
    if (key or stop_signing) and not is_new:
        click.echo(f"{'Signed' if key else 'Stopped signing'} it as of {sign_state(store)[:12]}.")
