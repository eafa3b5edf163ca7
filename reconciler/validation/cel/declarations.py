"""Declares functions to the engine: with their true types to check, and as they travel to run."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import permutations
from typing import Any, get_args, get_origin

from cel_expr_python import cel  # type: ignore[import-untyped]

from reconciler.validation.cel.library import Function, Maybe, Opaque, ValueType

_EXTENSIONS = [
    {"name": "strings", "version": 2},
    *(
        {"name": name}
        for name in ("optional", "sets", "lists", "bindings", "two-var-comprehensions")
    ),
]
_NAMES: dict[object, str] = {float: "double", str: "string", dict: "map", object: "dyn"}
"""Where CEL's name for a type is not Python's."""

_NUMBERS: tuple[ValueType, ...] = (int, "uint", float)
_MIXED_COMPARISONS = [
    Function(f"_{operator}_", pair, bool)
    for operator in ("<", "<=", ">", ">=")
    for pair in permutations(_NUMBERS, 2)
]
"""Kubernetes allows `2 < 2.5`. The engine evaluates it, but its type checker must be told."""

_STANDARD_STRINGS = [
    Function("string", (each,), str)
    for each in (*_NUMBERS, bool, str, bytes, "duration", "timestamp")
]
_EXTENDING = {"indexOf", "lastIndexOf"}

_UNREADABLE = re.compile("[\0\ud800-\udfff]")


def checker(variables: Sequence[str], functions: Iterable[Function]) -> cel.Env:
    """Leave out the internal functions, which are safe only as `rewrite` calls them.

    Only the configuration can name an opaque type, and only an extension can add to a function
    that exists. `string` needs both, so it is removed and declared afresh.
    """
    public = [each for each in functions if not each.name.startswith("internal")]
    extending = [*_MIXED_COMPARISONS, *(each for each in public if each.name in _EXTENDING)]
    overloads: dict[str, list[object]] = defaultdict(list)
    for number, function in enumerate([*_STANDARD_STRINGS, *public]):
        if function.name not in _EXTENDING:
            overloads[function.name].append({"id": f"overload_{number}", **_signature(function)})
    return _engine(
        variables,
        [[function] for function in extending],
        stdlib={"exclude_functions": [{"name": "string"}]},
        functions=[{"name": name, "overloads": each} for name, each in overloads.items()],
    )


def runner(variables: Sequence[str], functions: Iterable[Function]) -> cel.Env:
    """Give the engine one overload for each signature that it can tell apart."""
    alike: dict[tuple[object, ...], list[Function]] = defaultdict(list)
    for function in functions:
        if function.run:
            signature = (_carrier_type(parameter).name() for parameter in function.parameters)
            alike[function.name, function.is_method, *signature].append(function)
    return _engine(variables, alike.values())


def _engine(
    variables: Sequence[str], groups: Iterable[Sequence[Function]], **settings: object
) -> cel.Env:
    overloads: dict[str, list[cel.Overload]] = defaultdict(list)
    for number, group in enumerate(groups):
        first = group[0]
        overload = cel.Overload(
            f"{first.name}_{number}",
            return_type=_carrier_type(first.result),
            parameters=[_carrier_type(parameter) for parameter in first.parameters],
            is_member=first.is_method,
            impl=_dispatcher(group),
        )
        overloads[first.name].append(overload)
    declared = [cel.FunctionDecl(name, each) for name, each in overloads.items()]
    return cel.NewEnv(
        config=cel.NewEnvConfigFromYaml(json.dumps({"extensions": _EXTENSIONS, **settings})),
        variables=dict.fromkeys(variables, cel.Type.DYN),
        extensions=[cel.CelExtension("kubernetes", declared)],
    )


def _signature(function: Function) -> dict[str, object]:
    parameters = [_checked_type(parameter) for parameter in function.parameters]
    target = {"target": parameters.pop(0)} if function.is_method else {}
    return {**target, "args": parameters, "return": _checked_type(function.result)}


def _checked_type(value_type: ValueType) -> dict[str, object]:
    if isinstance(value_type, Maybe):
        return {"type_name": "optional_type", "params": [_checked_type(value_type.item)]}
    parameters = [_checked_type(each) for each in get_args(value_type)]
    return {"type_name": _name(value_type), "params": parameters}


def _carrier_type(value_type: ValueType) -> cel.Type:
    if isinstance(value_type, Opaque):
        return cel.Type.BYTES
    return getattr(cel.Type, _name(value_type).upper())


def _name(value_type: ValueType) -> str:
    match value_type:
        case str():
            return value_type
        case Opaque():
            return value_type.name
        case Maybe():
            return "list"
    plain = get_origin(value_type) or value_type
    return _NAMES.get(plain, plain.__name__)


def _dispatcher(alike: Sequence[Function]) -> Callable[..., object]:
    first = alike[0]
    if first.run and ({*first.parameters}, first.result) == ({str}, bool):
        return first.run  # a test on text, such as isCIDR, needs nothing converted

    def dispatch(*arguments: object) -> object:
        for function in alike:
            if function.accepts(*arguments):
                return readable(function.call(*arguments))
        raise TypeError(f"{first.name}() does not take a value of this type")

    return dispatch


def readable(value: Any) -> Any:
    """Put ASCII's substitute character in place of those that the engine cannot take.

    It would cut a string at a NUL, and so pass "10.0.0.1\\0junk". A lone surrogate crashes it.
    """
    # repr escapes both, and is far quicker than a walk.
    spelled = repr(value)
    return _substituted(value) if "\\x00" in spelled or "\\ud" in spelled else value


def _substituted(value: Any) -> Any:
    match value:
        case str():
            return _UNREADABLE.sub("\x1a", value)
        case list():
            return [_substituted(item) for item in value]
        case dict():
            return {_substituted(key): _substituted(item) for key, item in value.items()}
    return value
