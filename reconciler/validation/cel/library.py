"""The terms in which a library of CEL functions is declared, whatever engine runs it."""

from collections.abc import Callable
from types import GenericAlias
from typing import Any, NamedTuple, TypeAlias


class Opaque(NamedTuple):
    """A type that expressions can only compare and pass to functions.

    The engine has such types only while it checks, so a value travels as the bytes of its text.
    Equal values must therefore have equal text.
    """

    name: str
    parse: Callable[[str], Any]
    is_printable: bool = False
    """Whether `string()` gives the text."""

    @property
    def tag(self) -> bytes:
        """What precedes the text. It is not UTF-8, so that `string()` fails on it."""
        return b"" if self.is_printable else b"\xff%s:" % self.name.encode()


class Maybe(NamedTuple):
    """An optional result, which a function leaves empty by returning None.

    It travels as a list of at most one item, so its function needs an entry in `rewrite`.
    """

    item: "ValueType"


ValueType: TypeAlias = type | GenericAlias | Opaque | Maybe | str
"""A Python type, with `object` for any JSON value or null, or a CEL type that Python lacks."""


class Function(NamedTuple):
    """One overload. A ValueError that it raises is an evaluation error.

    The engine crashes when it hands Python an optional, however deep in a list or map. So the
    parameters are scalars or opaque, unless `rewrite` guards each call.
    """

    name: str
    parameters: tuple[ValueType, ...]
    result: ValueType
    run: Callable[..., object] | None = None
    """Absent when only the type checker needs the function."""
    is_method: bool = False
    """Called as `first.name(rest)`."""

    def call(self, *arguments: Any) -> object:
        """Run the function on values as the engine holds them."""
        assert self.run is not None
        return _packed(self.result, self.run(*map(_unpacked, self.parameters, arguments)))

    def accepts(self, *arguments: Any) -> bool:
        """Tell apart overloads that look alike to the engine, because all take bytes."""
        return all(
            argument.startswith(parameter.tag)
            for parameter, argument in zip(self.parameters, arguments, strict=True)
            if isinstance(parameter, Opaque)
        )


def _unpacked(value_type: ValueType, value: Any) -> object:
    if isinstance(value_type, Opaque):
        return value_type.parse(value.removeprefix(value_type.tag).decode())
    return value


def _packed(value_type: ValueType, value: object) -> object:
    if isinstance(value_type, Opaque):
        return bytearray(value_type.tag + str(value).encode())
    if isinstance(value_type, Maybe):
        return [] if value is None else [_packed(value_type.item, value)]
    return value


def method(
    name: str,
    parameters: tuple[ValueType, ...],
    result: ValueType,
    run: Callable[..., object] | None = None,
) -> Function:
    return Function(name, parameters, result, run, is_method=True)


def succeeds(parse: Callable[..., object]) -> Callable[..., bool]:
    """Make a test such as `isIP` out of a parser."""

    def test(*arguments: object) -> bool:
        try:
            parse(*arguments)
        except ValueError:
            return False
        return True

    return test


def comparisons(opaque: Opaque, key: Callable[[Any], Any]) -> tuple[Function, ...]:
    """Declare the three methods of an ordered type."""

    def compare(left: object, right: object) -> int:
        return int(key(left) > key(right)) - int(key(left) < key(right))

    pair = (opaque, opaque)
    return (
        method("compareTo", pair, int, compare),
        method("isLessThan", pair, bool, lambda left, right: compare(left, right) < 0),
        method("isGreaterThan", pair, bool, lambda left, right: compare(left, right) > 0),
    )
