"""How full each pool is."""

from collections import Counter
from typing import NamedTuple

from reconciler.allocation.intent import Intent
from reconciler.allocation.ledger import Ledger
from reconciler.core.resource import Key


class PoolUse(NamedTuple):
    size: int
    """How many addresses the pool can lease, gateways included."""
    leased: int
    orphaned: int
    free: int
    """How many of them are left for Auto claims."""


def pool_use(intent: Intent, ledger: Ledger) -> dict[Key, PoolUse]:
    counts = Counter((lease.pool, lease.orphaned is None) for lease in ledger.leases)
    taken = {(lease.pool, lease.address) for lease in ledger.leases}
    for written in intent.reservations.values():
        if pool := intent.pool_of(written.network):
            taken.add((pool.resource.key, written.address))
    unfree = Counter(
        key
        for key, address in taken
        if key in intent.pools and address in intent.pools[key].automatic
    )
    return {
        key: PoolUse(
            size=len(pool.allocatable),
            leased=counts[key, True],
            orphaned=counts[key, False],
            free=len(pool.automatic) - unfree[key],
        )
        for key, pool in intent.pools.items()
    }
