"""What a ValidatingAdmissionPolicy and its bindings say."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from reconciler.core.finding import Severity
from reconciler.core.resource import Body, FieldPath, Resource
from reconciler.validation.cel.source import all_of, grouped, with_variables
from reconciler.validation.policy.matching import Match

_NAMESPACE = re.compile(r"\b(object\.metadata|request)\.namespace\b")
_RESOURCE = re.compile(r"\b(object|oldObject|request)\b")


class Clause(NamedTuple):
    """A piece of CEL, and the field of the policy that holds it."""

    source: str
    path: FieldPath


class Validation(NamedTuple):
    expression: Clause
    message: str
    message_expression: Clause | None


class Binding(NamedTuple):
    resource: Resource | None = None
    """None stands in for the binding of a policy that has none."""
    match: Match = Match.parse({})
    param_ref: Body | None = None
    severity: Severity = "error"

    @classmethod
    def parse(cls, resource: Resource) -> "Binding":
        spec = resource.body["spec"]
        match = Match.parse(spec.get("matchResources", {}))
        return cls(resource, match, spec.get("paramRef"), severity_of(spec["validationActions"]))


@dataclass(frozen=True, eq=False)
class Policy:
    resource: Resource
    bindings: tuple[Binding, ...] = (Binding(),)
    is_builtin: bool = False

    @property
    def rule(self) -> str:
        return f"policy/{self.resource.key.name}"

    @cached_property
    def match(self) -> Match:
        return Match.parse(self._spec["matchConstraints"])

    @property
    def param_kind(self) -> Body | None:
        return self._spec.get("paramKind")

    @property
    def ignores_failures(self) -> bool:
        return self._spec.get("failurePolicy") == "Ignore"

    @cached_property
    def conditions(self) -> list[Clause]:
        return self._clauses("matchConditions")

    @cached_property
    def variables(self) -> dict[str, Clause]:
        names = (each["name"] for each in self._spec.get("variables", ()))
        return dict(zip(names, self._clauses("variables"), strict=True))

    @cached_property
    def validations(self) -> list[Validation]:
        bodies = self._spec.get("validations", ())
        return list(map(_validation, bodies, self._clauses("validations")))

    @cached_property
    def messages(self) -> list[Clause]:
        return self._clauses("validations", "messageExpression")

    @cached_property
    def annotations(self) -> list[Clause]:
        return self._clauses("auditAnnotations", "valueExpression")

    @property
    def clauses(self) -> list[Clause]:
        """Every piece of CEL in the policy, as it was written."""
        checks = [each.expression for each in self.validations]
        variables = self.variables.values()
        return [*self.conditions, *variables, *checks, *self.messages, *self.annotations]

    @cached_property
    def verdict(self) -> str:
        """The whole policy as one expression, true exactly when it has nothing to report."""
        checks = self.standalone(all_of(each.expression.source for each in self.validations))
        conditions = all_of(each.source for each in self.conditions)
        return f"{grouped(conditions)} ? {grouped(checks)} : true"

    @cached_property
    def words(self) -> frozenset[str]:
        """Includes every variable and function that the policy uses."""
        return frozenset(re.findall(r"\w+", " ".join(each.source for each in self.clauses)))

    @cached_property
    def is_quota(self) -> bool:
        """Say whether the policy surveys the repository, and reads only a resource's namespace."""
        rest = _NAMESPACE.sub("", " ".join(each.source for each in self.clauses))
        return bool(self.words & {"count", "resources"}) and not _RESOURCE.search(rest)

    def standalone(self, source: str) -> str:
        """Return an expression together with the variables that it needs."""
        variables = tuple((name, clause.source) for name, clause in self.variables.items())
        return with_variables(source, variables)

    @property
    def _spec(self) -> Body:
        spec: Body = self.resource.body["spec"]
        return spec

    def _clauses(self, section: str, field: str = "expression") -> list[Clause]:
        return [
            Clause(entry[field], ("spec", section, index, field))
            for index, entry in enumerate(self._spec.get(section, ()))
            if entry.get(field)
        ]


def severity_of(actions: list[str]) -> Severity:
    return "error" if "Deny" in actions else "warning"


def _validation(body: Body, expression: Clause) -> Validation:
    source = body.get("messageExpression")
    path = (*expression.path[:-1], "messageExpression")
    return Validation(expression, body.get("message", ""), Clause(source, path) if source else None)
