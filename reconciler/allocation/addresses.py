"""Gives an address to each claim that holds none.

The steps run from the strongest right to the weakest: an orphan whose claim is back, a static
address, a written lease, the lowest free address. No step undoes an earlier one.
"""

from collections.abc import Container, Iterator

from reconciler.allocation import refusals
from reconciler.allocation.book import Book
from reconciler.allocation.intent import Claim, Intent, serving_order
from reconciler.allocation.ledger import Lease, Pending
from reconciler.allocation.promises import Promise, Promises
from reconciler.allocation.terms import Terms
from reconciler.core.finding import Finding
from reconciler.core.resource import Key
from reconciler.core.suggest import closest

InUse = Container[tuple[Key, int]]
"""The networks and addresses that a node or a cloud still reports."""

_MOST_COMPARISONS = 20_000


class AddressAllocation:
    """Adds leases to a book. What could not be done is in `pending` and `findings`."""

    def __init__(self, intent: Intent, terms: Terms, book: Book, in_use: InUse) -> None:
        self._claims, self._terms, self._book, self._in_use = intent.claims, terms, book, in_use
        self._promises = Promises(intent.reservations.values(), terms)
        self._free: dict[Key, Iterator[int]] = {}
        self.pending: list[Pending] = []
        self.findings = [*self._promises.findings]

    def run(self) -> None:
        self._revive_orphans()
        static, promised, automatic = self._queues()
        # Twice, since an orphan that one claim takes may have stood in an earlier claim's way.
        refused = self._serve_exactly(self._serve_exactly(static))
        disappointed = {claim.resource.key for claim, _ in self._serve_exactly(promised)}
        for promise in self._promises:
            self._book.block(promise.lease)
        for claim in automatic:
            self._serve_lowest(claim)

        # Explanations come last, so that they are true of the result.
        for claim, address in refused:
            self._leave_pending(claim.resource.key, self._why_refused(claim, address))
        for promise in self._promises:
            if promise.lease.claim in disappointed:
                self._leave_pending(promise.lease.claim, self._why_disappointed(promise))
            elif finding := self._why_unkept(promise):
                self.findings.append(finding)
        self.findings += self._misspelt_promises(automatic)

    def _revive_orphans(self) -> None:
        """A claim that has several orphans gets the latest."""
        orphans = [lease for lease in self._book.leases if lease.orphaned is not None]
        for orphan in sorted(orphans, key=lambda lease: (-(lease.orphaned or 0), lease[:3])):
            network, address, key = orphan[:3]
            claim = self._claims.get(key)
            if not claim or key in self._book.held or network not in self._terms.ready:
                continue
            lease = self._terms.lease(network, address, key)
            if (
                claim.asks_for(network, address)
                and claim.may_have(address, self._terms.pools[network])
                and self._book.clashes(lease) == [orphan]
            ):
                self._book.remove(orphan)
                self._book.add(lease)

    def _queues(self) -> tuple[list[tuple[Claim, int]], list[tuple[Claim, int]], list[Claim]]:
        """Sort the claims without a lease into static ones, promised ones and the rest."""
        static, promised, automatic = [], [], []
        for key in sorted(self._claims.keys() - self._book.held.keys(), key=serving_order):
            claim = self._claims[key]
            if claim.network not in self._terms.ready:
                message = f"{claim.network} is not ready"
                self.pending.append(Pending(key, "NetworkNotReady", message))
            elif claim.static is not None:
                static.append((claim, claim.static))
            elif (address := self._promises.address_for(claim)) is not None:
                promised.append((claim, address))
            else:
                automatic.append(claim)
        return static, promised, automatic

    def _serve_exactly(self, wishes: list[tuple[Claim, int]]) -> list[tuple[Claim, int]]:
        """Give each claim the address beside it. Return the wishes that cannot be met."""
        unmet = []
        for claim, address in wishes:
            lease = self._terms.lease(claim.network, address, claim.resource.key)
            clashes = self._book.clashes(lease)
            if (
                claim.may_have(address, self._terms.pools[claim.network])
                and not self._promises.against(lease)
                and all(self._yields_to(claim, other) for other in clashes)
            ):
                for orphan in clashes:
                    self._book.remove(orphan)
                self._book.add(lease)
            else:
                unmet.append((claim, address))
        return unmet

    def _yields_to(self, claim: Claim, lease: Lease) -> bool:
        is_unused = (lease.network, lease.address) not in self._in_use
        return claim.takes_orphans and lease.orphaned is not None and is_unused

    def _serve_lowest(self, claim: Claim) -> None:
        key, network = claim.resource.key, claim.network
        if network not in self._free:
            self._free[network] = self._free_addresses(claim)
        address = next(self._free[network], None)
        if address is None:
            self._leave_pending(key, refusals.pool_full(claim, self._terms.pools[network]))
        else:
            self._book.add(self._terms.lease(network, address, key))

    def _free_addresses(self, claim: Claim) -> Iterator[int]:
        like = self._terms.lease(claim.network, 0, claim.resource.key)
        return self._book.free_addresses(like, self._terms.pools[claim.network])

    def _why_refused(self, claim: Claim, address: int) -> Finding:
        pool, free = self._terms.pools[claim.network], next(self._free_addresses(claim), None)
        if address not in pool.allocatable:
            return refusals.outside_pool(claim, address, pool, free)
        wanted = self._terms.lease(claim.network, address, claim.resource.key)
        for holder in self._book.clashes(wanted):
            if not self._yields_to(claim, holder):
                return refusals.address_taken(claim, holder, free)
        return refusals.address_reserved(claim, self._promises.against(wanted)[0], free)

    def _why_disappointed(self, promise: Promise) -> Finding:
        written, lease = promise
        if clashes := self._book.clashes(lease):
            return refusals.written_taken(written, clashes[0])
        return refusals.written_outside_pool(written, self._terms.pools[lease.network])

    def _why_unkept(self, promise: Promise) -> Finding | None:
        """Say what is wrong with a promise that no claim is waiting for, if anything is."""
        written, lease = promise
        pool, held = self._terms.pools[lease.network], self._book.held.get(lease.claim)
        if held and held[:3] == lease[:3]:
            return None
        if rivals := [other for other in self._book.clashes(lease) if other.claim != lease.claim]:
            return refusals.written_taken(written, rivals[0])
        if lease.address not in pool.allocatable:
            return refusals.written_outside_pool(written, pool)
        return refusals.written_unused(written, held) if held else None

    def _misspelt_promises(self, automatic: list[Claim]) -> Iterator[Finding]:
        """A lease may wait for its claim, but a slip in the name would renumber a running one."""
        waiting = [written for written, lease in self._promises if lease.claim not in self._claims]
        for written in waiting[: _MOST_COMPARISONS // max(1, len(automatic))]:
            names = [
                claim.resource.key.name
                for claim in automatic
                if claim.network == written.network and claim.resource.key[:3] == written.claim[:3]
            ]
            if near := closest(written.claim.name, names, cutoff=0.8):
                yield refusals.written_misspelt(written, near)

    def _leave_pending(self, claim: Key, finding: Finding) -> None:
        self.findings.append(finding)
        self.pending.append(Pending(claim, refusals.REASONS[finding.rule], finding.message))
