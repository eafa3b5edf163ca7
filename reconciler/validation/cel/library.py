"""The terms in which a library of CEL functions is declared, whatever engine runs it."""

from collections.abc import Callable
from typing import Any, NamedTuple


class Opaque(NamedTuple):
    """A type that expressions can only compare and pass to functions.

    The engine has no such types, so a value travels as the map `{tag: text}`. Equal values must
    therefore have equal text.
    """

    tag: str
    parse: Callable[[str], Any]


ValueType = type | Opaque
"""`bool`, `int`, `float`, `str`, and for results `list`, `dict` and `object` (any JSON or null)."""


class Function(NamedTuple):
    """One overload. A ValueError that it raises is an evaluation error."""

    name: str
    parameters: tuple[ValueType, ...]
    result: ValueType
    run: Callable[..., object]
    is_method: bool = False
    """Called as `first.name(rest)`."""

    def call(self, *arguments: Any) -> object:
        """Run the function on values as the engine holds them."""
        values = (
            parameter.parse(argument[parameter.tag]) if isinstance(parameter, Opaque) else argument
            for parameter, argument in zip(self.parameters, arguments, strict=True)
        )
        result = self.run(*values)
        return {self.result.tag: str(result)} if isinstance(self.result, Opaque) else result

    def accepts(self, *arguments: Any) -> bool:
        """Tell apart overloads that look alike to the engine, because all take maps."""
        return all(
            parameter.tag in argument
            for parameter, argument in zip(self.parameters, arguments, strict=True)
            if isinstance(parameter, Opaque)
        )


def method(
    name: str, parameters: tuple[ValueType, ...], result: ValueType, run: Callable[..., object]
) -> Function:
    return Function(name, parameters, result, run, is_method=True)
