"""The leases that people wrote in the repository, each a promise of an address to a claim."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from reconciler.allocation import refusals
from reconciler.allocation.book import Book
from reconciler.allocation.intent import Claim, Reservation
from reconciler.allocation.ledger import Lease
from reconciler.allocation.terms import Terms
from reconciler.core.finding import Finding
from reconciler.core.resource import Key


class Promise(NamedTuple):
    written: Reservation
    lease: Lease


class Promises:
    """At most one promise for each claim and each address. `findings` names the surplus."""

    def __init__(self, reservations: Iterable[Reservation], terms: Terms) -> None:
        self.findings: list[Finding] = []
        self._by_claim: dict[Key, Promise] = {}
        self._book = Book()
        for written in sorted(reservations, key=lambda written: written.resource.key):
            if written.network in terms.pools:
                self._add(written, terms.lease(written.network, written.address, written.claim))

    def __iter__(self) -> Iterator[Promise]:
        return iter(self._by_claim.values())

    def address_for(self, claim: Claim) -> int | None:
        promise = self._by_claim.get(claim.resource.key)
        return promise.lease.address if promise and promise.lease.network == claim.network else None

    def against(self, lease: Lease) -> list[Lease]:
        """Return the promises to other claims that this lease would break."""
        return [other for other in self._book.clashes(lease) if other.claim != lease.claim]

    def _add(self, written: Reservation, lease: Lease) -> None:
        for rival in (lease, *self._book.clashes(lease)):
            if earlier := self._by_claim.get(rival.claim):
                self.findings.append(refusals.written_twice(written, earlier.written))
                return
        self._by_claim[lease.claim] = Promise(written, lease)
        self._book.add(lease)
