"""Compiles and evaluates CEL. No other module knows the engine, cel-expr-python, or its quirks."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, TypeAlias

from cel_expr_python import cel  # type: ignore[import-untyped]

from reconciler.validation.cel import addresses
from reconciler.validation.cel.library import Function, Opaque, ValueType

Activation: TypeAlias = cel.Activation
"""The values of an environment's variables, converted once for any number of expressions."""

_EXTENSIONS = ("strings", "optional", "sets", "lists", "bindings", "two-var-comprehensions")
_TYPES: dict[object, cel.Type] = {
    bool: cel.Type.BOOL,
    int: cel.Type.INT,
    str: cel.Type.STRING,
    float: cel.Type.DOUBLE,
    list: cel.Type.LIST,
    dict: cel.Type.MAP,
    object: cel.Type.DYN,
}
_MIXED_COMPARISON = re.compile(r"'_[<>]=?_' applied to '\((u?int|double), (u?int|double)\)'")
_STATUS_CODE = re.compile(r"^[A-Z_]+: | \[[A-Z_]+\]$")
_UNREADABLE = re.compile("[\0\ud800-\udfff]")


class CelError(Exception):
    """An expression did not compile or evaluate. The reason may quote the values that it read."""


class Expression:
    def __init__(self, compiled: cel.Expression) -> None:
        self._compiled = compiled

    def holds(self, activation: Activation) -> bool:
        return bool(self._evaluate(activation, cel.Type.BOOL))

    def text(self, activation: Activation) -> str:
        return str(self._evaluate(activation, cel.Type.STRING))

    def _evaluate(self, activation: Activation, expected: cel.Type) -> object:
        """Look at the type first, since some values, such as optionals, cannot reach Python."""
        try:
            result = self._compiled.eval(activation)
            actual = result.type()
        except RuntimeError as error:
            raise CelError(_reason(str(error))) from None
        if actual == expected:
            return result.value()
        if actual == cel.Type.ERROR:
            raise CelError(_reason(result.value()))
        raise CelError(f"the result is {actual.name().lower()}, not {expected.name().lower()}")


class Environment:
    """The variables that a family of expressions may use, and its functions beyond Kubernetes'."""

    def __init__(self, variables: Sequence[str], functions: Sequence[Function] = ()) -> None:
        self._variables = variables
        self._functions = (*addresses.FUNCTIONS, *functions)
        self._compiled: dict[tuple[str, bool], Expression] = {}

    @cached_property
    def _engine(self) -> cel.Env:
        extensions = ", ".join(f"{{name: {name}}}" for name in _EXTENSIONS)
        return cel.NewEnv(
            config=cel.NewEnvConfigFromYaml(f"extensions: [{extensions}]"),
            variables=dict.fromkeys(self._variables, cel.Type.DYN),
            extensions=[cel.CelExtension("kubernetes", _declare(self._functions))],
        )

    def check_syntax(self, *sources: str) -> None:
        for source in sources:
            self._compile(source, check_types=False)

    def compile(self, source: str) -> Expression:
        try:
            return self._compile(source, check_types=True)
        except CelError as error:
            # Kubernetes allows `2 < 2.5`. The engine evaluates it, but its type checker objects.
            if all(_MIXED_COMPARISON.search(problem) for problem in str(error).split("; ")):
                return self._compile(source, check_types=False)
            raise

    def _compile(self, source: str, check_types: bool) -> Expression:
        if known := self._compiled.get((source, check_types)):
            return known
        try:
            expression = Expression(self._engine.compile(source, disable_check=not check_types))
        except RuntimeError as error:
            problems = re.findall(r"ERROR: <input>:-?\d+:-?\d+: (.*)", str(error))
            raise CelError("; ".join(problems) or _reason(str(error))) from None
        self._compiled[source, check_types] = expression
        return expression

    def activate(self, values: Mapping[str, object]) -> Activation:
        # repr escapes every unreadable character, and is far quicker than a walk.
        return self._engine.Activation(_readable(values) if "\\" in repr(values) else values)


def _readable(value: Any) -> Any:
    """Put ASCII's substitute character in place of those that the engine cannot take.

    It would cut a string at a NUL, and so pass "10.0.0.1\\0junk". A lone surrogate crashes it.
    """
    match value:
        case str():
            return _UNREADABLE.sub("\x1a", value)
        case list():
            return [_readable(item) for item in value]
        case dict():
            return {_readable(key): _readable(item) for key, item in value.items()}
    return value


def _reason(status: str) -> str:
    if "Iteration budget exceeded" in status:
        return "the lists are too long for the 10,000 iterations that one expression may take"
    return _STATUS_CODE.sub("", status)


def _declare(functions: Iterable[Function]) -> list[cel.FunctionDecl]:
    """Give the engine one overload for each signature that it can tell apart."""
    alike: dict[tuple[object, ...], list[Function]] = defaultdict(list)
    for function in functions:
        signature = (_engine_type(parameter).name() for parameter in function.parameters)
        alike[function.name, function.is_method, *signature].append(function)

    overloads: dict[str, list[cel.Overload]] = defaultdict(list)
    for number, group in enumerate(alike.values()):
        first = group[0]
        overload = cel.Overload(
            f"{first.name}_{number}",
            return_type=_engine_type(first.result),
            parameters=[_engine_type(parameter) for parameter in first.parameters],
            is_member=first.is_method,
            impl=_dispatcher(group),
        )
        overloads[first.name].append(overload)
    return [cel.FunctionDecl(name, declared) for name, declared in overloads.items()]


def _engine_type(value_type: ValueType) -> cel.Type:
    """Never DYN: an optional passed to such a parameter crashes the engine."""
    return cel.Type.MAP if isinstance(value_type, Opaque) else _TYPES[value_type]


def _dispatcher(alike: Sequence[Function]) -> Callable[..., object]:
    first = alike[0]
    if not any(isinstance(each, Opaque) for each in (*first.parameters, first.result)):
        return first.run

    def dispatch(*arguments: object) -> object:
        for function in alike:
            if function.accepts(*arguments):
                return function.call(*arguments)
        raise TypeError(f"{first.name}() does not take a value of this type")

    return dispatch
