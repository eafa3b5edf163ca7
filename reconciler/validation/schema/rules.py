"""Walks a resource beside its old self, running x-kubernetes-validations where there are any."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

from reconciler.core.finding import Finding
from reconciler.core.resource import Body, FieldPath, Resource
from reconciler.validation.cel.engine import Activation, CelError
from reconciler.validation.schema import rule_source, rule_values
from reconciler.validation.schema.keywords import item_identity
from reconciler.validation.schema.rule import ENVIRONMENT, Rule
from reconciler.validation.schema.translate import EMBEDDED, RULES, Node, list_keys
from reconciler.validation.schema.violation import Violation

_Wanted = Callable[[Rule], bool]


class Rules:
    """Each occasion has its own tree, which holds only the rules that could fail then."""

    def __init__(self, root: Node) -> None:
        self._root = root | {EMBEDDED: True}

    def check(self, resource: Resource, old: Body | None) -> list[Finding]:
        if old is None:
            branch = self._on_creation
        else:
            branch = self._when_unchanged if old is resource.body else self._on_update
        findings: list[Finding] = []
        if branch:
            branch.visit(resource, (), resource.body, old, findings)
        return findings

    @cached_property
    def _on_creation(self) -> "_Branch | None":
        return _branch(self._root, lambda rule: not rule.needs_old)

    @cached_property
    def _when_unchanged(self) -> "_Branch | None":
        return _branch(self._root, lambda rule: not rule.is_immutability)

    @cached_property
    def _on_update(self) -> "_Branch | None":
        return _branch(self._root, lambda _: True)


def _branch(node: object, wanted: _Wanted) -> "_Branch | None":
    if not isinstance(node, dict):
        return None
    branch = _Branch(node, wanted)
    return branch if branch.rules or branch.fields or branch.elements else None


class _Branch:
    """A part of a schema with rules at or below it."""

    def __init__(self, node: Node, wanted: _Wanted) -> None:
        self.node = node
        self.rules = list(filter(wanted, (Rule(entry, node) for entry in node.get(RULES, ()))))
        fields = node.get("properties", {})
        self.fields = {name: found for name in fields if (found := _branch(fields[name], wanted))}
        self.elements = _branch(node.get("items", node.get("additionalProperties")), wanted)

    def visit(
        self, resource: Resource, path: FieldPath, value: Any, old: Any, findings: list[Finding]
    ) -> None:
        if value is None:
            return
        if self.rules:
            self._run(resource, path, value, old, findings)
        if self.fields and isinstance(value, dict):
            former = old if isinstance(old, dict) else {}
            for name, field in self.fields.items():
                if name in value:
                    field.visit(resource, (*path, name), value[name], former.get(name), findings)
        elif self.elements:
            for step, element, was in self._correlated(value, old):
                self.elements.visit(resource, (*path, step), element, was, findings)

    def _correlated(self, value: Any, old: Any) -> Iterator[tuple[str | int, Any, Any]]:
        """Pair elements with their old selves. Those of a list without keys have none."""
        if isinstance(value, dict):
            former = old if isinstance(old, dict) else {}
            yield from ((key, element, former.get(key)) for key, element in value.items())
        elif isinstance(value, list):
            keys = list_keys(self.node) if isinstance(old, list) else None
            former = {item_identity(keys, item): item for item in old} if keys else {}
            for index, item in enumerate(value):
                yield index, item, former.get(item_identity(keys, item)) if keys else None

    def _run(
        self, resource: Resource, path: FieldPath, value: Any, old: Any, findings: list[Finding]
    ) -> None:
        activation = None
        for rule in self.rules:
            if rule.needs_old and (old is None or (rule.is_immutability and value == old)):
                continue
            if activation is None:
                activation = self._activate(value, old)
            try:
                if not rule.expression.holds(activation):
                    findings.append(rule.refusal(self._at(resource, path, value), old, activation))
            except CelError as error:
                findings.append(rule.failure(self._at(resource, path, value), error))

    def _at(self, resource: Resource, path: FieldPath, value: Any) -> Violation:
        return Violation(resource, path, value, self._visible, RULES, at_key=False)

    def _activate(self, value: Any, old: Any) -> Activation:
        variables = {"self": self._convert(value)}
        if not self._reads_old:
            return ENVIRONMENT.activate(variables)
        if old is None:
            return ENVIRONMENT.activate(variables | {"oldSelves": []})
        former = self._convert(rule_values.in_order_of(value, old, self.node))
        return ENVIRONMENT.activate(variables | {"oldSelf": former, "oldSelves": [former]})

    @cached_property
    def _chains(self) -> list[list[str]]:
        sources = (source for rule in self.rules for source in (rule.source, rule.message_source))
        return [chain for source in sources for chain in rule_source.chains(source)]

    @cached_property
    def _reads_old(self) -> bool:
        return any(chain[0] == "oldSelf" for chain in self._chains)

    @cached_property
    def _visible(self) -> Node:
        return _narrowed(self.node, [chain[1:] for chain in self._chains])

    @cached_property
    def _convert(self) -> rule_values.Converter:
        return rule_values.converter(self._visible)


def _narrowed(node: Node, chains: list[list[str]]) -> Node:
    """Leave out the fields that no rule reads, so that they are never copied to the engine."""
    declared = rule_values.declared_fields(node)
    if not declared or not all(chains):
        return node
    fields = {}
    for name, field in declared.items():
        if rests := [rest for first, *rest in chains if first in rule_values.spellings(name)]:
            fields[name] = _narrowed(field, rests)
    return {"type": "object", "properties": fields}
