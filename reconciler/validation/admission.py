"""Judges each resource by itself, as an API server would: its schema, then the policies."""

from collections.abc import Callable, Mapping
from functools import partial

from reconciler.core.finding import Finding, errors
from reconciler.core.parallel import parallel_map, processes_for
from reconciler.core.resource import Key, Resource
from reconciler.validation.catalog import Catalog
from reconciler.validation.policy import Policies
from reconciler.validation.policy.rulebook import POLICY_KINDS

Resources = Mapping[Key, Resource]
_Admit = Callable[[Resource], list[Finding]]

_RESOURCES_PER_PROCESS = 1500


class Verdicts:
    """Remembers the resources that had no finding, for as long as the rules stay the same."""

    def __init__(self) -> None:
        self._rules: list[object] = []
        self._passed: dict[Key, Resource] = {}

    def admit(
        self, admit: _Admit, resources: Resources, old: Resources, policies: Policies
    ) -> list[Finding]:
        rules, survey = policies.basis(resources), policies.survey
        are_same = list(map(id, rules)) == list(map(id, self._rules))
        earlier, passed, findings = self._passed if are_same else {}, {}, []
        for key, resource in resources.items():
            former, asked = old.get(key), survey.questions
            if former is resource and earlier.get(key) is resource:
                passed[key] = resource
            elif found := admit(resource):
                findings += found
            elif survey.questions == asked and (former is None or former.body == resource.body):
                passed[key] = resource  # what is fine as new is fine for as long as it stays
        self._rules, self._passed = rules, passed
        return findings


def admit_all(
    resources: Resources, old: Resources, catalog: Catalog, verdicts: Verdicts | None = None
) -> list[Finding]:
    """Judge a revision by the built-in policies and its own. `old` has renames applied."""
    policies = Policies(resources, resources, old, catalog)

    admit = partial(_admit, catalog=catalog, policies=policies)

    def admit_change(resource: Resource) -> list[Finding]:
        former = old.get(resource.key)
        if former is None or former.body != resource.body:
            return admit(resource, _if_admitted(former, catalog))
        # An unchanged resource is neither created nor updated: it is at fault if both would fail.
        findings = admit(resource, former)
        afresh = {finding.identity for finding in admit(resource, None)} if findings else ()
        return [finding for finding in findings if finding.identity in afresh]

    if verdicts:
        findings = verdicts.admit(admit_change, resources, old, policies)
    else:
        findings = _for_each(admit_change, list(resources.values()))
    quotas = {policy.rule for policy in policies.rulebook.policies if policy.is_quota}
    findings = _blaming_newcomers(findings, quotas, old)
    return [*policies.rulebook.defects, *findings, *_removals(policies, resources, old)]


def admit_by(
    rules: Resources, resources: Resources, old: Resources, catalog: Catalog
) -> list[Finding]:
    """Judge what was added, changed or removed by the policies of another revision, `rules`.

    Parameters and namespaces that `rules` lacks come from `resources`. A policy that does not
    compile is passed over, and no parameter is judged by its former self, so both can be repaired.
    """
    added = {key: new for key, new in resources.items() if key[:2] not in POLICY_KINDS}
    rules = {**added, **rules}
    policies = Policies(rules, resources, old, catalog)
    param_kinds = {
        each.param_kind["kind"] for each in policies.rulebook.policies if each.param_kind
    }

    def admit(resource: Resource) -> list[Finding]:
        former = _if_admitted(old.get(resource.key), catalog)
        findings = _admit(resource, former, catalog, policies)
        if findings and resource.key.kind in param_kinds:
            as_itself = Policies({**rules, resource.key: resource}, resources, old, catalog)
            return _admit(resource, former, catalog, as_itself)
        return findings

    changed = [new for key, new in resources.items() if key not in old or old[key].body != new.body]
    return _for_each(admit, changed) + _removals(policies, resources, old)


def _admit(
    resource: Resource, former: Resource | None, catalog: Catalog, policies: Policies
) -> list[Finding]:
    findings = catalog.check(resource, former)
    return findings if errors(findings) else findings + policies.check(resource, former)


def _blaming_newcomers(findings: list[Finding], quotas: set[str], old: Resources) -> list[Finding]:
    """A quota fails for a whole namespace. If something was added there, that is the culprit."""

    def is_new(finding: Finding) -> bool:
        return finding.resource not in old

    def quota_of(finding: Finding) -> tuple[str, str] | None:
        key = finding.resource
        return (finding.rule, key.namespace) if key and finding.rule in quotas else None

    overfilled = {quota_of(finding) for finding in findings if is_new(finding)} - {None}
    return [each for each in findings if is_new(each) or quota_of(each) not in overfilled]


def _if_admitted(former: Resource | None, catalog: Catalog) -> Resource | None:
    """An old object that breaks its schema was never admitted, so its repair is a creation."""
    return None if former is None or errors(catalog.check(former)) else former


def _removals(policies: Policies, resources: Resources, old: Resources) -> list[Finding]:
    removed = [former for key, former in old.items() if key not in resources]
    return _for_each(policies.check_removal, removed)


def _for_each(admit: _Admit, resources: list[Resource]) -> list[Finding]:
    verdicts = parallel_map(admit, resources, processes_for(len(resources), _RESOURCES_PER_PROCESS))
    return [finding for findings in verdicts for finding in findings]
