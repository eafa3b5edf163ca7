"""What the nodes' reports, and people's approvals, let go of before a pass allocates."""

from collections.abc import Callable, Collection, Container, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from reconciler.allocation.assignments import Assignment, Assignments, digest_of
from reconciler.allocation.ledger import Lease, Ledger
from reconciler.core.resource import Key


class Usage(NamedTuple):
    """What one node says of addresses."""

    in_use: frozenset[tuple[Key, int]] | None
    """None if its report cannot be read: it may then be using any address."""
    released: frozenset[str] = frozenset()


Usages = Mapping[str, Usage]
"""By node. They must have been fetched after the state that they are applied to."""


class Reported:
    """The addresses that nodes may be using. The reports are fetched only if one is asked about."""

    def __init__(self, fetch: Callable[[], Usages]) -> None:
        self._fetch = fetch

    @cached_property
    def _addresses(self) -> set[tuple[Key, int]] | None:
        lists = [usage.in_use for usage in self._fetch().values()]
        return None if None in lists else set().union(*filter(None, lists))

    def __contains__(self, item: object) -> bool:
        return self._addresses is None or item in self._addresses


@dataclass(frozen=True)
class Custody:
    """What nodes still have. A network and an address are `in` it while they must not be freed."""

    assignments: Assignments = field(default_factory=dict)
    reported: Container[object] = frozenset()
    forfeited: frozenset[Lease] = frozenset()
    """Overdue leases whose end was approved."""
    spent: frozenset[str] = frozenset()
    """The approvals that this used up."""

    @cached_property
    def _assigned(self) -> set[tuple[Key, int]]:
        return {(found.network, found.address) for found in self.assignments.values()}

    def __contains__(self, item: object) -> bool:
        return item in self._assigned or item in self.reported


def settle(
    before: Assignments,
    ledger: Ledger,
    approvals: Collection[str],
    fetch: Callable[[], Usages],
    now: int,
) -> Custody:
    """Drop each assignment that its node has released, and whatever was approved."""
    standing = {
        claim: found
        for claim, found in before.items()
        if found.release is None or not (found.release in approvals or is_released(found, fetch()))
    }
    overdue = overdue_leases(ledger, before, now) if approvals else {}
    forfeited = frozenset(lease for digest, lease in overdue.items() if digest in approvals)
    digests = {*overdue, *(found.release for found in before.values() if found.release)}
    return Custody(standing, Reported(fetch), forfeited, frozenset(digests.intersection(approvals)))


def is_released(assignment: Assignment, usages: Usages) -> bool:
    """An agent reports before it reads the state, so one with no report will see the token."""
    usage = usages.get(assignment.node)
    return usage is None or assignment.release in usage.released


def overdue_leases(ledger: Ledger, assignments: Assignments, now: int) -> dict[str, Lease]:
    """Return, by digest, the orphans past their ttl that only a report can be keeping."""
    assigned = Custody(assignments)
    return {
        digest_of(*lease.network, lease.address, *lease.claim, lease.orphaned): lease
        for lease in ledger.leases
        if lease.expiry is not None and lease.expiry <= now and lease[:2] not in assigned
    }
