"""Decides which requests a policy or a binding is about.

There are two steps, so that most of the work is done once for a kind: `Match.narrowed` keeps the
rules that fit a target, and `Narrowed.version_for` looks at a resource's name and labels.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from reconciler.core.resource import Body
from reconciler.core.selector import Selector
from reconciler.validation.policy.request import NAMESPACE, Request, Target, labels_of

NamespaceOf = Callable[[Request], Body | None]

_ANYTHING = {field: ["*"] for field in ("apiGroups", "apiVersions", "resources", "operations")}


class Match(NamedTuple):
    """A policy's `matchConstraints`, or a binding's `matchResources`."""

    rules: tuple[Body, ...]
    exclusions: tuple[Body, ...]
    namespaces: Selector
    objects: Selector
    is_exact: bool

    @classmethod
    def parse(cls, body: Body) -> "Match":
        return cls(
            tuple(body.get("resourceRules") or [_ANYTHING]),
            tuple(body.get("excludeResourceRules", ())),
            Selector.of(body.get("namespaceSelector", {})),
            Selector.of(body.get("objectSelector", {})),
            body.get("matchPolicy") == "Exact",
        )

    def narrowed(self, target: Target) -> "Narrowed | None":
        """Return what is left to ask of each resource, or None if no resource could match."""
        rules, exclusions = (self._fitting(each, target) for each in (self.rules, self.exclusions))
        if not rules or any(not names for names, _ in exclusions):
            return None
        excluded = frozenset(name for names, _ in exclusions for name in names)
        return Narrowed(rules, excluded, self.namespaces, self.objects)

    def _fitting(self, rules: Iterable[Body], target: Target) -> list[tuple[frozenset[str], str]]:
        versions = [target.version, *(() if self.is_exact else target.served)]
        return [
            (frozenset(rule.get("resourceNames", ())), version)
            for version in versions
            for rule in rules
            if _fits(rule, target, version)
        ]


class Narrowed(NamedTuple):
    rules: list[tuple[frozenset[str], str]]
    """The names that each rule is limited to, if any, and the version that it asks for."""
    excluded_names: frozenset[str]
    namespaces: Selector
    objects: Selector

    def takes_all(self, version: str) -> bool:
        """Say whether every resource matches, and in the version that it was written in."""
        selects = self.namespaces.requirements or self.objects.requirements
        return self.rules[0] == (frozenset(), version) and not (selects or self.excluded_names)

    def version_for(self, request: Request, namespace_of: NamespaceOf) -> str | None:
        """Return the version in which the resource matches, or None if it does not."""
        name = request.resource.key.name
        if name in self.excluded_names or not self._selects(request, namespace_of):
            return None
        return next((version for names, version in self.rules if not names or name in names), None)

    def _selects(self, request: Request, namespace_of: NamespaceOf) -> bool:
        if self.objects.requirements:
            bodies = request.objects(request.target.version).values()
            if not any(self.objects.matches(labels_of(body)) for body in bodies if body):
                return False
        if not self.namespaces.requirements:
            return True
        if request.resource.key[:2] == NAMESPACE:
            new, old = request.objects(request.target.version).values()
            namespace = new or old
        else:
            namespace = namespace_of(request)
        return namespace is None or self.namespaces.matches(labels_of(namespace))


def _fits(rule: Body, target: Target, version: str) -> bool:
    wanted = {
        "apiGroups": {"*", target.group},
        "apiVersions": {"*", version},
        "resources": {"*", "*/*", target.plural, f"{target.plural}/*"},
        "operations": {"*", target.operation},
    }
    in_scope = rule.get("scope", "*") in ("*", "Namespaced" if target.is_namespaced else "Cluster")
    return in_scope and all(names.intersection(rule[field]) for field, names in wanted.items())
