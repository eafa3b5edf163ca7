"""Kubernetes' quantities, such as `500m` and `1.5Gi`."""

import re
from fractions import Fraction
from math import ceil
from operator import attrgetter
from typing import NamedTuple

from reconciler.validation.cel.library import Function, Opaque, comparisons, method, succeeds

_ONE = 10**9
_LARGEST_INTEGER = 2**63 - 1
_LARGEST_EXPONENT = 1000
_POWERS_OF_TEN = dict(zip([*"num", "", *"kMGTPE"], range(-9, 19, 3), strict=True))
_POWERS_OF_TWO = {f"{letter}i": 10 * place for place, letter in enumerate("KMGTPE", 1)}
_QUANTITY = re.compile(
    r"([-+]?)([0-9]*)(?:\.([0-9]*))?([KMGTPE]i|[numkMGTPE]?|[eE][-+]?[0-9]{1,18})"
)


class Quantity(NamedTuple):
    nanos: int
    is_decimal: bool = False
    """Kubernetes denies that `1000m` or `1.5Gi` is an integer, because of how it is written."""

    def __str__(self) -> str:
        return f"{self.nanos} {self.is_decimal:d}"

    @classmethod
    def from_text(cls, text: str) -> "Quantity":
        nanos, is_decimal = map(int, text.split())
        return cls(nanos, bool(is_decimal))

    def plus(self, other: "Quantity") -> "Quantity":
        is_decimal = any(each.is_decimal and each.nanos for each in (self, other))
        return Quantity(self.nanos + other.nanos, is_decimal)

    def minus(self, other: "Quantity") -> "Quantity":
        return self.plus(other._replace(nanos=-other.nanos))

    def as_integer(self) -> int:
        whole, rest = divmod(self.nanos, _ONE)
        if self.is_decimal or rest or not -_LARGEST_INTEGER - 1 <= whole <= _LARGEST_INTEGER:
            raise ValueError("the quantity is not written as a whole number that fits 64 bits")
        return whole


def parse_quantity(text: str) -> Quantity:
    written = _QUANTITY.fullmatch(text)
    if not text or not written:
        raise ValueError(f"{text!r} is not a quantity such as 500m or 1.5Gi")
    sign, whole, fraction, suffix = written.groups("")
    number = Fraction(int(whole + fraction or "0"), 10 ** len(fraction))
    digits = len(whole.lstrip("0") or "0") + len(fraction)
    if bits := _POWERS_OF_TWO.get(suffix):
        amount = min(number * 2**bits, Fraction(_LARGEST_INTEGER))
        is_decimal = bool(fraction) or digits + bits * 3 // 10 > 14
    else:
        exponent = _exponent(suffix)
        amount = number * Fraction(10) ** exponent
        is_decimal = exponent < len(fraction) or digits > 18
    if bits and is_decimal and not whole + fraction:
        raise ValueError(f"{text!r} has no digits")
    nanos = ceil(amount * _ONE)
    return Quantity(-nanos if sign == "-" else nanos, is_decimal)


def _exponent(suffix: str) -> int:
    exponent = _POWERS_OF_TEN[suffix] if suffix in _POWERS_OF_TEN else int(suffix[1:])
    if abs(exponent) > _LARGEST_EXPONENT:
        raise ValueError(f"the exponent {exponent} is beyond {_LARGEST_EXPONENT}")
    return exponent


QUANTITY = Opaque("kubernetes.Quantity", Quantity.from_text)

FUNCTIONS = (
    # Equal quantities need equal text, so the spelling is kept only where `rewrite` asks for it.
    Function("quantity", (str,), QUANTITY, lambda text: Quantity(parse_quantity(text).nanos)),
    Function("internal.quantityAsWritten", (str,), QUANTITY, parse_quantity),
    Function("isQuantity", (str,), bool, succeeds(parse_quantity)),
    Function("sign", (QUANTITY,), int, lambda it: (it.nanos > 0) - (it.nanos < 0)),
    method("isInteger", (QUANTITY,), bool, succeeds(Quantity.as_integer)),
    method("asInteger", (QUANTITY,), int, Quantity.as_integer),
    method("asApproximateFloat", (QUANTITY,), float, lambda it: float(f"{it.nanos}e-9")),
    method("add", (QUANTITY, QUANTITY), QUANTITY, Quantity.plus),
    method("add", (QUANTITY, int), QUANTITY, lambda it, whole: it.plus(Quantity(whole * _ONE))),
    method("sub", (QUANTITY, QUANTITY), QUANTITY, Quantity.minus),
    method("sub", (QUANTITY, int), QUANTITY, lambda it, whole: it.minus(Quantity(whole * _ONE))),
    *comparisons(QUANTITY, attrgetter("nanos")),
)
