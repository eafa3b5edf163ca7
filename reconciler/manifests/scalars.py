"""Reads scalars as Kubernetes does: by the rules of go-yaml v2, then through JSON."""

import binascii
import math
import re
import struct
from collections.abc import Callable
from typing import TypeVar

from reconciler.manifests.problem import UnreadableError

Scalar = str | int | float | bool | None
T = TypeVar("T")

TAG_PREFIX = "tag:yaml.org,2002:"

_WORDS: dict[str, Scalar] = {
    spelling: value
    for value, words in (
        (True, ("y", "yes", "true", "on")),
        (False, ("n", "no", "false", "off")),
        (None, ("", "~", "null")),
    )
    for word in words
    for spelling in (word, word.title(), word.upper())
}
_NOT_FINITE = re.compile(r"[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN)")
_INTEGER = re.compile(
    r"([-+]?)(?:0[xX]0*([0-9a-fA-F]{1,16})|0[bB]0*([01]{1,64})"
    r"|0[oO]?0*([0-7]{1,22})|(0|[1-9][0-9]{0,19}))"
)
_BASES = {2: 16, 3: 2, 4: 8, 5: 10}
"""The base that each group of the pattern above is written in."""
_FLOAT = re.compile(r"[-+]?(?:\.[0-9]++|[0-9]++(?:\.[0-9]*+)?)(?:[eE][-+]?[0-9]++)?")
_FRACTION = re.compile(r"\.[0-9](?:_?[0-9])*+(?:[eE][-+]?[0-9](?:_?[0-9])*+)?")
_TAGGED_TYPES = {"null": (type(None),), "bool": (bool,), "int": (int,), "float": (int, float)}
_INT64 = range(-(2**63), 2**63)


def read_value(text: str, plain: bool = True, tag: str | None = None) -> Scalar:
    """Return the value of a scalar. `plain` says that it has no quotes."""
    value = _resolve(text, plain, tag)
    if isinstance(value, float):
        if not math.isfinite(value):
            hint = "Put it in quotes if it is meant as text."
            raise UnreadableError("value", "a number must be finite", hint, text)
        return _after_json(value)
    if type(value) is int and value not in _INT64:
        return float(value)
    return value


def read_key(text: str, plain: bool = True, tag: str | None = None) -> str:
    """Return the string that a scalar becomes when it is a key."""
    value = _resolve(text, plain, tag)
    if value is None:
        hint = "Name the key, or put it in quotes."
        raise UnreadableError("key", "a key cannot be empty or null", hint)
    if isinstance(value, float):
        return _float_key(value)
    return value if isinstance(value, str) else str(value).lower()


def without_surrogates(text: str) -> str:
    """Each stray byte or half of a surrogate pair becomes U+FFFD, as it does in Go."""
    return re.sub("[\ud800-\udfff]", "\ufffd", text)


class Memo(dict[str, T]):
    """Remembers short readings. A hit calls no Python code, and equal strings share memory."""

    def __init__(self, read: Callable[[str], T]) -> None:
        self._read = read

    def __missing__(self, text: str) -> T:
        value = self._read(text)
        if len(text) <= 64:
            if len(self) >= 20_000:
                self.clear()
            self[text] = value
        return value


def _resolve(text: str, plain: bool, tag: str | None) -> Scalar:
    if tag is not None:
        return _resolve_tagged(text, tag.removeprefix(TAG_PREFIX))
    if not plain:
        return text
    if text in _WORDS:
        return _WORDS[text]
    if text[0] not in "0123456789+-.":
        return text
    number = _number(text)
    return text if number is None else number


def _resolve_tagged(text: str, tag: str) -> Scalar:
    if tag == "binary":
        return _binary(text)
    if tag not in _TAGGED_TYPES:
        return text
    value = _resolve(text, plain=True, tag=None)
    if type(value) not in _TAGGED_TYPES[tag]:
        hint = "Mend the value. If it is meant as text, put it in quotes, with no !! tag before it."
        raise UnreadableError("value", f"the value is not a valid {tag}", hint, text)
    return float(value) if tag == "float" and isinstance(value, int) else value


def _binary(text: str) -> str:
    try:
        data = binascii.a2b_base64(text.replace("\n", ""), strict_mode=True)
    except ValueError:
        hint = "Encode it as base64, or remove the tag."
        raise UnreadableError("value", "the !!binary value is not base64", hint) from None
    return without_surrogates(data.decode(errors="surrogateescape"))


def _number(text: str) -> int | float | None:
    """Return None for what Go cannot hold or parse, since that stays a string."""
    if _NOT_FINITE.fullmatch(text):
        return float(text.replace(".", ""))
    if text[0] == "." and not _FRACTION.fullmatch(text):
        return None
    digits = text.replace("_", "")
    if digits.startswith(("0b-", "0b+")):  # go-yaml also takes the sign after this prefix.
        digits = f"{digits[2]}0b{digits[3:]}"
    if match := _INTEGER.fullmatch(digits):
        sign, group = match[1], match.lastindex or 0
        integer = int(sign + match[group], _BASES[group])
        if integer in _INT64 or (not sign and integer < 2**64):
            return integer
    if _FLOAT.fullmatch(digits) and math.isfinite(number := float(digits)):
        return number
    return None


def _after_json(number: float) -> int | float:
    """Go writes a whole float as its shortest digits padded with zeros, and reads an integer."""
    if not number.is_integer():
        return number
    if abs(number) < 2**53:
        return int(number)
    from decimal import Decimal

    integer = int(Decimal(repr(number)))
    return integer if integer in _INT64 else number


def _float_key(number: float) -> str:
    """Spell a float with the fewest digits that identify it in 32 bits, as Go's `%g` does."""
    single = _in_32_bits(number)
    if not math.isfinite(single):
        return str(single).replace("inf", ".inf").replace("nan", ".nan")
    candidates = (float(f"{single:.{digits}g}") for digits in range(1, 10))
    shortest = next(candidate for candidate in candidates if _in_32_bits(candidate) == single)
    if abs(shortest) < 1e6:
        return f"{shortest:.9g}"
    return re.sub(r"\.?0*e", "e", f"{shortest:.8e}")


def _in_32_bits(number: float) -> float:
    return float(struct.unpack("f", struct.pack("f", number))[0])
