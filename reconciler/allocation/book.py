"""Who holds which address.

An address is unique in three scopes: its network, its pool and its VLAN. Two leases clash when they
have one address and any scope in common.
"""

from collections import defaultdict
from collections.abc import Iterator

from reconciler.allocation.intent import Pool
from reconciler.allocation.ledger import Lease
from reconciler.core.resource import Key


def scopes_of(lease: Lease) -> tuple[Key | int, ...]:
    if lease.vlan is None:
        return lease.network, lease.pool
    return lease.network, lease.pool, lease.vlan


class _Scope:
    def __init__(self) -> None:
        self.leases: dict[int, Lease | None] = {}
        """None marks an address that is promised but not leased."""
        self._shortcuts: dict[int, int] = {}

    def first_free(self, address: int) -> int:
        """Walk past held addresses, and leave shortcuts so that nobody walks them twice."""
        passed = []
        while address in self.leases:
            passed.append(address)
            address = self._shortcuts.get(address, address + 1)
        for held in passed:
            self._shortcuts[held] = address
        return address

    def remove(self, address: int) -> None:
        del self.leases[address]
        self._shortcuts.clear()


class Book:
    def __init__(self) -> None:
        self.leases: set[Lease] = set()
        self.held: dict[Key, Lease] = {}
        """The live lease of each claim."""
        self._scopes: dict[Key | int, _Scope] = defaultdict(_Scope)

    def add(self, lease: Lease) -> None:
        self.leases.add(lease)
        if lease.orphaned is None:
            self.held[lease.claim] = lease
        for scope in scopes_of(lease):
            self._scopes[scope].leases.setdefault(lease.address, lease)

    def block(self, lease: Lease) -> None:
        """Keep an address out of `free_addresses` without leasing it."""
        for scope in scopes_of(lease):
            self._scopes[scope].leases.setdefault(lease.address, None)

    def remove(self, orphan: Lease) -> None:
        self.leases.remove(orphan)
        for scope in scopes_of(orphan):
            if self._scopes[scope].leases.get(orphan.address) == orphan:
                self._scopes[scope].remove(orphan.address)

    def clashes(self, lease: Lease) -> list[Lease]:
        """Return the leases that stand in the way of this one."""
        found = (self._scopes[scope].leases.get(lease.address) for scope in scopes_of(lease))
        return list(dict.fromkeys(filter(None, found)))

    def free_addresses(self, like: Lease, pool: Pool) -> Iterator[int]:
        """Yield, entry by entry and lowest first, what is free in the scopes of a lease."""
        scopes = [self._scopes[scope] for scope in scopes_of(like)]
        for entry in pool.entries:
            for address, last in entry.automatic.spans:
                while address <= last:
                    for scope in scopes:
                        if address in scope.leases:
                            address = scope.first_free(address)
                            break
                    else:
                        yield address
                        address += 1
