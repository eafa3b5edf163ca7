"""Functions on lists and maps. `rewrite` spells them in plain CEL, with the few steps given here.

Each step's last parameter is the guard that `rewrite` adds to keep optionals away from Python.
"""

from datetime import datetime, timedelta
from functools import reduce
from operator import add
from typing import Any

from reconciler.validation.cel.library import Function, method
from reconciler.validation.cel.values import NANOSECONDS, duration_value, timestamp_value

_SUMMABLE = (int, "uint", float, "duration")
_ORDERED = (*_SUMMABLE, bool, str, bytes, "timestamp")


def _sum(numbers: list[Any], _guard: int) -> object:
    if {type(number) for number in numbers} not in (set(), {int}, {float}):
        raise ValueError("sum() takes a list of numbers of one type, or of durations")
    return reduce(add, numbers, 0)


def _sum_of_signed(numbers: list[Any], guard: int) -> object:
    total = _sum(numbers, guard)
    if isinstance(total, int) and not -(2**63) <= total < 2**63:
        raise ValueError("integer overflow")
    return total


def _sum_of_durations(texts: list[str]) -> object:
    """They come as text such as `1.5s`, because a timedelta would lose the nanoseconds."""
    parts = (text.removesuffix("s").partition(".") for text in texts)
    return duration_value(sum(int(whole + fraction.ljust(9, "0")) for whole, _, fraction in parts))


def _sorted_numbers(numbers: list[Any], _guard: int) -> list[Any]:
    """The engine cannot sort integers and doubles together, which one JSON list may hold."""
    if not all(type(number) in (int, float) for number in numbers):
        raise ValueError("the list holds both numbers and other values")
    return sorted(numbers)


def _merged(maps: list[dict[Any, Any]], _guard: int) -> object:
    merged = {key: value for each in maps for key, value in each.items()}
    if len(merged) < sum(map(len, maps)):
        raise ValueError("two entries have the same key")
    return _returnable(merged)


def _returnable(value: Any) -> Any:
    """The engine does not take times back in the form in which it gives them."""
    match value:
        case timedelta():
            return duration_value(value // timedelta(microseconds=1) * NANOSECONDS // 10**6)
        case datetime():
            whole = value.replace(microsecond=0)
            return timestamp_value(int(whole.timestamp()), value.microsecond * 1000)
        case list():
            return [_returnable(item) for item in value]
        case dict():
            return {key: _returnable(item) for key, item in value.items()}
    return value


def _refuse_empty(name: str) -> object:
    raise ValueError(f"{name}() was called on an empty list")


def _list_of(item: Any) -> Any:
    return list[item]


FUNCTIONS = (
    *(method("sum", (_list_of(each),), each) for each in _SUMMABLE),
    *(method("isSorted", (_list_of(each),), bool) for each in _ORDERED),
    *(method(name, (_list_of(each),), each) for name in ("min", "max") for each in _ORDERED),
    *(method(name, (list, object), int) for name in ("indexOf", "lastIndexOf")),
    method("unwrapOpt", (list,), list),
    Function("optional.unwrap", (list,), list),
    Function("internal.sum", (list, int), object, _sum_of_signed),
    Function("internal.sumOfUnsigned", (list, int), "uint", _sum),
    Function("internal.sumOfDurations", (list,), object, _sum_of_durations),
    Function("internal.sortedNumbers", (list, int), list, _sorted_numbers),
    Function("internal.merged", (list, int), dict, _merged),
    Function("internal.refuseEmpty", (str,), object, _refuse_empty),
)
