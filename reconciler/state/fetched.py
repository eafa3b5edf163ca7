"""The state as a user's clone has it."""

from reconciler.core.failure import CannotRunError
from reconciler.manifests.git import GitError, Repository
from reconciler.state.location import Location
from reconciler.state.snapshot import State
from reconciler.state.store import SEEN, Store


def fetched_state(clone: Repository, location: Location) -> State | None:
    """Look in the clone; or, for a state that is kept in another repository, in its cache."""
    branch = location.state_branch
    repository, refs = clone, [f"refs/remotes/origin/{branch}", f"refs/heads/{branch}"]
    if location.state_repo:
        if not location.cache.is_dir():
            return None
        repository, refs = Repository(location.cache, bare=True), [SEEN]
    commit = next(filter(None, map(repository.commit_of, refs)), None)
    return State.read(repository, commit, branch) if commit else None


def refreshed_state(clone: Repository, location: Location) -> tuple[State | None, list[str]]:
    """Fetch the state first. Returns it with what the user should know about it.

    The clone itself fetches, because that is where CI systems put their credentials.
    """
    if location.state_repo:
        return Store(location).fetch_state(), []
    branch = location.state_branch
    tracking = f"refs/remotes/origin/{branch}"
    notes = []
    if clone.text("config", "--default=", "--get", "remote.origin.url"):
        try:
            clone.run("fetch", "--quiet", "--no-tags", "origin", f"refs/heads/{branch}:{tracking}")
        except GitError as error:
            if clone.commit_of(tracking):
                notes.append(f"{branch} could not be updated, so the leases are as last fetched.")
            elif "couldn't find remote ref" not in str(error):
                raise CannotRunError(f"cannot fetch {branch} from origin:\n{error}") from None
    state = fetched_state(clone, location)
    return state, notes if state else [no_state_note(location)]


def no_state_note(location: Location) -> str:
    return f"There is no {location.state_branch} yet, so no lease is known."
