"""The functions that Kubernetes adds to CEL. A library is imported once an expression names it."""

import re
from importlib import import_module

from reconciler.validation.cel.library import Function, method
from reconciler.validation.patterns import matches

_ENTRANCES = {
    "addresses": "ip isIP isCanonical cidr isCIDR",
    "containers": "isSorted sum min max indexOf lastIndexOf unwrap unwrapOpt"
    " transformMap transformMapEntry",
    "formats": "format.",
    "printing": "format",
    "quantities": "quantity isQuantity",
    "regexes": "find findAll",
    "strings": "substring indexOf lastIndexOf",
    "urls": "url isURL",
    "versions": "semver isSemver",
}
"""The calls that lead into each library. Its other functions take what one of these returns."""

_CALL = re.compile(r"\b(format\.|\w+(?=\s*\())")


def libraries_named(source: str) -> frozenset[str]:
    called = set(_CALL.findall(source))
    return frozenset(name for name, calls in _ENTRANCES.items() if called & set(calls.split()))


def functions_of(libraries: frozenset[str]) -> list[Function]:
    modules = (import_module(f"{__name__}.{name}") for name in sorted(libraries))
    named = (function for module in modules for function in module.FUNCTIONS)
    return [method("internalMatches", (str, str), bool, _has_match), *named]


def _has_match(text: str, pattern: str) -> bool:
    """The engine has `matches` too, but compiles the pattern on every call."""
    try:
        return matches(pattern, text)
    except ValueError as error:
        raise ValueError(f"{pattern!r} is not a regular expression: {error}") from None
