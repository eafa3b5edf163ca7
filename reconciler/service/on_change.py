"""Gives an operator's command what has changed, at least once, and in order.

A branch of the remote marks the state that the command last took, and a lock lets one replica run
it at a time. So nothing is missed when it fails, the service is down, or a cache is lost.
"""

import json
from collections.abc import Mapping
from typing import NamedTuple

from reconciler.allocation.events import events_between
from reconciler.allocation.ledger import Ledger
from reconciler.core.change import changes_between
from reconciler.core.failure import CannotRunError
from reconciler.core.resource import Body, Key, Resource
from reconciler.core.shell import run_shell
from reconciler.loader import Loader
from reconciler.reports.data import change_fields, event_fields
from reconciler.service.board import Board
from reconciler.service.loop import News
from reconciler.state.lock import Lock, LockedError
from reconciler.state.snapshot import State
from reconciler.state.store import Store

TIMEOUT = 300


class _Known(NamedTuple):
    commit: str | None = None
    ledger: Ledger = Ledger()
    resources: Mapping[Key, Resource] = {}


class OnChange:
    def __init__(self, board: Board, command: str) -> None:
        self._board, self._command = board, command
        self._delivered = _Known()
        self._handled: str | None = None

    def __call__(self, store: Store) -> News:
        view, location = self._board.view, store.location
        if view is None or view.state.commit == self._handled:
            return News()
        url, mark = location.state_repo, f"reconciler/delivered{location.node_suffix}"
        with store.cache.locked():
            before = self._known(store, store.cache.fetch(url, mark, "delivered"))
        after = _Known(view.state.commit, view.state.ledger, view.revision.resources)
        changes = _changes(before, after)
        is_overtaken = before.commit and store.repository.descends(before.commit, view.state.commit)
        if is_overtaken or (before.commit and not any(changes.values())):
            self._handled = after.commit
            return News()
        ends = {"from": before.commit, "to": after.commit, "revision": view.state.head.accepted}
        try:
            with Lock(location, "on-change").held():
                if store.cache.tip(url, mark) != before.commit:
                    return News()
                self._deliver(ends | changes)
                store.cache.replace(url, mark, view.state.commit)
        except LockedError:
            return News()
        self._delivered, self._handled = after, after.commit
        return News(
            f"Gave the --on-change command the state {view.state.commit[:12]}.", has_acted=True
        )

    def _known(self, store: Store, commit: str | None) -> _Known:
        if commit is None:
            return _Known()
        if commit != self._delivered.commit:
            state = State.read(store.repository, commit, store.location.state_branch)
            self._delivered = _Known(commit, state.ledger, Loader().load(state.accepted).resources)
            store.repository.forget_unused()
        return self._delivered

    def _deliver(self, document: Body) -> None:
        if complaint := run_shell(self._command, TIMEOUT, f"{json.dumps(document)}\n".encode()):
            raise CannotRunError(f"the --on-change command {complaint}, and will be run again")


def _changes(before: _Known, after: _Known) -> Body:
    """What ends comes first, so that a follower can apply them in order, by address or by name."""
    events = events_between(before.ledger, after.ledger, {})
    changes = changes_between(before.resources, after.resources)
    return {
        "leases": [event_fields(each) for each in sorted(events, key=lambda each: not each.is_end)],
        "resources": list(map(change_fields, changes)),
    }
