"""Judges each resource by itself, as an API server would: its schema, then the policies."""

from collections.abc import Mapping

from reconciler.core.finding import Finding, errors
from reconciler.core.parallel import parallel_map, processes_for
from reconciler.core.resource import Key, Resource
from reconciler.validation.catalog import Catalog
from reconciler.validation.policy import Policies

_RESOURCES_PER_PROCESS = 1500


def admit_all(
    resources: Mapping[Key, Resource],
    old: Mapping[Key, Resource],
    catalog: Catalog,
    policies: Policies,
) -> list[Finding]:
    def admit(resource: Resource, former: Resource | None) -> list[Finding]:
        findings = catalog.check(resource)
        return findings if errors(findings) else findings + policies.check(resource, former)

    def admit_change(resource: Resource) -> list[Finding]:
        former = old.get(resource.key)
        if former is None:
            return admit(resource, None)
        if former.body != resource.body:
            # An old object that breaks its schema was never admitted, so its repair is a creation.
            return admit(resource, None if errors(catalog.check(former)) else former)
        # An unchanged resource is neither created nor updated: it is at fault if both would fail.
        findings = admit(resource, former)
        afresh = {finding.identity for finding in admit(resource, None)} if findings else ()
        return [finding for finding in findings if finding.identity in afresh]

    processes = processes_for(len(resources), _RESOURCES_PER_PROCESS)
    verdicts = parallel_map(admit_change, list(resources.values()), processes)
    return [finding for findings in verdicts for finding in findings]
