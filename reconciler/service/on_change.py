"""Gives an operator's command what has changed, at least once, and in order.

The cache remembers the state that the command last took. So nothing is missed when the command
fails, the service is down, or another replica made the commit.
"""

import json
from collections.abc import Mapping
from typing import NamedTuple

from reconciler.allocation.events import events_between
from reconciler.allocation.ledger import Ledger
from reconciler.core.change import changes_between
from reconciler.core.failure import CannotRunError
from reconciler.core.resource import Key, Resource
from reconciler.core.shell import run_shell
from reconciler.loader import Loader
from reconciler.reports.data import change_fields, event_fields
from reconciler.service.board import Board
from reconciler.service.loop import News
from reconciler.state.snapshot import State
from reconciler.state.store import Store

TIMEOUT = 300

_DELIVERED = "refs/delivered"


class _Known(NamedTuple):
    commit: str | None = None
    ledger: Ledger = Ledger()
    resources: Mapping[Key, Resource] = {}


class OnChange:
    def __init__(self, board: Board, command: str) -> None:
        self._board, self._command = board, command
        self._known: _Known | None = None

    def __call__(self, store: Store) -> News:
        view = self._board.view
        if view is None:
            return News()
        before = self._known = self._known or _delivered(store)
        after = _Known(view.state.commit, view.state.ledger, view.revision.resources)
        if after.commit == before.commit:
            return News()
        leases = events_between(before.ledger, after.ledger, {})
        resources = changes_between(before.resources, after.resources)
        if has_news := bool(leases or resources or before.commit is None):
            document = {
                "from": before.commit,
                "to": after.commit,
                "revision": view.state.head.accepted,
                "leases": list(map(event_fields, leases)),
                "resources": list(map(change_fields, resources)),
            }
            if complaint := run_shell(self._command, TIMEOUT, f"{json.dumps(document)}\n".encode()):
                raise CannotRunError(f"the --on-change command {complaint}, and will be run again")
        self._known = after
        with store.cache.locked():
            store.repository.run("update-ref", _DELIVERED, view.state.commit)
        told = f"Gave the --on-change command the state {view.state.commit[:12]}."
        return News(told, has_acted=True) if has_news else News()


def _delivered(store: Store) -> _Known:
    repository = Store(store.location).repository  # of its own, so that what it reads is let go
    commit = repository.commit_of(_DELIVERED)
    if commit is None:
        return _Known()
    state = State.read(repository, commit, store.location.state_branch)
    return _Known(commit, state.ledger, Loader().load(state.accepted).resources)
