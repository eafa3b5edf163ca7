"""Waits until the reconciler has judged a commit."""

import time

from reconciler.core.failure import CannotRunError
from reconciler.state.snapshot import State
from reconciler.state.store import Store

_POLL_SECONDS = 1


def wait_for(store: Store, commit: str, timeout: float) -> tuple[State, bool]:
    """Return the first state that judged the commit or a descendant, and whether it accepted it."""
    deadline = time.monotonic() + timeout
    while True:
        state = store.fetch_state()
        head = state.head
        if head.accepted and _includes(store, state, head.accepted, commit):
            return state, True
        setback = head.refused or head.held
        if setback and _includes(store, state, setback.commit, commit):
            return state, False
        if time.monotonic() >= deadline:
            raise CannotRunError(
                f"{commit} was not judged within {timeout:g} seconds. "
                f"Is it pushed to {head.source.branch}, and is the reconciler running?"
            )
        time.sleep(min(_POLL_SECONDS, timeout))


def _includes(store: Store, state: State, judged: str, commit: str) -> bool:
    if judged.startswith(commit):
        return True
    if not store.location.repo:  # without the source, only the commit itself can be recognised
        return False
    store.fetch_source(state.head.source.branch)
    is_known = store.repository.commit_of(judged) is not None
    return is_known and store.repository.descends(judged, commit)
