"""The rules of Kubernetes that JSON Schema has no keyword for."""

import json
from collections.abc import Callable
from types import UnionType
from typing import Any

from reconciler.validation.patterns import matches

_Test = Callable[[Any, Any], bool]


def item_identity(keys: list[str], item: Any) -> str:
    """What no two items of a list may share: the key fields, or with no keys the whole item."""
    if keys and isinstance(item, dict):
        item = [item.get(key) for key in keys]
    return repr(item) if isinstance(item, str | int) else json.dumps(item, sort_keys=True)


def _is_unique(keys: list[str], items: list[Any]) -> bool:
    return len(items) < 2 or len({item_identity(keys, item) for item in items}) == len(items)


def _is_multiple(factor: float, number: float) -> bool:
    """Like the server, drop the factor's fraction for a whole number, and allow rounding."""
    if isinstance(number, int):
        return isinstance(number, bool) or (factor >= 1 and number % int(factor) == 0)
    times = 1 / factor * number if factor < 1 else number / factor
    return abs(times) < 2**53 and (times.is_integer() or times % 1 < 1e-9 * (times + int(times)))


def _fits(limit: int, mapping: dict[str, Any]) -> bool:
    return sum(len(f"{key}{value}".encode()) for key, value in mapping.items()) <= limit


def _has_at_most_one(rivals: list[str], items: list[Any]) -> bool:
    return sum(rival in items for rival in rivals) <= 1


def _has_one_controller(_: bool, owners: list[Any]) -> bool:
    return sum(isinstance(owner, dict) and owner.get("controller") is True for owner in owners) <= 1


def _keyword(applies_to: type | UnionType, test: _Test) -> type:
    """Wrap a test of a setting and a value in the class that jsonschema-rs asks for."""

    class Keyword:
        def __init__(self, _parent: object, setting: object, _path: object) -> None:
            self.setting = setting

        def validate(self, value: object) -> None:
            if isinstance(value, applies_to) and not test(self.setting, value):
                raise ValueError

    return Keyword


KEYWORDS = {
    # The engine's own dialect differs from Go's, as on `[[:alnum:]]` and `\d`.
    "x-re2": _keyword(str, matches),
    "x-multiple-of": _keyword(int | float, _is_multiple),
    "x-unique-by": _keyword(list, _is_unique),
    "x-max-bytes": _keyword(dict, _fits),
    "x-at-most-one": _keyword(list, _has_at_most_one),
    "x-one-controller": _keyword(list, _has_one_controller),
}
