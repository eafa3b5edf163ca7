"""What a ValidatingAdmissionPolicy says, and which requests it is about."""

from typing import Literal, NamedTuple

from reconciler.core.resource import Body
from reconciler.validation.cel.source import all_of, grouped, with_variables

Operation = Literal["CREATE", "UPDATE"]


class Target(NamedTuple):
    """The part of a request that decides which policies apply."""

    group: str
    version: str
    plural: str
    is_namespaced: bool
    operation: Operation


class Validation(NamedTuple):
    expression: str
    message: str
    message_expression: str


class Policy(NamedTuple):
    name: str
    resource_rules: tuple[Body, ...]
    conditions: tuple[str, ...]
    variables: tuple[tuple[str, str], ...]
    """Each name with its expression."""
    validations: tuple[Validation, ...]
    denies: bool

    @classmethod
    def parse(cls, body: Body, binding: Body | None = None) -> "Policy":
        spec = body["spec"]
        return cls(
            denies=binding is None or "Deny" in binding["spec"]["validationActions"],
            name=body["metadata"]["name"],
            resource_rules=tuple(spec["matchConstraints"]["resourceRules"]),
            conditions=tuple(each["expression"] for each in spec.get("matchConditions", ())),
            variables=tuple(
                (each["name"], each["expression"]) for each in spec.get("variables", ())
            ),
            validations=tuple(map(_validation, spec.get("validations", ()))),
        )

    def applies_to(self, target: Target) -> bool:
        return any(_matches(rule, target) for rule in self.resource_rules)

    @property
    def expressions(self) -> list[str]:
        """Every piece of CEL in the policy, as it was written."""
        checks = [each.expression for each in self.validations]
        messages = [each.message_expression for each in self.validations if each.message_expression]
        return [*self.conditions, *dict(self.variables).values(), *checks, *messages]

    @property
    def verdict(self) -> str:
        """The whole policy as one expression, true exactly when it has nothing to report."""
        checks = self.standalone(all_of(each.expression for each in self.validations))
        return f"{grouped(all_of(self.conditions))} ? {grouped(checks)} : true"

    def standalone(self, expression: str) -> str:
        return with_variables(expression, self.variables)


def _validation(body: Body) -> Validation:
    expression = body["expression"]
    message = body.get("message") or f"failed expression: {' '.join(expression.split())}"
    return Validation(expression, message, body.get("messageExpression", ""))


def _matches(rule: Body, target: Target) -> bool:
    wanted = {
        "apiGroups": {"*", target.group},
        "apiVersions": {"*", target.version},
        "resources": {"*", "*/*", target.plural},
        "operations": {"*", target.operation},
    }
    in_scope = rule.get("scope", "*") in ("*", "Namespaced" if target.is_namespaced else "Cluster")
    return in_scope and all(names.intersection(rule[field]) for field, names in wanted.items())
