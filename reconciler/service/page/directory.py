"""The leases of one view, arranged for pictures and for searching."""

from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from reconciler.allocation.ledger import Lease
from reconciler.allocation.spans import Span, Spans
from reconciler.allocation.use import PoolUse
from reconciler.core.resource import Key
from reconciler.service.board import View
from reconciler.service.page.pictures import Cell, cells

EVERYTHING = (0, 2**32 - 1)


class Picture(NamedTuple):
    key: Key
    networks: list[str]
    use: PoolUse
    cells: list[Cell]


class Directory:
    def __init__(self, view: View) -> None:
        self.view = view

    def picture(self, key: Key, window: Span = EVERYTHING) -> Picture:
        """A gateway is drawn only if it is leased, and so is what a shrunk pool left outside."""
        pool, leases = self.view.supply.pools[key], self.leases_in(key, window)
        strays = [(each.address,) * 2 for each in leases if each.address not in pool.automatic]
        spans = Spans([*pool.automatic.within(*window).spans, *strays])
        leased = [each.address for each in leases if each.orphaned is None]
        orphaned = [each.address for each in leases if each.orphaned is not None]
        networks = [entry.network for entry in pool.entries]
        return Picture(key, networks, self.view.pools[key], cells(spans, leased, orphaned))

    def leases_in(self, pool: Key, window: Span) -> list[Lease]:
        first, last = window
        return [each for each in self._by_pool.get(pool, ()) if first <= each.address <= last]

    def leases_matching(self, words: str) -> list[Lease]:
        return [lease for text, lease in self._texts if words in text]

    def resources_matching(self, words: str) -> list[Key]:
        return sorted(key for name, key in self._names if words in name)

    @cached_property
    def _sorted(self) -> list[Lease]:
        return sorted(self.view.state.ledger.leases, key=lambda lease: lease.address)

    @cached_property
    def _by_pool(self) -> dict[Key, list[Lease]]:
        pools = defaultdict(list)
        for lease in self._sorted:
            pools[lease.pool].append(lease)
        return pools

    @cached_property
    def _texts(self) -> list[tuple[str, Lease]]:
        return [(f"{lease.ip}\n{lease.claim.qualified_name}", lease) for lease in self._sorted]

    @cached_property
    def _names(self) -> list[tuple[str, Key]]:
        return [(key.qualified_name, key) for key in self.view.revision.resources]
