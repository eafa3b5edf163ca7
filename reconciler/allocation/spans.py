"""Sets of addresses or ids as sorted integer intervals, so that a /8 costs what a /24 does."""

import socket
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator

Span = tuple[int, int]
"""The first and the last member."""


class Spans:
    def __init__(self, spans: Iterable[Span]) -> None:
        self.spans: list[Span] = []
        for first, last in sorted(spans):
            if self.spans and first <= self.spans[-1][1] + 1:
                self.spans[-1] = (self.spans[-1][0], max(last, self.spans[-1][1]))
            elif first <= last:
                self.spans.append((first, last))
        self._firsts = [first for first, _ in self.spans]

    def __contains__(self, number: int) -> bool:
        index = bisect_right(self._firsts, number) - 1
        return index >= 0 and number <= self.spans[index][1]

    def __len__(self) -> int:
        return sum(last - first + 1 for first, last in self.spans)

    def __iter__(self) -> Iterator[int]:
        for first, last in self.spans:
            yield from range(first, last + 1)

    def within(self, first: int, last: int) -> "Spans":
        return Spans((max(start, first), min(end, last)) for start, end in self.spans)

    def without(self, holes: list[int]) -> "Spans":
        """Leave out the numbers of a sorted list."""
        pieces = []
        for first, last in self.spans:
            for hole in holes[bisect_left(holes, first) : bisect_right(holes, last)]:
                pieces.append((first, hole - 1))
                first = hole + 1
            pieces.append((first, last))
        return Spans(pieces)


def parse_address(text: str) -> int:
    try:
        return int.from_bytes(socket.inet_pton(socket.AF_INET, text))
    except OSError:
        raise ValueError(f"{text!r} is not an IPv4 address") from None


def format_address(address: int) -> str:
    return socket.inet_ntoa(address.to_bytes(4))
