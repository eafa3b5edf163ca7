"""Compiles and evaluates CEL. Only this module and `declarations` import cel-expr-python.

A source is checked as it was written, against the types that Kubernetes declares. What runs is
its rewritten form, unchecked, since the engine can check more types than it can hold.
"""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TypeAlias

from cel_expr_python import cel  # type: ignore[import-untyped]

from reconciler.validation.cel.declarations import checker, readable, runner
from reconciler.validation.cel.libraries import functions_of, libraries_named
from reconciler.validation.cel.library import Function
from reconciler.validation.cel.literals import mixed_types
from reconciler.validation.cel.rewrite import rewritten, with_known_macros
from reconciler.validation.cel.source import STRING_OR_COMMENT

Activation: TypeAlias = cel.Activation
"""The values of an environment's variables, converted once for any number of expressions."""

_STATUS_CODE = re.compile(r"^[A-Z_]+: | \[[A-Z_]+\]$")
_LIMITS = {
    "Iteration budget exceeded": (
        "the lists are too long for the 10,000 iterations that one expression may take"
    ),
    "recursion limit exceeded": "the expression nests more than 32 levels deep; split it",
    "larger than codepoint limit": "the expression is longer than 100,000 characters; split it",
}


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
        except (RuntimeError, UnicodeError) as error:
            raise CelError(_reason(str(error))) from None
        except MemoryError:
            raise CelError("the expression builds values that are too large for memory") from None
        if actual == expected:
            return result.value()
        if actual == cel.Type.ERROR:
            raise CelError(_reason(result.value()))
        raise CelError(f"the result is {actual.name().lower()}, not {expected.name().lower()}")


class _Engines:
    """Each is built when it is first needed."""

    def __init__(
        self, libraries: frozenset[str], variables: Sequence[str], own: Sequence[Function]
    ) -> None:
        self.libraries, self._variables = libraries, variables
        self._functions = [*functions_of(libraries), *own]

    @cached_property
    def checker(self) -> cel.Env:
        return checker(self._variables, self._functions)

    @cached_property
    def runner(self) -> cel.Env:
        return runner(self._variables, self._functions)


class Environment:
    """The variables that a family of expressions may use, and its functions beyond Kubernetes'."""

    def __init__(self, variables: Sequence[str], functions: Sequence[Function] = ()) -> None:
        self._variables = variables
        self._functions = functions
        self._engines = _Engines(frozenset(), variables, functions)
        """Replaced when a source names another library. Activations suit any of them."""
        self._parsed: set[str] = set()
        self._compiled: dict[str, Expression] = {}

    def check_syntax(self, *sources: str) -> None:
        for source in sources:
            if source not in self._parsed:
                _compile(self._engines.runner, source, check_types=False)
                self._parsed.add(source)

    def compile(self, source: str, is_checked: bool = False) -> Expression:
        """A source `is_checked` if it only joins expressions whose types have been checked."""
        if known := self._compiled.get(source):
            return known
        libraries = libraries_named(source) | self._engines.libraries
        if libraries != self._engines.libraries:
            self._engines = _Engines(libraries, self._variables, self._functions)
        understood = with_known_macros(source)
        if not is_checked:
            _compile(self._engines.checker, understood, check_types=True)
            if types := mixed_types(source):
                raise CelError(
                    f"a list or map mixes {' and '.join(types)}; wrap each item in dyn()"
                )
        runnable = _compile(self._engines.runner, rewritten(understood), check_types=False)
        self._compiled[source] = Expression(runnable)
        return self._compiled[source]

    def activate(self, values: Mapping[str, object]) -> Activation:
        return self._engines.runner.Activation(readable(values))


def _compile(engine: cel.Env, source: str, check_types: bool) -> cel.Expression:
    try:
        return engine.compile(readable(source), disable_check=not check_types)
    except RuntimeError as error:
        if stray := re.search(r"[^\0-\x7f]", re.sub(STRING_OR_COMMENT, "", source, flags=re.S)):
            raise CelError(_stray_character(stray[0])) from None
        problems = re.findall(r"ERROR: <input>:-?\d+:-?\d+: (.*)", str(error))
        raise CelError(_reason("; ".join(problems) or str(error))) from None


def _stray_character(character: str) -> str:
    from unicodedata import name

    called = f"U+{ord(character):04X} {name(character, '').lower()}".strip()
    return f"{called} is allowed only inside a string; type plain quotes, spaces and operators"


def _reason(status: str) -> str:
    for sign, explanation in _LIMITS.items():
        if sign in status:
            return explanation
    status = status.replace("internalMatches", "matches")
    return _STATUS_CODE.sub("", status.partition("\n=== Source Location")[0])
