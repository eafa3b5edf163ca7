"""What has been given out. Times are whole seconds since 1970."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from reconciler.allocation.spans import format_address
from reconciler.core.duration import parse_duration
from reconciler.core.resource import Key


class Lease(NamedTuple):
    """An address held for a claim.

    It records its pool, VLAN and ttl because it may outlive the resources that they came from.
    """

    network: Key
    address: int
    claim: Key
    pool: Key
    vlan: int | None
    ttl: str
    orphaned: int | None = None

    @property
    def ip(self) -> str:
        return format_address(self.address)

    @property
    def expiry(self) -> float | None:
        return None if self.orphaned is None else self.orphaned + parse_duration(self.ttl)


class VlanLease(NamedTuple):
    network: Key
    id: int
    released: int | None = None


class Pending(NamedTuple):
    """A claim without an address, or a network without a VLAN id."""

    resource: Key
    reason: str
    message: str


@dataclass(frozen=True)
class Ledger:
    leases: frozenset[Lease] = frozenset()
    vlans: frozenset[VlanLease] = frozenset()
    pending: frozenset[Pending] = frozenset()

    @cached_property
    def held(self) -> dict[Key, Lease]:
        """The live lease of each claim."""
        return {lease.claim: lease for lease in self.leases if lease.orphaned is None}

    @cached_property
    def expiries(self) -> list[float]:
        return [expiry for lease in self.leases if (expiry := lease.expiry) is not None]

    def vlan_ids(self) -> dict[Key, int]:
        return {vlan.network: vlan.id for vlan in self.vlans if vlan.released is None}
