"""Applies a set of policies.

Nearly every resource passes, so the policies that apply to a kind are joined into one expression.
Only a resource for which that is not true is taken through them rule by rule.
"""

from collections.abc import Iterable
from typing import NamedTuple

from reconciler.core.bundled import POLICIES
from reconciler.core.finding import Finding
from reconciler.core.resource import Resource
from reconciler.manifests.parse import parse
from reconciler.validation.catalog import Catalog
from reconciler.validation.cel.engine import CelError, Environment, Expression
from reconciler.validation.cel.source import all_of
from reconciler.validation.policy.definition import Operation, Policy, Target
from reconciler.validation.policy.request import VARIABLES, Request

CASES_SUFFIX = ".test.yaml"


class _Selection(NamedTuple):
    target: Target
    policies: list[Policy]
    all_pass: Expression
    reads_request: bool


class Policies:
    def __init__(self, policies: Iterable[Policy], catalog: Catalog) -> None:
        self._policies = list(policies)
        self._catalog = catalog
        self._environment = Environment(VARIABLES)
        self._selections: dict[tuple[str, str, str, Operation], _Selection | None] = {}

    @classmethod
    def builtin(cls, catalog: Catalog) -> "Policies":
        files = (file for file in POLICIES.glob("*/*.yaml") if not file.name.endswith(CASES_SUFFIX))
        policies = (
            Policy.parse(*(each.body for each in parse(file.name, file.read_bytes()).documents))
            for file in sorted(files)
        )
        return cls(policies, catalog)

    def check(self, resource: Resource, old: Resource | None) -> list[Finding]:
        """Judge a resource that passed its schema: as an update of `old`, or else as new."""
        operation: Operation = "CREATE" if old is None else "UPDATE"
        key = resource.key.group, resource.version, resource.key.kind, operation
        try:
            selection = self._selections[key]
        except KeyError:
            selection = self._selections[key] = self._select(*key)
        if selection is None:
            return []
        request = Request(resource, old, selection.target)
        return [] if self._passes(selection, request) else self._inquire(selection, request)

    def _passes(self, selection: _Selection, request: Request) -> bool:
        values = request.values(with_details=selection.reads_request)
        try:
            return selection.all_pass.holds(self._environment.activate(values))
        except CelError:
            return False

    def _inquire(self, selection: _Selection, request: Request) -> list[Finding]:
        from reconciler.validation.policy.inquiry import Inquiry

        inquiries = (Inquiry(self._environment, policy, request) for policy in selection.policies)
        return [finding for inquiry in inquiries for finding in inquiry.findings()]

    def _select(
        self, group: str, version: str, kind: str, operation: Operation
    ) -> _Selection | None:
        plural = self._catalog.plural(group, kind)
        target = Target(group, version, plural, self._catalog.is_namespaced(group, kind), operation)
        policies = [policy for policy in self._policies if policy.applies_to(target)]
        if not policies:
            return None
        pieces = [expression for policy in policies for expression in policy.expressions]
        try:
            self._environment.check_syntax(*pieces)
            all_pass = self._environment.compile(all_of(policy.verdict for policy in policies))
        except CelError:
            all_pass = self._environment.compile("false")  # The inquiry names the broken policy.
        return _Selection(target, policies, all_pass, any("request" in each for each in pieces))
