"""The string functions that the engine gets wrong: at the end of a string, and beyond ASCII."""

from collections.abc import Callable

from reconciler.validation.cel.library import Function


def _substring(text: str, start: int, end: int | None = None) -> str:
    end = len(text) if end is None else end
    if not 0 <= start <= end <= len(text):
        raise ValueError(f"a string of {len(text)} characters has no range {start} to {end}")
    return text[start:end]


def _search(find: Callable[[str, str, int], int]) -> Callable[[str, str, int], int]:
    def search(text: str, part: str, offset: int) -> int:
        if offset < 0:
            raise ValueError(f"the index {offset} is negative")
        if not part:
            return offset
        return find(text, part, offset) if offset < len(text) else -1

    return search


def _find_backwards(text: str, part: str, offset: int) -> int:
    return text.rfind(part, 0, offset + len(part))


FUNCTIONS = (
    Function("internal.substring", (str, int), str, _substring),
    Function("internal.substring", (str, int, int), str, _substring),
    Function("internal.indexOf", (str, str, int), int, _search(str.find)),
    Function("internal.lastIndexOf", (str, str, int), int, _search(_find_backwards)),
)
