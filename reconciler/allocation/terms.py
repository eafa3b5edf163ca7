"""The terms on which each network leases its addresses."""

from collections.abc import Container, Mapping

from reconciler.allocation.intent import Intent
from reconciler.allocation.ledger import Lease
from reconciler.core.resource import Key


class Terms:
    def __init__(self, intent: Intent, vlans: Mapping[Key, int]) -> None:
        self.pools = {key: pool for key in intent.networks if (pool := intent.pool_of(key))}
        """The pool of each network that has a sound one."""
        self.ready: Container[Key] = {
            key for key in self.pools if key in vlans or not intent.networks[key].vlan_class
        }
        """The networks that serve claims: they have a pool, and a VLAN id if they need one."""
        self._vlans = {key: vlans[key] for key in intent.networks if key in vlans}
        self._written_ttls = {
            (written.network, written.address, written.claim): written.ttl
            for written in intent.reservations.values()
        }

    def lease(self, network: Key, address: int, claim: Key) -> Lease:
        """Draw up a lease as it would be given today."""
        pool = self.pools[network]
        ttl = self._written_ttls and self._written_ttls.get((network, address, claim))
        vlan = self._vlans.get(network)
        return Lease(network, address, claim, pool.resource.key, vlan, ttl or pool.ttl)

    def on_current_vlan(self, lease: Lease) -> Lease:
        return lease._replace(vlan=self._vlans.get(lease.network, lease.vlan))
