"""The allocation rules by brute force. Shares no code with the allocator, and knows no names."""

from dataclasses import dataclass
from ipaddress import ip_network

from tests.allocation.world import VLAN_IDS


@dataclass(eq=False)
class Lease:
    claim: object
    network: object
    address: str
    vlan: int | None
    ttl: int
    orphaned: int | None = None


def leasable(pool, is_static):
    return [
        str(address)
        for subnet, ranges, gateway in pool.entries
        for address in ip_network(subnet).hosts()
        if not ranges or any(first <= address <= last for first, last in ranges)
        if is_static or str(address) != gateway
    ]


class Model:
    def __init__(self, world):
        self.world, self.leases = world, []
        self.vlans, self.given_up = {}, {}

    def step(self):
        world = self.world
        self._give_vlans()
        self._age()
        claims = sorted(filter(world.is_declared, world.claims), key=lambda claim: claim.order)
        ready = [one for one in claims if one.network in self.vlans or not one.network.namespace]
        for claim in ready:
            self._give_back(claim)
        while any(self._give(one, one.static) for one in ready if one.static):
            pass
        automatic = [claim for claim in ready if not claim.static]
        for claim in automatic:
            network, address = world.written().get(claim, (None, None))
            choices = [address] if network is claim.network else leasable(claim.network.pool, False)
            any(self._give(claim, choice) for choice in choices)
        self.pending = {claim for claim in claims if not self._holds(claim)}

    def _give_vlans(self):
        now, present = self.world.now, [one for one in self.world.networks if one.is_present]
        for network in self.vlans.keys() - present:
            self.given_up[self.vlans.pop(network)] = network, now
        self.given_up = {id_: last for id_, last in self.given_up.items() if now - last[1] < 3600}
        self.vlans |= {network: network.vlan for network in present if network.vlan}
        for id_, (network, _) in list(self.given_up.items()):
            if network in present:
                self.vlans[network] = id_
                del self.given_up[id_]
        for network in sorted(present, key=lambda network: network.order):
            free = set(VLAN_IDS) - {*self.vlans.values(), *self.given_up}
            if network.namespace and network not in self.vlans and free:
                self.vlans[network] = min(free)

    def _age(self):
        for lease in list(self.leases):
            if lease.orphaned is None and self._is_wanted(lease):
                lease.ttl = lease.network.pool.ttl
                continue
            if lease.orphaned is None:
                lease.orphaned = self.world.now
            if self.world.now >= lease.orphaned + lease.ttl and not self._is_in_use(lease):
                self.leases.remove(lease)

    def _is_wanted(self, lease):
        claim = lease.claim
        is_same = claim.network is lease.network and claim.static in (None, lease.address)
        return self.world.is_declared(claim) and is_same

    def _is_in_use(self, lease):
        return (lease.network, lease.address) in self.world.in_use

    def _holds(self, claim):
        return any(lease.claim is claim and lease.orphaned is None for lease in self.leases)

    def _give_back(self, claim):
        allowed = leasable(claim.network.pool, claim.static)
        own = [one for one in self.leases if one.claim is claim and self._is_wanted(one)]
        own = [one for one in own if one.address in allowed]
        if own and not self._holds(claim):
            latest = max(sorted(own, key=lambda one: one.address), key=lambda one: one.orphaned)
            latest.orphaned, latest.ttl = None, claim.network.pool.ttl

    def _give(self, claim, address):
        network, vlan = claim.network, self.vlans.get(claim.network)

        def meets(other, other_vlan):
            return other.pool is network.pool or (vlan is not None and other_vlan == vlan)

        if self._holds(claim) or address not in leasable(network.pool, claim.static):
            return False
        for holder, (other, written) in self.world.written().items():
            is_own = holder is claim and (claim.static or other is network)
            if not is_own and written == address and meets(other, self.vlans.get(other)):
                return False
        rivals = [one for one in self.leases if one.address == address]
        rivals = [one for one in rivals if meets(one.network, one.vlan)]
        if any(not claim.takes or one.orphaned is None or self._is_in_use(one) for one in rivals):
            return False
        self.leases = [lease for lease in self.leases if lease not in rivals]
        self.leases.append(Lease(claim, network, address, vlan, network.pool.ttl))
        return True
