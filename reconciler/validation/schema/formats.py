"""String formats as the API server judges them, which is often not as their standards do.

It takes `010.0.0.1` for an address and `3 days` for a duration, and ignores formats it lacks.
"""

import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from reconciler.validation.patterns import matches
from reconciler.validation.schema.go_times import nanoseconds


class Format(NamedTuple):
    test: Callable[[str], bool]
    noun: str
    example: str


def _whole(pattern: str) -> Callable[[str], bool]:
    return partial(matches, f"^(?:{pattern})$")


_HEX = "[0-9a-fA-F]"
_OCTET = "0*(25[0-5]|2[0-4][0-9]|1?[0-9]?[0-9])"
_CHANNEL = r"\s*(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])\s*"
_is_dotted_quad = _whole(rf"{_OCTET}(\.{_OCTET}){{3}}")


def _is_colon_address(text: str) -> bool:
    from ipaddress import IPv6Address

    try:
        return IPv6Address(text).scope_id is None
    except ValueError:
        return False


def _is_padded_colon_address(text: str) -> bool:
    return _is_colon_address(re.sub(rf"\b0+(?={_HEX})", "", text))


def _is_ipv4(text: str) -> bool:
    return _is_dotted_quad(text) or ("." in text and _is_padded_colon_address(text))


def _is_cidr(text: str) -> bool:
    address, _, length = text.partition("/")
    if _is_dotted_quad(address):
        return matches("^0*(3[0-2]|[12]?[0-9])$", length)
    return _is_padded_colon_address(address) and matches(
        "^0*(12[0-8]|1[01][0-9]|[0-9]?[0-9])$", length
    )


def _is_date(text: str) -> bool:
    from calendar import monthrange

    if not matches(r"^\d{4}-(0[1-9]|1[0-2])-\d\d$", text):
        return False
    year, month, day = map(int, text.split("-"))
    return 1 <= day <= monthrange(year, month)[1]


def _is_date_time(text: str) -> bool:
    date, time, *_ = [*text.lower().split("t"), ""]
    clock = r"^([01]\d|2[0-3]):[0-5]\d:[0-5]\d(.\d+)?(z|[+-]\d\d:\d\d)$"
    return _is_date(date) and matches(clock, time)


def _is_hostname(text: str) -> bool:
    sign = r"0-9\pS\pL"
    alone = f"[{sign}]-?[{sign}]*"
    dotted = rf"([{sign}]([-{sign}]*[{sign}])?\.)+\pL\pL+"
    name = text.encode()
    fits = len(name) <= 255 and all(len(label) <= 63 for label in name.split(b"."))
    return fits and matches(f"^({alone}|{dotted})$", text)


def _is_uri(text: str) -> bool:
    """Accept what could follow GET in a request: an absolute URI or an absolute path."""
    escape = f"%{_HEX}{{2}}"
    user = rf"(([-\w.:~!$&'()*+,;=@]|{escape})*@)?"
    host = r"""(\[[^/]*\]|([-\w.~!$&'()*+,;=<>"\]]|[^\x00-\x7f])*)(:\d*)?"""
    path = f"([^%]|{escape})*"
    after_scheme = f"([^/].*)?|//{user}{host}(/{path})?|/(([^/%]|{escape}){path})?"
    target = rf"^(/{path}|[A-Za-z][-+.A-Za-z0-9]*:({after_scheme}))$"
    if matches(r"[\x00-\x1f\x7f]", text):
        return False
    return text == "*" or matches(target, text.partition("?")[0])


def _is_email(text: str) -> bool:
    atom = r"""[^\x00-\x20\x7f()<>\[\]:;@\\,."]+"""
    dotted = rf"{atom}(\.{atom})*"
    address = rf'({dotted}|"([^"\\]|\\.)+")@({dotted}|\[[0-9a-fA-F.:]+\])'
    return matches(rf'^\s*({address}|([^<>@,;:"]|"[^"]*")*<{address}>)\s*(\(.*\)\s*)?$', text)


def _is_isbn10(text: str) -> bool:
    code = re.sub(r"[\s-]", "", text)
    return matches(r"^\d{9}[\dX]$", code) and (
        sum(place * "0123456789X".index(digit) for place, digit in enumerate(code, 1)) % 11 == 0
    )


def _is_isbn13(text: str) -> bool:
    code = re.sub(r"[\s-]", "", text)
    return matches(r"^\d{13}$", code) and sum(map(int, code[::2] + code[1::2] * 3)) % 10 == 0


def _is_credit_card(text: str) -> bool:
    number = re.sub("[^0-9]", "", text)
    issued = (
        r"^(4\d{12}(\d{3})?|5[1-5]\d{14}|6(011|5\d\d)\d{12}|3[47]\d{13}|3(0[0-5]|[68]\d)\d{11}"
        r"|(2131|1800|35\d{3})\d{11})$"
    )
    doubled = "".join(str(2 * int(digit)) for digit in number[-2::-2])
    return matches(issued, number) and sum(map(int, number[::-2] + doubled)) % 10 == 0


def _uuid(version: str = _HEX, variant: str = _HEX) -> Callable[[str], bool]:
    return _whole(
        f"{_HEX}{{8}}-?{_HEX}{{4}}-?{version}{_HEX}{{3}}-?{variant}{_HEX}{{3}}-?{_HEX}{{12}}"
    )


_MAC = "|".join(
    f"{_HEX}{{{width}}}({separator}{_HEX}{{{width}}}){{{digits // width - 1}}}"
    for separator, width in ((":", 2), ("-", 2), (r"\.", 4))
    for digits in (12, 16, 40)
)
_BASE64 = "([A-Za-z0-9+/]{4})*[A-Za-z0-9+/]{2}(==|[A-Za-z0-9+/][A-Za-z0-9+/=])"

FORMATS = {
    "bsonobjectid": Format(_whole(f"{_HEX}{{24}}"), "a BSON id", "65f1c0de0123456789abcdef"),
    "byte": Format(_whole(_BASE64), "base64", "aGVsbG8="),
    "cidr": Format(_is_cidr, "a CIDR block", "10.0.0.0/24"),
    "creditcard": Format(_is_credit_card, "a card number", "4111 1111 1111 1111"),
    "date": Format(_is_date, "a date", "2030-12-31"),
    "datetime": Format(_is_date_time, "a date and time", "2030-12-31T23:59:00Z"),
    "duration": Format(lambda text: nanoseconds(text) is not None, "a duration", "1h30m"),
    "email": Format(_is_email, "an email address", "ops@example.com"),
    "hexcolor": Format(_whole(f"#?({_HEX}{{3}}){{1,2}}"), "a colour", "#00aaff"),
    "hostname": Format(_is_hostname, "a host name", "node1.example.com"),
    "ipv4": Format(_is_ipv4, "an IPv4 address", "10.0.0.7"),
    "ipv6": Format(_is_colon_address, "an IPv6 address", "fd00::7"),
    "isbn": Format(lambda text: _is_isbn10(text) or _is_isbn13(text), "an ISBN", "0306406152"),
    "isbn10": Format(_is_isbn10, "an ISBN-10", "0306406152"),
    "isbn13": Format(_is_isbn13, "an ISBN-13", "9780306406157"),
    "mac": Format(_whole(_MAC), "a MAC address", "02:00:5e:10:00:0a"),
    "password": Format(lambda _: True, "a password", "any text"),
    "rgbcolor": Format(_whole(rf"rgb\({_CHANNEL}(,{_CHANNEL}){{2}}\)"), "a colour", "rgb(0,9,255)"),
    "ssn": Format(_whole(r"\d{3}[- ]\d\d[- ]\d{4}"), "a social security number", "000-12-3456"),
    "uri": Format(_is_uri, "a URI", "https://example.com/path"),
    "uuid": Format(_uuid(), "a UUID", "0b9e6a52-7c1d-4f3a-9d20-5e8b1c7a4f60"),
    "uuid3": Format(_uuid("3"), "a version 3 UUID", "0b9e6a52-7c1d-3f3a-9d20-5e8b1c7a4f60"),
    "uuid4": Format(
        _uuid("4", "[89abAB]"), "a version 4 UUID", "0b9e6a52-7c1d-4f3a-9d20-5e8b1c7a4f60"
    ),
    "uuid5": Format(
        _uuid("5", "[89abAB]"), "a version 5 UUID", "0b9e6a52-7c1d-5f3a-9d20-5e8b1c7a4f60"
    ),
}
"""By name, without dashes: `date-time` and `datetime` are one format."""
