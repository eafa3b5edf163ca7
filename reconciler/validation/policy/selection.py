"""Picks the policies for one type of request, once for all the resources of that type.

Nearly every resource passes, so the policies that apply to them all alike are joined into one
expression. Only a resource for which that is not true is taken through them one by one.
"""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from reconciler.core.resource import FieldPath
from reconciler.validation.cel.engine import CelError
from reconciler.validation.cel.source import all_of
from reconciler.validation.policy.builtin import builtin_for
from reconciler.validation.policy.definition import Binding, Policy
from reconciler.validation.policy.environment import ENVIRONMENT
from reconciler.validation.policy.matching import NamespaceOf, Narrowed
from reconciler.validation.policy.parts import parts_read
from reconciler.validation.policy.request import Request, Target
from reconciler.validation.policy.rulebook import POLICY_KINDS, Rulebook
from reconciler.validation.policy.schema_policy import SchemaPolicy


class Bound(NamedTuple):
    """A policy under one of its bindings."""

    policy: Policy
    binding: Binding
    policy_match: Narrowed
    binding_match: Narrowed

    def version_for(self, request: Request, namespace_of: NamespaceOf) -> str | None:
        is_bound = self.binding_match.version_for(request, namespace_of)
        return is_bound and self.policy_match.version_for(request, namespace_of)

    def is_uniform(self, version: str) -> bool:
        matches_all = self.policy_match.takes_all(version) and self.binding_match.takes_all(version)
        return matches_all and not (self.binding.param_ref or self.policy.is_quota)


class Selection(NamedTuple):
    target: Target
    bound: list[Bound]
    all_pass: str | None
    unjoined: list[Bound]
    """Those that `all_pass` does not speak for."""
    words: frozenset[str]
    """Includes every variable that these policies use."""
    schemas: list[tuple[SchemaPolicy, Narrowed]]
    parts: tuple[FieldPath, ...] | None
    """All of a resource that decides whether it passes, if others can be alike in that."""
    passing: set[str]
    """The values of those parts that have passed."""


def select(target: Target, rulebook: Rulebook, with_builtin: bool) -> Selection | None:
    """As in Kubernetes, users' policies never judge policies, so none can block its own repair."""
    is_exempt = (target.group, target.kind) in POLICY_KINDS
    builtin = builtin_for(target.plural) if with_builtin else []
    bound = _bind(builtin + ([] if is_exempt else rulebook.policies), target)
    schemas = [
        (policy, match)
        for policy in rulebook.schema_policies
        if not is_exempt and (match := policy.match.narrowed(target))
    ]
    if not bound and not schemas:
        return None
    all_pass = _join(
        tuple(each.policy.verdict for each in bound if each.is_uniform(target.version))
    )
    unjoined = [each for each in bound if not (all_pass and each.is_uniform(target.version))]
    words = frozenset(word for each in bound for word in each.policy.words)
    parts = parts_read(all_pass) if all_pass and not unjoined else None
    return Selection(target, bound, all_pass, unjoined, words, schemas, parts, set())


def _bind(policies: Iterable[Policy], target: Target) -> list[Bound]:
    return [
        Bound(policy, binding, policy_match, binding_match)
        for policy in policies
        if (policy_match := policy.match.narrowed(target))
        for binding in policy.bindings
        if (binding_match := binding.match.narrowed(target))
    ]


@cache
def _join(verdicts: tuple[str, ...]) -> str | None:
    """Policies that compile alone may be too long or too deep together."""
    try:
        ENVIRONMENT.compile(all_of(verdicts), is_checked=True)
    except CelError:
        return None
    return all_of(verdicts)
