"""What a revision asks of the allocator, as frozen values."""

from collections.abc import Container, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from reconciler.allocation.spans import Span, Spans
from reconciler.core.resource import Key, Resource

DEFAULT_TTL = "1h"


class Entry(NamedTuple):
    """One subnet of a pool."""

    network: str
    subnet: Span
    allocatable: Spans
    """What a static claim may ask for."""
    automatic: Spans
    """The same without gateways: what an Auto claim may get."""
    routes: list[dict[str, str]]


class Pool(NamedTuple):
    resource: Resource
    ttl: str
    entries: tuple[Entry, ...]
    allocatable: Spans
    automatic: Spans

    def entry_of(self, address: int) -> Entry | None:
        """Return the entry that gave an address out, even if its ranges have shrunk since."""
        around = [entry for entry in self.entries if entry.subnet[0] <= address <= entry.subnet[1]]
        return max(around, key=lambda entry: address in entry.allocatable, default=None)


class VlanClass(NamedTuple):
    resource: Resource
    ids: Spans
    selector: Mapping[str, str]


class Network(NamedTuple):
    resource: Resource
    pool: Key | None
    vlan: int | None
    """The id that its manifest names."""
    vlan_class: VlanClass | None
    selector: Mapping[str, str]


class Claim(NamedTuple):
    resource: Resource
    network: Key
    static: int | None
    takes_orphans: bool

    def asks_for(self, network: Key, address: int) -> bool:
        return self.network == network and self.static in (None, address)

    def may_have(self, address: int, pool: Pool) -> bool:
        return address in (pool.automatic if self.static is None else pool.allocatable)


class Reservation(NamedTuple):
    """An IPAddressLease that someone wrote in the repository."""

    resource: Resource
    network: Key
    address: int
    claim: Key
    ttl: str | None


@dataclass(frozen=True)
class Intent:
    """Holds only resources that are sound, and whose references lead to sound ones."""

    pools: Mapping[Key, Pool]
    networks: Mapping[Key, Network]
    claims: Mapping[Key, Claim]
    reservations: Mapping[Key, Reservation]
    interface_vlans: frozenset[int]
    """Ids that VLAN interfaces carry outside any network."""
    declared: Container[Key]
    """Every resource, sound or not. A lease is given up only when its holder is not among them."""

    def pool_of(self, network: Key) -> Pool | None:
        found = self.networks.get(network)
        return self.pools.get(found.pool) if found and found.pool else None


def serving_order(key: Key) -> tuple[str, str]:
    return key.namespace, key.name
