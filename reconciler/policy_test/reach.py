"""Works out which kinds and resources a policy matches."""

from collections.abc import Iterable, Iterator
from typing import get_args

from reconciler.core.finding import Finding
from reconciler.core.resource import Body, Resource
from reconciler.core.suggest import closest
from reconciler.validation.catalog import Catalog
from reconciler.validation.policy import Policies
from reconciler.validation.policy.definition import Policy
from reconciler.validation.policy.matching import Match
from reconciler.validation.policy.request import Operation, Request, Target
from reconciler.validation.policy.schema_policy import SchemaPolicy
from reconciler.validation.schema.translate import Node

_OPERATIONS = get_args(Operation)
_RULES = ("spec", "matchConstraints", "resourceRules")


def schemas_in_reach(policy: Policy, catalog: Catalog) -> list[Node | None]:
    """None stands for the kinds that the policy may match and we have no schema for."""
    schemas: list[Node | None] = []
    for kind in catalog:
        for name, version in kind.versions.items():
            type_ = (kind.group, name, kind.name, kind.plural, kind.namespaced)
            if any(policy.match.narrowed(Target(*type_, each)) for each in _OPERATIONS):
                schemas.append(version.schema.root)
    return schemas + [None] * any(
        _names_foreign_kinds(rule, catalog) for rule in policy.match.rules
    )


def unmatched(
    policy: Policy | SchemaPolicy,
    resources: Iterable[Resource],
    policies: Policies,
    catalog: Catalog,
) -> list[Finding]:
    """Report misspelt plurals; failing that, a policy that matches none of the resources."""
    if misspelt := list(_misspelt_plurals(policy, catalog)):
        return misspelt
    bindings = (
        [each.match for each in policy.bindings] if isinstance(policy, Policy) else [policy.match]
    )
    for resource in resources:
        for operation in _OPERATIONS:
            request = Request(resource, resource, policies.target(resource, operation))
            if _matches(policy.match, request, policies) and any(
                _matches(binding, request, policies) for binding in bindings
            ):
                return []
    message = f"{policy.resource.key.name} matches no resource and no test case"
    hint = "Check its groups, plurals and selectors, and those of its bindings; or add a case."
    return [Finding.on(policy.resource, "policy/matches-nothing", _RULES, message, hint)]


def _matches(match: Match, request: Request, policies: Policies) -> bool:
    narrowed = match.narrowed(request.target)
    return bool(narrowed and narrowed.version_for(request, policies.namespace_of))


def _known_plurals(rule: Body, catalog: Catalog) -> dict[str, str]:
    """Return the plural of each kind in the rule's groups, by itself and by the kind's name."""
    kinds = [kind for kind in catalog if {"*", kind.group} & {*rule["apiGroups"]}]
    return {word: kind.plural for kind in kinds for word in (kind.plural, kind.name)}


def _names_foreign_kinds(rule: Body, catalog: Catalog) -> bool:
    plurals = set(_known_plurals(rule, catalog).values())
    groups = {kind.group for kind in catalog} - {""}  # we know only a few kinds of the core group
    has_closed_groups = groups.issuperset(rule["apiGroups"])
    return any(
        not has_closed_groups if name.startswith("*") else name.partition("/")[0] not in plurals
        for name in rule["resources"]
    )


def _misspelt_plurals(policy: Policy | SchemaPolicy, catalog: Catalog) -> Iterator[Finding]:
    for number, rule in enumerate(policy.match.rules):
        known = _known_plurals(rule, catalog)
        for index, name in enumerate(rule["resources"]):
            if (
                name not in known.values()
                and "/" not in name
                and (near := closest(name, known, 0.9))
            ):
                path = (*_RULES, number, "resources", index)
                message, hint = (
                    f"{name} is not the plural of a kind",
                    f"Did you mean {known[near]}?",
                )
                yield Finding.on(policy.resource, "policy/matches-nothing", path, message, hint)
