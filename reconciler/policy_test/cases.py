"""Runs the cases of a `NAME.test.yaml`."""

from collections.abc import Callable, Collection, Iterator, Mapping
from typing import NamedTuple

from reconciler.core.finding import Finding, errors
from reconciler.core.resource import Body, Document, FieldPath, Key, Resource, format_path
from reconciler.validation.catalog import Catalog
from reconciler.validation.policy import Policies

_VERBS = {"allow": "allows it", "warn": "warns", "deny": "denies it"}


class Case(NamedTuple):
    suite: Resource
    path: FieldPath
    new: Resource | None
    old: Resource | None
    around: dict[Key, Resource]

    @property
    def spec(self) -> Body:
        spec: Body = self.suite.body["cases"][self.path[1]]
        return spec

    def findings(self, policies_for: Callable[[Mapping[Key, Resource]], Policies]) -> list[Finding]:
        """`policies_for` is given the resources that `lookup` is to see."""
        if self.new:
            return policies_for(self.around | {self.new.key: self.new}).check(self.new, self.old)
        return policies_for(self.around).check_removal(self.old) if self.old else []

    def failure(self, findings: Collection[Finding]) -> Finding | None:
        """Compare what the policies said with what the case expects."""
        for field, complaint in self._surprises(findings):
            message = f"{self.spec['name']}: {complaint}"
            said = " ".join(f"It says: {finding.message}." for finding in findings)
            return Finding.on(self.suite, "policy/test-failed", (*self.path, field), message, said)
        return None

    def _surprises(self, findings: Collection[Finding]) -> Iterator[tuple[str, str]]:
        spec = self.spec
        if any("could not be evaluated" in finding.message for finding in findings):
            yield "name", "the policy could not be evaluated"
        verdict = "deny" if errors(findings) else "warn" if findings else "allow"
        if verdict != spec["expect"]:
            yield "expect", f"expected {spec['expect']}, but the policy {_VERBS[verdict]}"
        fields = [format_path(finding.path) for finding in findings]
        if fields != spec.get("fields", fields):
            yield "fields", f"the findings point at {', '.join(fields) or 'nothing'}"
        texts = [f"{finding.message}. {finding.hint}" for finding in findings]
        if "says" in spec and not (texts and all(spec["says"] in text for text in texts)):
            yield "says", f"the policy does not say {spec['says']!r}"


def read_cases(suite: Resource, catalog: Catalog) -> tuple[list[Case], list[Finding]]:
    """A case whose resources break their schema is left out: no policy would ever see them."""
    cases, findings = [], []

    def resource(body: Body, path: FieldPath) -> Resource | None:
        found, faults = catalog.identify(Document(body, suite.origin._replace(path=path)))
        findings.extend(faults + (catalog.check(found) if found else []))
        if not (found or faults):
            findings.append(Finding.on(suite, "schema/required", path, "metadata.name is required"))
        return found

    base = suite.body.get("base", {})
    for index, spec in enumerate(suite.body["cases"]):
        path, known = ("cases", index), len(findings)
        new, old = (
            resource(base | spec[field], (*path, field)) if field in spec else None
            for field in ("object", "oldObject")
        )
        others = enumerate(spec.get("resources", ()))
        around = [resource(body, (*path, "resources", number)) for number, body in others]
        if not spec.keys() & {"object", "oldObject"}:
            message = "a case needs an object, an oldObject or both"
            findings.append(Finding.on(suite, "schema/required", path, message))
        if len(findings) == known:
            cases.append(Case(suite, path, new, old, {each.key: each for each in around if each}))
    return cases, findings
