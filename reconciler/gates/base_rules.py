"""Holds a change to the policies and settings of its base, so that it cannot lift its own gate."""

from reconciler.core.finding import Finding, errors
from reconciler.judge import Judgement
from reconciler.manifests.reader import Reader
from reconciler.revision import Revision
from reconciler.validation.admission import admit_by
from reconciler.validation.exceptions import without_excepted
from reconciler.validation.policy.rulebook import POLICY_KINDS
from reconciler.validation.teams import check_placement

_HINT = (
    "The base's policies and settings apply to this change too: change those first, on their own."
)


def refusals_by_base(
    base: Revision, head: Revision, judgement: Judgement, reader: Reader, now: int
) -> list[Finding]:
    """Return the errors that the change's own judgement lacks, with their places.

    Only what the change touches counts: what it leaves alone must not block a repair.
    """
    has_same_settings = base.settings == head.settings
    if has_same_settings and not any(key[:2] in POLICY_KINDS for key in base.resources):
        return []
    # A new exclusion hides files from `head`, and is a removal only there.
    views = (
        [head] if has_same_settings else [head, Revision.load(head.source, reader, base.settings)]
    )
    known = {*(finding.identity for finding in errors(judgement.findings)), *judgement.tolerated}
    refusals = []
    for view in views:
        findings = [
            *view.findings,
            *admit_by(base.resources, view.resources, judgement.old, view.catalog),
            *([] if has_same_settings else check_placement(view.resources, base.settings)),
        ]
        findings = errors(without_excepted(findings, base.settings.exceptions, now))
        news = [
            each
            for each in findings
            if each.identity not in known and _is_touched(each, base, view)
        ]
        known.update(finding.identity for finding in news)
        refusals += _located(news, base, view)
    return refusals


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
