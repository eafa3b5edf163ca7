"""Regular expressions as Go reads them, which is RE2. Each is compiled once."""

from functools import lru_cache
from typing import Any


@lru_cache(maxsize=4096)
def matches(pattern: str, text: str) -> bool:
    return compiled(pattern).search(text.encode()) is not None


@lru_cache(maxsize=4096)
def compiled(pattern: str) -> Any:
    """Raises ValueError, with RE2's reason. What it returns searches bytes."""
    import re2

    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(pattern.encode(), options)
    except re2.error as error:
        raise ValueError(bytes(error.args[0]).decode(errors="replace")) from None


def pattern_fault(pattern: str) -> str | None:
    try:
        compiled(pattern)
    except ValueError as error:
        return str(error)
    return None
