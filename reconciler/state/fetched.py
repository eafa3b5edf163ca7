"""The state as it was last fetched, for commands that work offline."""

from reconciler.manifests.git import Repository
from reconciler.state.location import Location
from reconciler.state.snapshot import State
from reconciler.state.store import SEEN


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
