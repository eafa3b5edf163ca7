"""What happened between two ledgers, in the words that plans and commits use."""

from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from reconciler.allocation.ledger import Lease, Ledger
from reconciler.allocation.renames import renamed
from reconciler.core.resource import Key

Action = Literal["leased", "restored", "renamed", "orphaned", "freed", "assigned", "released"]


class Event(NamedTuple):
    action: Action
    subject: str | int
    """An address, or a VLAN id."""
    holder: Key
    network: Key

    @property
    def is_vlan(self) -> bool:
        return isinstance(self.subject, int)

    @property
    def is_end(self) -> bool:
        return self.action in ("orphaned", "freed", "released")

    def __str__(self) -> str:
        link = "from" if self.is_end else "to"
        if self.is_vlan:
            return f"{self.action} VLAN {self.subject} {link} {self.holder}"
        return f"{self.action} {self.subject} {link} {self.holder} in {self.network}"


def events_between(before: Ledger, after: Ledger, renames: Mapping[Key, Key]) -> list[Event]:
    return [*_vlan_events(before, after, renames), *_address_events(before, after, renames)]


def _vlan_events(before: Ledger, after: Ledger, renames: Mapping[Key, Key]) -> Iterator[Event]:
    former = {(renames.get(key, key), id_): key for key, id_ in before.vlan_ids().items()}
    present = set(after.vlan_ids().items())
    for key, id_ in sorted(former.keys() | present):
        action: Action
        if (key, id_) not in present:
            action = "released"
        elif (key, id_) not in former:
            action = "assigned"
        elif former[key, id_] != key:
            action = "renamed"
        else:
            continue
        yield Event(action, id_, key, key)


def _address_events(before: Ledger, after: Ledger, renames: Mapping[Key, Key]) -> Iterator[Event]:
    gone = {renamed(lease, renames)[:3]: lease for lease in before.leases - after.leases}
    come = {lease[:3]: lease for lease in after.leases - before.leases}
    # A handover reads in the order in which it happened: freed, then leased.
    for name in sorted(gone.keys() | come.keys(), key=lambda name: (name[:2], name in come)):
        old, new = gone.get(name), come.get(name)
        if (action := _action(old, new)) and (lease := new or old):
            yield Event(action, lease.ip, lease.claim, lease.network)


def _action(old: Lease | None, new: Lease | None) -> Action | None:
    if new is None:
        return "freed"
    if old is None:
        return "leased" if new.orphaned is None else "orphaned"
    if old.orphaned != new.orphaned:
        return "restored" if new.orphaned is None else "orphaned"
    return "renamed" if old[:3] != new[:3] else None
