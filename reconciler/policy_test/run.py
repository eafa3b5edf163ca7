"""One run of `policy test`."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

from reconciler.core.finding import Finding
from reconciler.core.resource import Origin
from reconciler.manifests.parse import parse_values
from reconciler.manifests.reader import Reader
from reconciler.manifests.sources import Source
from reconciler.policy_test.cases import Case, read_cases
from reconciler.policy_test.reach import unmatched
from reconciler.policy_test.spelling import misspelt_fields
from reconciler.reports.report import Report
from reconciler.reports.words import count
from reconciler.revision import Revision
from reconciler.validation.bare import read_bare
from reconciler.validation.policy import Policies
from reconciler.validation.policy.definition import Policy
from reconciler.validation.policy.rulebook import POLICY_KINDS
from reconciler.validation.policy.schema_policy import SchemaPolicy

_SUFFIX = re.compile(r"(\.test)?\.(?:ya?ml|json)$", re.IGNORECASE)
_MISNAMED = re.compile(r"[-_.](?:tests?|cases)\.(?:ya?ml|json)$", re.IGNORECASE)


def run_policy_tests(source: Source, named: Collection[str]) -> Report:
    """Test the policies in the named files, and those whose cases are in them."""
    stems = {_stem(file) for file in named}
    revision = Revision.load(source, Reader())
    resources, catalog = revision.resources, revision.catalog
    policies = Policies(resources, resources, {}, catalog, with_builtin=False)
    declared = [resource for key, resource in resources.items() if key[:2] in POLICY_KINDS]
    faults = [*revision.findings, *policies.rulebook.defects]
    faults += [finding for resource in declared for finding in catalog.check(resource)]
    findings = [finding for finding in faults if _stem(finding.origin.file) in stems]

    tested: list[Policy | SchemaPolicy] = [
        *policies.rulebook.policies,
        *policies.rulebook.schema_policies,
    ]
    tested = [policy for policy in tested if _stem(policy.resource.origin.file) in stems]
    policy_stems = {_stem(resource.origin.file) for resource in declared}
    suites = _suites(source, stems, policy_stems)
    findings += _misnamed(revision.files, stems & policy_stems)
    cases: list[Case] = []
    for file, data in suites.items():
        suite, unread = read_bare(file, data, "PolicyTest")
        found, unsound = read_cases(suite, catalog) if suite else ([], [])
        cases += found
        findings += unread + unsound

    failures = [failure for case in cases for failure in _run(case, tested, revision)]
    samples = [resource for case in cases for resource in (case.new, case.old) if resource]
    context = {key: each for case in cases for key, each in case.around.items()} | resources
    with_cases = Policies(context, context, {}, catalog, with_builtin=False)
    for policy in tested:
        if isinstance(policy, SchemaPolicy) or policy.bindings:  # none: they all have errors
            findings += unmatched(policy, [*samples, *resources.values()], with_cases, catalog)
        findings += misspelt_fields(policy, catalog) if isinstance(policy, Policy) else ()

    located = replace(revision, files={**revision.files, **suites}).located({*findings, *failures})
    tally = f"{count(len(cases) - len(failures), 'case')} passed and {len(failures)} failed"
    return Report(located, revision.summary(), notes=[f"Policies tested: {len(tested)}; {tally}."])


def _stem(file: str) -> str:
    return _SUFFIX.sub("", file)


def _suites(source: Source, stems: set[str], policy_stems: set[str]) -> dict[str, bytes]:
    """Other tools have files such as `values.test.yaml` too."""
    files = sorted(file for file in source.paths if _is_suite(file) and _stem(file) in stems)
    return {
        file: data
        for file, data in zip(files, source.read(files), strict=True)
        if _stem(file) in policy_stems or _has_cases(file, data)
    }


def _is_suite(file: str) -> bool:
    suffix = _SUFFIX.search(file)
    return bool(suffix and suffix[1])


def _has_cases(file: str, data: bytes) -> bool:
    values, _ = parse_values(file, data)
    return any(isinstance(value, dict) and "cases" in value for value in values)


def _misnamed(files: Mapping[str, bytes], policy_stems: set[str]) -> Iterator[Finding]:
    """Cases in a file such as `NAME_test.yaml` would never run, and so never fail."""
    for file, data in files.items():
        stem = _MISNAMED.sub("", file)
        if stem in policy_stems and not _is_suite(file) and _has_cases(file, data):
            hint = f"Rename the file to {stem}.test.yaml."
            message = "these cases are not run"
            yield Finding("policy/test-failed", message, Origin(file), path=("cases",), hint=hint)


def _run(case: Case, tested: list[Policy | SchemaPolicy], revision: Revision) -> Iterator[Finding]:
    file = case.suite.origin.file
    rules = {policy.rule for policy in tested if _stem(policy.resource.origin.file) == _stem(file)}
    if not rules:
        message = f"{case.spec['name']}: there is no working policy in {_stem(file)}.yaml"
        yield Finding("policy/test-failed", message, Origin(file), path=(*case.path, "name"))
        return
    rulebook = revision.resources | case.around
    findings = case.findings(lambda seen: Policies(rulebook, seen, {}, revision.catalog, False))
    if failure := case.failure([finding for finding in findings if finding.rule in rules]):
        yield failure
