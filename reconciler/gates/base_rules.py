"""Holds a change to the policies and settings of its base, so that it cannot lift its own gate."""

from reconciler.core.finding import Finding, errors
from reconciler.judge import Judgement
from reconciler.manifests.reader import Reader
from reconciler.revision import Revision
from reconciler.validation.admission import admit_by
from reconciler.validation.catalog import Catalog
from reconciler.validation.exceptions import without_excepted
from reconciler.validation.policy.rulebook import POLICY_KINDS
from reconciler.validation.teams import check_placement

_HINT = (
    "A change must also pass its base's policies, parameters and reconciler.yaml. "
    "If you changed those, land that first, on its own."
)


def refusals_by_base(
    base: Revision,
    in_force: Revision,
    head: Revision,
    judgement: Judgement,
    reader: Reader,
    now: int,
) -> list[Finding]:
    """Return the errors that the change's own judgement lacks, with their places.

    If the base was not accepted, the revision in force has its say too. Only what the change
    touches counts: what it leaves alone must not block a repair.
    """
    known = {*(finding.identity for finding in errors(judgement.findings)), *judgement.tolerated}
    refusals = []
    for rules in [base] if in_force is base else [base, in_force]:
        for view in _views(rules, head, reader):
            findings = [
                *view.findings,
                *admit_by(rules.resources, view.resources, judgement.old, _catalog(rules, view)),
                *check_placement(view.resources, rules.settings),
            ]
            findings = errors(without_excepted(findings, rules.settings.exceptions, now))
            news = [
                each
                for each in findings
                if each.identity not in known and _is_touched(each, base, view)
            ]
            known.update(finding.identity for finding in news)
            refusals += _located(news, rules, view)
    return refusals


def _views(rules: Revision, head: Revision, reader: Reader) -> list[Revision]:
    """Return the readings of the change that its own judgement does not speak for."""
    if rules.settings != head.settings:
        # A new exclusion hides files from `head`, and is a removal only there.
        return [head, Revision.load(head.source, reader, rules.settings)]
    return [head] if any(key[:2] in POLICY_KINDS for key in rules.resources) else []


def _catalog(rules: Revision, view: Revision) -> Catalog:
    """Policies match by plural, so a kind keeps the one that they were written for."""
    return Catalog(
        kind._replace(plural=rules.catalog.plural(kind.group, kind.name))
        for kind in (*rules.catalog, *view.catalog)
    )


def _located(findings: list[Finding], base: Revision, view: Revision) -> list[Finding]:
    """One that is not at its resource is at a policy of the base, which may be gone from `view`."""
    at_policy, at_resource = [], []
    for finding in findings:
        finding = finding._replace(hint=f"{finding.hint} {_HINT}".lstrip())
        resource = finding.resource and view.resources.get(finding.resource)
        if finding.stage != "policy" or (resource and resource.origin == finding.origin):
            at_resource.append(finding)
        else:
            at_policy.append(finding._replace(related=None))
    return base.located(at_policy) + view.located(at_resource)


def _is_touched(finding: Finding, base: Revision, view: Revision) -> bool:
    if finding.resource is None or finding.rule == "conflict/duplicate":
        return base.files.get(finding.origin.file) != view.files.get(finding.origin.file)
    before, after = base.resources.get(finding.resource), view.resources.get(finding.resource)
    if before is None or after is None:
        return before is not after
    return (before.body, before.origin.file) != (after.body, after.origin.file)
