"""The allocator: a pure function of the intent, the ledger, what is in use, and the time."""

from collections.abc import Mapping
from typing import NamedTuple

from reconciler.allocation.addresses import AddressAllocation, InUse
from reconciler.allocation.carry import CarryOver
from reconciler.allocation.intent import Intent
from reconciler.allocation.ledger import Ledger
from reconciler.allocation.machines import with_stand_ins
from reconciler.allocation.renames import InUseByAnyName, due_renames, renamed_vlans
from reconciler.allocation.terms import Terms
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
    renames = with_stand_ins(renames)
    in_use = InUseByAnyName(in_use, renames)
    renames = due_renames(renames, before)
    vlans = allocate_vlans(intent, renamed_vlans(before.vlans, renames), now)
    terms = Terms(intent, Ledger(vlans=vlans.leases).vlan_ids())
    carried = CarryOver(intent, terms, in_use, now)
    carried.run(before.leases, renames)
    served = AddressAllocation(intent, terms, carried.book, in_use)
    served.run()
    pending = frozenset([*vlans.pending, *served.pending])
    ledger = Ledger(frozenset(carried.book.leases), vlans.leases, pending)
    return Allocation(ledger, [*vlans.findings, *carried.findings, *served.findings], renames)
