"""A pool as a grid of at most 256 cells, each an aligned block of addresses."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from reconciler.allocation.spans import Spans, format_address

MOST_CELLS = 256


class Cell(NamedTuple):
    first: int
    bits: int
    size: int
    """How many of its addresses the pool can lease."""
    leased: int
    orphaned: int

    @property
    def name(self) -> str:
        return format_address(self.first) + (f"/{32 - self.bits}" if self.bits else "")

    @property
    def free(self) -> int:
        return max(0, self.size - self.leased - self.orphaned)

    def height(self, count: int, whole: int) -> int:
        """One address among thousands still shows."""
        return max(1, round(whole * count / max(count, self.size))) if count else 0


def cells(spans: Spans, leased: Sequence[int], orphaned: Sequence[int]) -> list[Cell]:
    """The addresses are sorted."""
    bits = next(bits for bits in range(33) if len(_blocks(spans, bits)) <= MOST_CELLS)
    sizes: Counter[int] = Counter()
    for first, last in spans.spans:
        for block in range(first >> bits, (last >> bits) + 1):
            sizes[block] += min(last + 1, (block + 1) << bits) - max(first, block << bits)

    def count(addresses: Sequence[int], block: int) -> int:
        return bisect_left(addresses, (block + 1) << bits) - bisect_left(addresses, block << bits)

    return [
        Cell(block << bits, bits, size, count(leased, block), count(orphaned, block))
        for block, size in sizes.items()
    ]


def _blocks(spans: Spans, bits: int) -> Spans:
    return Spans((first >> bits, last >> bits) for first, last in spans.spans)
