"""Kubernetes' searches with regular expressions, which are RE2's."""

from collections.abc import Iterator
from itertools import islice

import re2

from reconciler.validation.cel.library import method

_QUIET = re2.Options()
_QUIET.log_errors = False


def _matches(text: str, pattern: str) -> Iterator[str]:
    """As in Go, an empty match counts only where no other match has just ended."""
    previous_end = -1
    for found in re2.compile(pattern, _QUIET).finditer(text):
        if found.end() != previous_end:
            yield found[0]
        previous_end = found.end()


def _find_all(text: str, pattern: str, limit: int = -1) -> list[str]:
    try:
        return list(islice(_matches(text, pattern), None if limit < 0 else limit))
    except re2.error:
        raise ValueError(f"{pattern!r} is not a regular expression that RE2 takes") from None


FUNCTIONS = (
    method("find", (str, str), str, lambda text, pattern: "".join(_find_all(text, pattern, 1))),
    method("findAll", (str, str), list[str], _find_all),
    method("findAll", (str, str, int), list[str], _find_all),
)
