"""Carries the existing leases into a revision: each is kept, orphaned or freed."""

from collections.abc import Iterable, Mapping

from reconciler.allocation import refusals
from reconciler.allocation.addresses import InUse
from reconciler.allocation.book import Book, scopes_of
from reconciler.allocation.intent import Claim, Intent
from reconciler.allocation.ledger import Lease
from reconciler.allocation.renames import renamed
from reconciler.allocation.terms import Terms
from reconciler.core.finding import Finding
from reconciler.core.resource import Key


class CarryOver:
    """The leases that survive are in `book`; what is wrong with them is in `findings`."""

    def __init__(self, intent: Intent, terms: Terms, in_use: InUse, now: int) -> None:
        self.book = Book()
        self.findings: list[Finding] = []
        self._intent, self._terms, self._in_use, self._now = intent, terms, in_use, now

    def run(self, before: Iterable[Lease], renames: Mapping[Key, Key]) -> None:
        movers = []
        for old in before:
            lease = self._aged(renamed(old, renames))
            if lease and scopes_of(lease) == scopes_of(old):
                self.book.add(lease)
            elif lease:
                movers.append((lease, old))
        for lease, old in sorted(movers, key=lambda move: (move[0].orphaned is None, move[1][:3])):
            self._move(lease, old)

    def _aged(self, lease: Lease) -> Lease | None:
        if lease.orphaned is None:
            claim = self._intent.claims.get(lease.claim)
            if claim is None and lease.claim in self._intent.declared:
                return self._terms.on_current_vlan(lease)
            if claim and claim.asks_for(lease.network, lease.address):
                return self._renewed(claim, lease)
            lease = lease._replace(orphaned=self._now)
        is_expired = lease.expiry is not None and lease.expiry <= self._now
        if is_expired and (lease.network, lease.address) not in self._in_use:
            return None
        return self._terms.on_current_vlan(lease)

    def _renewed(self, claim: Claim, lease: Lease) -> Lease:
        pool = self._terms.pools.get(lease.network)
        if pool is None:
            return self._terms.on_current_vlan(lease)
        if not claim.may_have(lease.address, pool):
            self.findings.append(refusals.pool_shrunk(pool, lease))
        return self._terms.lease(lease.network, lease.address, lease.claim)

    def _move(self, lease: Lease, old: Lease) -> None:
        """Fit in a lease whose network has a new name, pool name or VLAN."""
        clashes = self.book.clashes(lease)
        network = self._intent.networks.get(lease.network)
        is_vlan_chosen = network is not None and network.vlan not in (None, old.vlan)
        if clashes and lease.orphaned is not None and not is_vlan_chosen:
            # Nobody asked for this clash, so the orphan ends its days where it was.
            lease = old._replace(orphaned=lease.orphaned)
        elif clashes and network:
            self.findings.append(refusals.joined_scopes(network, lease, clashes[0]))
        self.book.add(lease)
