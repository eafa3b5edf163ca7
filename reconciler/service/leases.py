"""The job that judges revisions and commits leases, doing only what has become necessary."""

import math
import time
from collections.abc import Callable
from typing import NamedTuple

from reconciler.allocation.vlans import QUARANTINE
from reconciler.loader import Loader
from reconciler.reconcile import lease
from reconciler.reports import text
from reconciler.service.board import Board, View
from reconciler.service.loop import News
from reconciler.state.node_reports import NodeReports
from reconciler.state.store import Store

_SPARED = "1.hour.ago"


class _Inputs(NamedTuple):
    """All that a pass depends on, but for the time."""

    state: str | None
    source: str | None
    signers: bytes | None
    reports: dict[str, str] | None
    store: Store
    """A new one may have an empty cache, which the page needs filled."""


class Leases:
    def __init__(self, board: Board, loader: Loader, published: Callable[[View], None]) -> None:
        self._board, self._loader, self._published = board, loader, published
        self._settled: _Inputs | None = None
        """Those of the last pass, if it had nothing to commit."""
        self._due: float | None = None

    def __call__(self, store: Store) -> News:
        view, settled, self._settled = self._board.view, self._settled, None
        inputs = _inputs(store, view) if view else None
        if inputs and inputs == settled and time.time() < (self._due or math.inf):
            self._settled = settled
            return News(due=self._due)

        began = time.time()
        report, state, in_force = lease(store, self._loader)
        assert report.plan is not None
        commit = report.plan.state_commit
        state = store.state_at(commit) if commit else state
        self._loader.accepted(state.accepted, in_force)
        view = View(state, in_force, report, _commit_time(store, state.head.accepted))
        self._due = _next_due(view, began)
        # It also reads what the page and the metrics need, while the store is ours.
        _ = state.assignments, state.clouds, state.control_plane
        self._board.view = view
        self._published(view)
        if inputs and not commit and inputs[:2] == (state.commit, report.plan.commit):
            self._settled = inputs
        store.repository.forget_unused()
        with store.cache.locked():
            store.cache.prune(_SPARED)
        fields = {
            "revision": report.plan.commit,
            "verdict": report.plan.verdict,
            "state": state.commit,
        }
        return News(text.render(report), report.is_fine, bool(commit), fields, self._due)


def _inputs(store: Store, view: View) -> _Inputs:
    location, state, now = store.location, view.state, time.time()
    tips = {url: store.cache.branches(url) for url in {location.repo, location.state_repo}}
    awaits_nodes = (
        state.ledger.pending  # it may want an orphan that a node still has
        or any(each.release for each in state.assignments.values())
        or any(expiry <= now for expiry in state.ledger.expiries)
    )
    return _Inputs(
        tips[location.state_repo].get(location.state_branch),
        tips[location.repo].get(state.head.source.branch),
        location.allowed_signers.read_bytes() if location.allowed_signers else None,
        NodeReports(store).tips() if awaits_nodes else None,
        store,
    )


def _next_due(view: View, began: float) -> float | None:
    """The first moment at which the same inputs would give another result."""
    ledger = view.state.ledger
    moments = [
        *ledger.expiries,
        *(vlan.released + QUARANTINE for vlan in ledger.vlans if vlan.released),
        *(exception.end for exception in view.revision.settings.exceptions),
    ]
    far = began + 365 * 86400
    return min((math.ceil(each) for each in moments if int(began) < each < far), default=None)


def _commit_time(store: Store, commit: str | None) -> int | None:
    if commit is None or store.repository.commit_of(commit) is None:
        return None
    return int(store.repository.text("rev-list", "-1", "--timestamp", commit).split()[0])
