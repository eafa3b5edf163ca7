"""Builds larger expressions out of smaller ones, each of which must parse by itself."""

import re
from collections.abc import Iterable
from functools import lru_cache

# A string that is left open runs to the end, or each later quote would start another search.
STRING_OR_COMMENT = "|".join(
    (
        r"""\b[bB]?[rR](?P<raw>'{3}|"{3}|'|").*?(?:(?P=raw)|\Z)""",
        r"""(?P<quote>'{3}|"{3}|'|")(?:\\.?|[^\\])*?(?:(?P=quote)|\Z)""",
        r"//[^\n]*",
    )
)
_VARIABLE = r"(?<![\w.])(?<!\.\?)variables\s*\.\s*(?P<name>\w+)"


def grouped(source: str) -> str:
    """The line break ends any comment."""
    return f"({source}\n)"


def all_of(sources: Iterable[str]) -> str:
    return " && ".join(map(grouped, sources)) or "true"


@lru_cache(maxsize=1024)
def with_variables(source: str, variables: tuple[tuple[str, str], ...]) -> str:
    """Bind each `variables.name` that the source needs. A variable may use those before it.

    `cel.bind` is lazy, as Kubernetes' variables are: one that is not reached is not evaluated.
    """
    needed: set[str] = set()

    def rename(found: re.Match[str]) -> str:
        if not found["name"]:
            return found[0]
        needed.add(found["name"])
        return f"variables_{found['name']}"

    pattern = re.compile(f"{STRING_OR_COMMENT}|{_VARIABLE}", re.DOTALL)
    bound = pattern.sub(rename, source)
    for name, definition in reversed(variables):
        if name in needed:
            bound = f"cel.bind(variables_{name}, {pattern.sub(rename, definition)}\n, {bound}\n)"
    return bound
