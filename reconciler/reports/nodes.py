"""What needs attention on the nodes: their troubles, and the addresses that wait for them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from reconciler.allocation.releases import Usages, is_released, overdue_leases
from reconciler.core.resource import Body, Key
from reconciler.core.times import parse_time
from reconciler.state.report_file import UNREADABLE, usages_of
from reconciler.state.snapshot import State

SILENCE = 1800
"""Seconds without a heartbeat after which a node counts as silent."""

_FAILED = ("RolledBack", "Failed")
_TROUBLED = (*_FAILED, "Waiting", "Paused", UNREADABLE)


class Trouble(NamedTuple):
    node: str
    phase: str
    message: str


class Stuck(NamedTuple):
    """An address that cannot move or be freed until some nodes answer, or someone approves."""

    digest: str
    address: str
    claim: Key
    nodes: list[str]


class NodeHealth(NamedTuple):
    reporting: int
    troubles: list[Trouble]
    releases: list[Stuck]
    overdue: list[Stuck]

    @classmethod
    def of(cls, state: State, reports: Mapping[str, Body], now: int) -> "NodeHealth":
        usages = usages_of(reports)
        releases = [
            Stuck(found.release, found.ip, found.claim, [found.node])
            for _, found in sorted(state.assignments.items())
            if found.release and not is_released(found, usages)
        ]
        overdue = list(_overdue(state, usages, now))
        return cls(len(reports), list(_troubles(reports, now)), releases, overdue)

    @property
    def has_failure(self) -> bool:
        return any(trouble.phase in _FAILED for trouble in self.troubles)


def is_silent(status: Body, now: int) -> bool:
    return "time" in status and now - parse_time(status["time"]) >= SILENCE


def _troubles(reports: Mapping[str, Body], now: int) -> Iterator[Trouble]:
    for node, status in reports.items():
        if status.get("phase") in _TROUBLED:
            yield Trouble(node, status["phase"], status.get("message", ""))
        if is_silent(status, now):
            yield Trouble(node, "Silent", f"no heartbeat since {status['time']}")


def _overdue(state: State, usages: Usages, now: int) -> Iterator[Stuck]:
    """Users are found by the address alone, since a node may know a network by a former name."""
    unreadable = [node for node, usage in usages.items() if usage.in_use is None]
    users: dict[int, set[str]] = defaultdict(set)
    for node, usage in usages.items():
        for _, address in usage.in_use or ():
            users[address].add(node)
    leases = overdue_leases(state.ledger, state.assignments, now)
    for digest, lease in sorted(leases.items(), key=lambda item: item[1][:3]):
        if nodes := sorted([*users[lease.address], *unreadable]):
            yield Stuck(digest, lease.ip, lease.claim, nodes)
