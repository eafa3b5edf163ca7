"""The allocator: a pure function of the intent, the ledger, what is in use, and the time."""

from collections.abc import Mapping
from typing import NamedTuple

from reconciler.allocation.addresses import AddressAllocation, InUse
from reconciler.allocation.intent import Intent
from reconciler.allocation.ledger import Ledger
from reconciler.allocation.renames import due_renames
from reconciler.allocation.vlans import allocate_vlans
from reconciler.core.finding import Finding
from reconciler.core.resource import Key


class Allocation(NamedTuple):
    ledger: Ledger
    findings: list[Finding]
    renames: Mapping[Key, Key]
    """The renames that were applied, from the former key to the new one."""


def allocate(
    intent: Intent, before: Ledger, renames: Mapping[Key, Key], in_use: InUse, now: int
) -> Allocation:
    renames = due_renames(renames, before)
    carried = [
        vlan._replace(network=renames.get(vlan.network, vlan.network)) for vlan in before.vlans
    ]
    vlans = allocate_vlans(intent, frozenset(carried), now)
    addresses = AddressAllocation(intent, Ledger(vlans=vlans.leases).vlan_ids(), in_use, now)
    addresses.run(before.leases, renames)
    pending = frozenset([*vlans.pending, *addresses.pending])
    ledger = Ledger(frozenset(addresses.leases), vlans.leases, pending)
    return Allocation(ledger, [*vlans.findings, *addresses.findings], renames)
