"""`'%s'.format([value])` as Kubernetes prints it. The engine follows a later standard."""

import json
import re
from collections.abc import Callable
from datetime import datetime, timedelta
from decimal import Decimal
from math import isfinite, isnan
from typing import Any

from reconciler.validation.cel.library import Function

_CLAUSE = re.compile(r"%(?:%|(?:\.([0-9]{1,3}))?(.?))", re.DOTALL)
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "+")


def _format(template: str, values: list[Any], _guard: int) -> str:
    remaining = values[::-1]

    def fill(clause: re.Match[str]) -> str:
        if clause[0] == "%%":
            return "%"
        if not remaining:
            raise ValueError(f"format() has no value left for {clause[0]}")
        value = remaining.pop()
        if clause[2] == "s":
            return _text(value)
        if clause[2] not in _VERBS or type(value) not in _VERBS[clause[2]][0]:
            raise ValueError(f"format() cannot print this type of value with {clause[0]}")
        _, spell = _VERBS[clause[2]]
        return spell(value, int(clause[1] or 6)) if clause[2] in "fe" else spell(value)

    text = _CLAUSE.sub(fill, template)
    if remaining:
        raise ValueError("format() has more values than clauses")
    return text


def _text(value: Any) -> str:
    match value:
        case str():
            return value
        case bool() | int() | None:
            return json.dumps(value)
        case float():
            return _shortest(value)
        case bytearray():
            return value.decode()
        case timedelta():
            return f"{value.total_seconds():f}".rstrip("0").removesuffix(".") + "s"
        case datetime():
            local = value.replace(tzinfo=None).isoformat(timespec="microseconds")
            return local.rstrip("0").removesuffix(".") + "Z"
        case list():
            return f"[{', '.join(map(_literal, value))}]"
        case dict():
            entries = sorted(f"{_literal(key)}:{_literal(item)}" for key, item in value.items())
            return f"{{{', '.join(entries)}}}"
    return str(value.name()).lower().partition("<")[0]  # A type.


def _literal(value: Any) -> str:
    """Spell an item of a list or map."""
    match value:
        case str():
            return json.dumps(value, ensure_ascii=False)
        case float():
            return f"{value:f}" if isfinite(value) else f'"{_shortest(value)}"'
        case bytearray():
            return f"b{_literal(value.decode())}"
        case timedelta():
            return f'duration("{_text(value)}")'
        case datetime():
            return f'timestamp("{_text(value)}")'
    return _text(value)


def _shortest(number: float) -> str:
    """Go's `%g`: as few digits as identify the number."""
    if not isfinite(number):
        return "NaN" if isnan(number) else f"{number:+}".title()
    exact = Decimal(repr(number)).normalize()
    if -4 <= exact.adjusted() < 6:
        return f"{exact:f}"
    return f"{number:.{len(exact.as_tuple().digits) - 1}e}"


def _fixed(number: float, precision: int) -> str:
    return f"{number:,.{precision}f}".replace("inf", "∞").replace("nan", "NaN")


def _scientific(number: float, width: int) -> str:
    """Kubernetes takes the precision for a width."""
    if not isfinite(number):
        return _fixed(number, 0)
    digits, _, exponent = f"{number:e}".partition("e")
    return f"{digits}\u00d710{exponent.translate(_RAISED)}".rjust(width)


def _hexadecimal(value: int | str | bytearray) -> str:
    if isinstance(value, int):
        return f"{value:x}"
    return (value.encode() if isinstance(value, str) else value).hex()


_VERBS: dict[str, tuple[tuple[type, ...], Callable[..., str]]] = {
    "d": ((int,), str),
    "f": ((float,), _fixed),
    "e": ((float,), _scientific),
    "b": ((int, bool), "{:b}".format),
    "o": ((int,), "{:o}".format),
    "x": ((int, str, bytearray), _hexadecimal),
    "X": ((int, str, bytearray), lambda value: _hexadecimal(value).upper()),
}

FUNCTIONS = (Function("internal.format", (str, list, int), str, _format),)
