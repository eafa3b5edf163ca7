"""Creates a state, or ties one to another branch or folder. Nothing else creates state."""

import time
import uuid
from collections.abc import Iterable

from reconciler.core.credentials import without_credentials
from reconciler.core.failure import CannotRunError
from reconciler.manifests.git import Repository
from reconciler.manifests.sources import folder_named
from reconciler.state.head import Followed, Head
from reconciler.state.location import NODE_BRANCHES
from reconciler.state.snapshot import State, Update
from reconciler.state.store import SEEN, Store

_OURS = "reconciler/"


def create_state(
    store: Store, branch: str | None, path: str | None, clone: Repository | None = None
) -> tuple[Head, bool]:
    """Return the head, and whether it is new. Asking again for the same state changes nothing.

    A clone of the state's repository may remember a state that was lost.
    """
    location = store.location
    if store.cache.tip(location.state_repo, location.state_branch) is None:
        _refuse_to_replace(store, clone)
        head = Head(str(uuid.uuid4()), _followed(store, branch, path or ""))
        update = Update(f"Follow {describe(head.source)}", head)
        if store.push(store.write(update, None), None):
            return head, True
    head = store.fetch_state().head
    wanted = (
        branch or head.source.branch,
        head.source.path if path is None else folder_named(path),
    )
    if wanted != (head.source.branch, head.source.path):
        raise CannotRunError(
            f"the state {location.state_branch} already follows {describe(head.source)}.\n"
            "Choose another --state-branch, or add --move to take its leases along."
        )
    return head, False


def sign_state(store: Store) -> str:
    """Vouch for the state as it is or, with no key, end its signing. Return the commit before."""
    state = store.fetch_state()
    if store.location.signing_key:
        commit = store.write(Update("Sign the state", state.head), state)
    else:
        commit = Update("Stop signing", state.head).write(
            store.repository, state, int(time.time()), None
        )
    if not store.push(commit, state.commit):
        raise CannotRunError("the state has just changed; look at it again")
    return state.commit


def move_state(store: Store, branch: str | None, path: str | None) -> Head:
    def decide(state: State) -> tuple[Update, Head]:
        former = state.head.source
        source = _followed(store, branch or former.branch, former.path if path is None else path)
        head = state.head._replace(source=source)
        return Update(f"Follow {describe(source)}", head), head

    return store.update(decide)[1]


def describe(source: Followed) -> str:
    return f"{source.path}/ on {source.branch}" if source.path else source.branch


def _refuse_to_replace(store: Store, clone: Repository | None) -> None:
    """A new state would lease afresh what the lost one had given out."""
    location = store.location
    seen = store.repository.commit_of(SEEN)
    if _has_accepted(store.repository, seen, location.state_branch):
        raise CannotRunError(
            f"{store.explain_missing(seen)}\n"
            f"To give up its leases and start again, delete the cache {store.cache.path} first."
        )
    tracking = f"origin/{location.state_branch}"
    fetched = clone.commit_of(f"refs/remotes/{tracking}") if clone else None
    if clone and _has_accepted(clone, fetched, location.state_branch):
        raise CannotRunError(
            f"the state branch {location.state_branch} was deleted: this clone has fetched it.\n"
            f"{store.restoring_from_clone}\n"
            f"To give up its leases and start again, run `git branch -dr {tracking}` first."
        )
    names = store.cache.branches(location.state_repo, f"{NODE_BRANCHES}*")
    reports = [name for name in names if "".join(name.partition("@")[1:]) == location.node_suffix]
    if reports:
        raise CannotRunError(
            f"nodes still report to a lost state ({reports[0]}), and may use "
            "its addresses.\nRestore the state branch from a clone that has it. To start again, "
            f"stop the agents and delete the branches under {NODE_BRANCHES}."
        )


def _has_accepted(repository: Repository, commit: str | None, branch: str) -> bool:
    return bool(commit and State.read(repository, commit, branch).head.accepted)


def _followed(store: Store, branch: str | None, path: str) -> Followed:
    location, folder = store.location, folder_named(path)
    url = store.source_url
    names = peoples_branches(store.cache.branches(url))
    branch = branch or default_branch(store.cache.default_branch(url), names)
    is_state = branch == location.state_branch and location.repo == location.state_repo
    if is_state or branch.startswith(_OURS):
        raise CannotRunError(f"{branch} cannot hold both the manifests and the state")
    if names and branch not in names:
        raise CannotRunError(
            f"the repository has no branch {branch}; it has {', '.join(names[:9])}"
        )
    if names and folder and not store.repository.files(store.fetch_source(branch), folder):
        raise CannotRunError(f"the branch {branch} has no folder {folder}")
    return Followed(without_credentials(location.repo), branch, folder)


def peoples_branches(names: Iterable[str]) -> list[str]:
    return sorted({name for name in names if name and not name.startswith(_OURS)})


def default_branch(advertised: str | None, names: list[str]) -> str:
    if advertised and advertised in names:
        return advertised
    if len(names) == 1:
        return names[0]
    if not names or "main" in names:
        return "main"
    raise CannotRunError("the repository has no default branch; name one with --branch")
