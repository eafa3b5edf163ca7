"""Turns offsets in a file into places."""

import re
from bisect import bisect_right

from reconciler.core.finding import Place

MAX_SHOWN_CHARACTERS = 300


class Lines:
    def __init__(self, text: str) -> None:
        self._text = text
        self._starts = [0, *(end.end() for end in re.finditer("\n", text)), len(text) + 1]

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
