"""Finds the first expression of a policy that does not compile."""

from collections.abc import Iterator
from typing import NamedTuple

from reconciler.core.finding import Finding
from reconciler.core.resource import FieldPath
from reconciler.validation.cel.engine import CelError
from reconciler.validation.cel.source import grouped, with_variables
from reconciler.validation.policy.definition import Clause, Policy
from reconciler.validation.policy.environment import ENVIRONMENT

_HINTS = {
    "'authorizer": "There is no authorizer outside a cluster. Remove the check that needs it.",
    "'variables.": "Define the variable above its first use. Match conditions can use none.",
    "'variables'": "Match conditions can use no variables. Elsewhere, write variables.NAME.",
}


class _Result(NamedTuple):
    """A type that an expression must have, and a use that compiles with that type alone."""

    name: str
    use: str


_ANY = _Result("a value", "")
_BOOLEAN = _Result("true or false", " && true")
_STRING = _Result("a string", " + ''")


def compile_error(policy: Policy) -> Finding | None:
    """Later errors are left out, since a broken variable breaks whatever uses it."""
    for clause, source, result in _pieces(policy):
        if reason := _problem(clause.source, source, result):
            return _finding(policy, clause.path, reason)
    return None


def _pieces(policy: Policy) -> Iterator[tuple[Clause, str, _Result]]:
    for clause in policy.conditions:
        yield clause, clause.source, _BOOLEAN
    earlier: tuple[tuple[str, str], ...] = ()
    for name, clause in policy.variables.items():
        yield clause, with_variables(clause.source, earlier), _ANY
        earlier += ((name, clause.source),)
    checks = [each.expression for each in policy.validations]
    sections = (checks, _BOOLEAN), (policy.messages, _STRING), (policy.annotations, _ANY)
    for clauses, result in sections:
        for clause in clauses:
            yield clause, policy.standalone(clause.source), result


def _problem(written: str, source: str, result: _Result) -> str:
    try:
        ENVIRONMENT.check_syntax(written)
        ENVIRONMENT.compile(source)
    except CelError as error:
        return str(error).replace("'variables_", "'variables.").replace(" (in container '')", "")
    try:
        ENVIRONMENT.compile(grouped(source) + result.use)
    except CelError as error:
        return str(error) if "nests" in str(error) else f"the result must be {result.name}"
    return ""


def _finding(policy: Policy, path: FieldPath, reason: str) -> Finding:
    hints = (hint for word, hint in _HINTS.items() if f"reference to {word}" in reason)
    hint = next(hints, "Mend the expression: until then the policy can judge nothing.")
    message = f"the policy does not compile: {reason}"
    return Finding.on(policy.resource, policy.rule, path, message, hint)
