"""Carries leases and VLAN ids to the new names of their holders."""

from collections.abc import Mapping

from reconciler.allocation.ledger import Lease, Ledger
from reconciler.core.resource import Key


def due_renames(renames: Mapping[Key, Key], ledger: Ledger) -> dict[Key, Key]:
    """Leave out renames onto a name that holds something, so an annotation may stay for ever."""
    if not renames:
        return {}
    live = [lease for lease in ledger.leases if lease.orphaned is None]
    holders = {key for lease in live for key in (lease.claim, lease.network)}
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
