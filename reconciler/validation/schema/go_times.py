"""Reads durations and moments from fields as the API server does."""

import re
from datetime import UTC, datetime

_SECOND = 10**9
_LIMIT = 2**63
_GO_UNITS = {"ns": 1, "us": 10**3, "µs": 10**3, "μs": 10**3, "ms": 10**6, "s": _SECOND}
_GO_UNITS |= {"m": 60 * _SECOND, "h": 3600 * _SECOND}
_GO_TERM = rf"0*([0-9]{{1,19}}(?:\.[0-9]{{0,99}})?|\.[0-9]{{1,99}})({'|'.join(_GO_UNITS)})"
_SPOKEN_UNITS = {
    "ns|nano.*": 1,
    "us|µs|micro.*": 10**3,
    "ms|milli.*": 10**6,
    "s|sec.*": _SECOND,
    "m|min.*": 60 * _SECOND,
    "h|hr|hour.*": 3600 * _SECOND,
    "d|day.*": 86400 * _SECOND,
    "w|wk|week.*": 7 * 86400 * _SECOND,
}
_MOMENT = (
    r"(?P<date>[0-9-]{10})|(?P<local>[0-9-]{10}T[0-9:]{8})([.,](?P<fraction>[0-9]+))?"
    r"(Z|(?P<sign>[+-])(?P<hours>[01][0-9]|2[0-4]):(?P<minutes>[0-5][0-9]|60))"
)


def nanoseconds(text: str) -> int | None:
    """Read Go's spelling, or else add up every count of some unit in the text: `3 days`."""
    exact = _as_go_writes(text)
    return _as_spoken(text) if exact is None else exact


def moment(text: str) -> tuple[int, int] | None:
    """Return seconds since 1970, and nanoseconds. Stricter than the format: `t` is not `T`."""
    if not (found := re.fullmatch(_MOMENT, text)):
        return None
    try:
        local = datetime.fromisoformat(found["local"] or found["date"]).replace(tzinfo=UTC)
    except ValueError:
        return None
    ahead = int(found["hours"] or 0) * 3600 + int(found["minutes"] or 0) * 60
    seconds = int(local.timestamp()) + (ahead if found["sign"] == "-" else -ahead)
    return seconds, int((found["fraction"] or "")[:9].ljust(9, "0"))


def _as_go_writes(text: str) -> int | None:
    if not re.fullmatch(rf"[-+]?(0|(?>{_GO_TERM})+)", text):
        return None
    size = 0
    for amount, unit in re.findall(_GO_TERM, text):
        whole, _, fraction = amount.partition(".")
        size += int(whole + fraction) * _GO_UNITS[unit] // 10 ** len(fraction)
    total = -size if text.startswith("-") else size
    return total if -_LIMIT <= total < _LIMIT else None


def _as_spoken(text: str) -> int | None:
    terms = []
    for digits, word in re.findall(r"(?<![0-9])([0-9]++)[ \t\n\f\r]*+([A-Za-zµ]+)", text):
        count = int(digits.lstrip("0")[:20] or 0)
        if count >= _LIMIT:
            return None
        units = (size for unit, size in _SPOKEN_UNITS.items() if re.fullmatch(unit, word.lower()))
        terms += [count * size for size in units]
    return (sum(terms) + _LIMIT) % (2 * _LIMIT) - _LIMIT if terms else None  # It wraps, as Go's.
