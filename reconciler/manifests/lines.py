"""Turns offsets in a file into places."""

from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

from reconciler.core.finding import Place

MAX_SHOWN_CHARACTERS = 300


class Lines:
    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _starts(self) -> list[int]:
        lengths = (len(line) + 1 for line in self._text.split("\n"))
        return list(accumulate(lengths, initial=0))

    def place(self, start: int, end: int, *, show: bool) -> Place:
        """Return as much of a span as lies on its first line, with that line if it may be shown."""
        start = min(start, len(self._text))
        number = bisect_right(self._starts, start)
        line_start, line_end = self._starts[number - 1], self._starts[number] - 1
        fits = line_end - line_start <= MAX_SHOWN_CHARACTERS
        text = self._text[line_start:line_end] if show and fits else ""
        return Place(number, start - line_start + 1, max(1, min(end, line_end) - start), text)

    def numbers(self, start: int, end: int) -> range:
        """Return the numbers of the lines that a span touches."""
        last = bisect_right(self._starts, max(start, end - 1))
        return range(bisect_right(self._starts, start), last + 1)
