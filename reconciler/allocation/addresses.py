"""Gives each claim its address.

The steps run from the strongest right to the weakest: a lease that exists, an orphan whose claim is
back, a static address, a written lease, the lowest free address. No step undoes an earlier one.
"""

from collections.abc import Container, Iterable, Iterator, Mapping

from reconciler.allocation import refusals
from reconciler.allocation.book import Book, scopes_of
from reconciler.allocation.intent import Claim, Intent, Pool, Reservation, serving_order
from reconciler.allocation.ledger import Lease, Pending
from reconciler.allocation.renames import renamed
from reconciler.core.finding import Finding
from reconciler.core.resource import Key

InUse = Container[tuple[Key, int]]
"""The networks and addresses that a node or a cloud still reports."""


class AddressAllocation:
    """One run of the allocator. The result is in `leases`, `pending` and `findings`."""

    def __init__(self, intent: Intent, vlans: Mapping[Key, int], in_use: InUse, now: int) -> None:
        self.leases: set[Lease] = set()
        self.pending: list[Pending] = []
        self.findings: list[Finding] = []
        self._intent, self._vlans, self._in_use, self._now = intent, vlans, in_use, now
        self._book, self._reserved = Book(), Book()
        self._held: dict[Key, Lease] = {}
        self._reservations: dict[Key, Reservation] = {}
        self._free: dict[Key, Iterator[int]] = {}
        # A network serves claims once it has a pool, and its VLAN id if it is to have one.
        self._pools = {
            key: pool
            for key, network in intent.networks.items()
            if (pool := intent.pool_of(key)) and (key in vlans or not network.vlan_class)
        }

    def run(self, before: Iterable[Lease], renames: Mapping[Key, Key]) -> None:
        self._reserve()
        self._carry_over(before, renames)
        self._revive_orphans()
        waiting = self._waiting_claims()
        refused = [
            claim
            for claim in waiting
            if claim.static is not None and not self._serve_exactly(claim, claim.static)
        ]
        self._serve_reservations()
        for claim in waiting:
            if claim.static is None and not self._is_settled(claim):
                self._serve_lowest(claim)
        # Last, so that the free address which a hint offers really is free.
        for claim in refused:
            self._refuse_static(claim)

    def _lease(self, network: Key, address: int, claim: Key) -> Lease:
        pool = self._pools[network]
        written = self._reservations.get(claim)
        is_written = written and (written.network, written.address) == (network, address)
        ttl = written.ttl if written and is_written and written.ttl else pool.ttl
        return Lease(network, address, claim, pool.resource.key, self._vlans.get(network), ttl)

    def _grant(self, lease: Lease) -> None:
        self.leases.add(lease)
        self._book.add(lease)
        if lease.orphaned is None:
            self._held[lease.claim] = lease

    def _withdraw(self, orphan: Lease) -> None:
        self.leases.discard(orphan)
        self._book.remove(orphan)

    def _reserve(self) -> None:
        for _, written in sorted(self._intent.reservations.items()):
            if written.network not in self._pools:
                continue
            lease = self._lease(written.network, written.address, written.claim)
            rivals = [written.claim, *(other.claim for other in self._reserved.clashes(lease))]
            earlier = next(filter(None, map(self._reservations.get, rivals)), None)
            if earlier:
                self.findings.append(refusals.written_twice(written, earlier))
            else:
                self._reservations[written.claim] = written
                self._reserved.add(lease)

    def _carry_over(self, before: Iterable[Lease], renames: Mapping[Key, Key]) -> None:
        """Keep, orphan or free each lease. One whose network changed scope must fit in there."""
        movers = []
        for old in before:
            lease = self._aged(renamed(old, renames))
            if lease and scopes_of(lease) == scopes_of(old):
                self._grant(lease)
            elif lease:
                movers.append((lease, old))
        for lease, old in sorted(movers, key=lambda pair: (not pair[0].orphaned, pair[0][:3])):
            clashes = self._book.clashes(lease)
            if clashes and lease.orphaned is not None:
                lease = old._replace(orphaned=lease.orphaned)
            elif clashes and (network := self._intent.networks.get(lease.network)):
                self.findings.append(refusals.joined_scopes(network, lease, clashes[0]))
            self._grant(lease)

    def _aged(self, lease: Lease) -> Lease | None:
        if lease.orphaned is None:
            claim = self._intent.claims.get(lease.claim)
            if claim is None and lease.claim in self._intent.declared:
                return self._on_current_vlan(lease)
            if claim and _asks_for(claim, lease):
                return self._kept(claim, lease)
            lease = lease._replace(orphaned=self._now)
        is_expired = lease.expiry is not None and lease.expiry <= self._now
        if is_expired and (lease.network, lease.address) not in self._in_use:
            return None
        return self._on_current_vlan(lease)

    def _on_current_vlan(self, lease: Lease) -> Lease:
        if lease.network not in self._intent.networks:
            return lease
        return lease._replace(vlan=self._vlans.get(lease.network, lease.vlan))

    def _kept(self, claim: Claim, lease: Lease) -> Lease:
        pool = self._pools.get(lease.network)
        if pool is None:
            return self._on_current_vlan(lease)
        if not _may_have(claim, lease.address, pool):
            self.findings.append(refusals.pool_shrunk(pool, lease))
        return self._lease(lease.network, lease.address, lease.claim)

    def _revive_orphans(self) -> None:
        orphans = [lease for lease in self.leases if lease.orphaned is not None]
        for orphan in sorted(orphans, key=lambda lease: (-(lease.orphaned or 0), lease[:3])):
            claim, pool = self._intent.claims.get(orphan.claim), self._pools.get(orphan.network)
            if not claim or not pool or orphan.claim in self._held or not _asks_for(claim, orphan):
                continue
            lease = self._lease(orphan.network, orphan.address, orphan.claim)
            if _may_have(claim, lease.address, pool) and self._book.clashes(lease) == [orphan]:
                self._withdraw(orphan)
                self._grant(lease)

    def _waiting_claims(self) -> list[Claim]:
        waiting = []
        for key in sorted(self._intent.claims.keys() - self._held.keys(), key=serving_order):
            claim = self._intent.claims[key]
            if claim.network in self._pools:
                waiting.append(claim)
            else:
                self.pending.append(
                    Pending(key, "NetworkNotReady", f"{claim.network} is not ready")
                )
        return waiting

    def _serve_exactly(self, claim: Claim, address: int) -> bool:
        lease = self._lease(claim.network, address, claim.resource.key)
        if not _may_have(claim, address, self._pools[claim.network]):
            return False
        if any(other.claim != lease.claim for other in self._reserved.clashes(lease)):
            return False
        clashes = self._book.clashes(lease)
        if not all(claim.takes_orphans and self._is_abandoned(other) for other in clashes):
            return False
        for orphan in clashes:
            self._withdraw(orphan)
        self._grant(lease)
        return True

    def _is_abandoned(self, lease: Lease) -> bool:
        return lease.orphaned is not None and (lease.network, lease.address) not in self._in_use

    def _serve_reservations(self) -> None:
        """Serve the Auto claims that written leases name, and keep the rest from anyone else."""
        promises = []
        for key, written in self._reservations.items():
            claim = self._intent.claims.get(key)
            awaited = claim and claim.static is None and claim.network == written.network
            is_refused = (
                claim
                and awaited
                and key not in self._held
                and not self._serve_exactly(claim, written.address)
            )
            promise = self._lease(written.network, written.address, key)
            promises.append(promise)
            finding = refusals.unkept_promise(
                written,
                self._pools[written.network],
                self._book.clashes(promise),
                self._held.get(key),
                bool(is_refused),
            )
            if finding and is_refused:
                self._leave_pending(key, finding)
            elif finding:
                self.findings.append(finding)
        for promise in promises:
            self._book.add(promise)

    def _is_settled(self, claim: Claim) -> bool:
        """A claim that a written lease names waits for that address, and takes no other."""
        written = self._reservations.get(claim.resource.key)
        return written is not None and written.network == claim.network

    def _serve_lowest(self, claim: Claim) -> None:
        key, pool = claim.resource.key, self._pools[claim.network]
        address = next(self._free_addresses(claim), None)
        if address is None:
            self._leave_pending(key, refusals.pool_full(claim, pool))
        else:
            self._grant(self._lease(claim.network, address, key))

    def _free_addresses(self, claim: Claim) -> Iterator[int]:
        if claim.network not in self._free:
            like = self._lease(claim.network, 0, claim.resource.key)
            self._free[claim.network] = self._book.free_addresses(like, self._pools[claim.network])
        return self._free[claim.network]

    def _refuse_static(self, claim: Claim) -> None:
        pool = self._pools[claim.network]
        wanted = self._lease(claim.network, claim.static or 0, claim.resource.key)
        free = next(self._book.free_addresses(wanted, pool), None)
        if wanted.address not in pool.allocatable:
            finding = refusals.outside_pool(claim, pool, free)
        else:
            clashes = [*self._book.clashes(wanted), *self._reserved.clashes(wanted)]
            holder = next(
                other for other in clashes if other in self.leases or other.claim != wanted.claim
            )
            finding = refusals.address_taken(claim, holder, holder not in self.leases, free)
        self._leave_pending(claim.resource.key, finding)

    def _leave_pending(self, claim: Key, finding: Finding) -> None:
        self.findings.append(finding)
        self.pending.append(Pending(claim, refusals.REASONS[finding.rule], finding.message))


def _asks_for(claim: Claim, lease: Lease) -> bool:
    return claim.network == lease.network and claim.static in (None, lease.address)


def _may_have(claim: Claim, address: int, pool: Pool) -> bool:
    return address in (pool.automatic if claim.static is None else pool.allocatable)
