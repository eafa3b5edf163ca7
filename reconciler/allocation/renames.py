"""Carries leases and VLAN ids to the new names of their holders."""

from collections.abc import Container, Iterable, Mapping
from typing import Any

from reconciler.allocation.ledger import Lease, Ledger, VlanLease
from reconciler.core.resource import Key


def due_renames(renames: Mapping[Key, Key], ledger: Ledger) -> dict[Key, Key]:
    """Leave out renames onto a name that holds something, so an annotation may stay for ever."""
    if not renames:
        return {}
    live = [lease for lease in ledger.leases if lease.orphaned is None]
    holders = {key for lease in live for key in (lease.claim, lease.network, lease.pool)}
    holders.update(ledger.vlan_ids())
    return {former: new for former, new in renames.items() if new not in holders}


def renamed(lease: Lease, renames: Mapping[Key, Key]) -> Lease:
    if not renames:
        return lease
    return lease._replace(
        network=renames.get(lease.network, lease.network),
        claim=renames.get(lease.claim, lease.claim),
        pool=renames.get(lease.pool, lease.pool),
    )


def renamed_vlans(vlans: Iterable[VlanLease], renames: Mapping[Key, Key]) -> list[VlanLease]:
    return [vlan._replace(network=renames.get(vlan.network, vlan.network)) for vlan in vlans]


class InUseByAnyName:
    """What is in use, given that a node may still report a network by its former name."""

    def __init__(self, reported: Container[tuple[Key, int]], renames: Mapping[Key, Key]) -> None:
        self._reported = reported
        self._formers = {new: former for former, new in renames.items()}

    def __contains__(self, item: Any) -> bool:
        network, address = item
        names = (network, self._formers.get(network, network))
        return any((name, address) in self._reported for name in names)
