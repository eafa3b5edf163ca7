"""The one judgement that every gate and every pass makes. It reads nothing and writes nothing."""

import re
from collections.abc import Callable, Collection, Container, Iterable, Mapping
from functools import cache, partial
from typing import NamedTuple

from reconciler.allocation.addresses import InUse
from reconciler.allocation.allocate import Allocation, allocate
from reconciler.allocation.conflicts import find_conflicts
from reconciler.allocation.convert import to_intent
from reconciler.allocation.intent import Intent
from reconciler.allocation.ledger import Ledger
from reconciler.allocation.machines import InUseAnywhere, original_of, uses_vlan
from reconciler.core.change import predecessors
from reconciler.core.finding import Finding, errors
from reconciler.core.resource import Key, Resource
from reconciler.revision import Revision
from reconciler.validation.admission import Verdicts, admit_all
from reconciler.validation.control_plane import check_control_planes
from reconciler.validation.exceptions import without_excepted
from reconciler.validation.heirs import check_templates_exist, find_echoes
from reconciler.validation.link_names import check_link_names
from reconciler.validation.references import check_references
from reconciler.validation.renames import find_renames
from reconciler.validation.settings import SETTINGS_FILES
from reconciler.validation.teams import check_placement


class Context(NamedTuple):
    """What a revision is judged against."""

    now: int
    old: Mapping[Key, Resource] = {}
    ledger: Ledger = Ledger()
    accepted: Callable[[], Revision] | None = None
    """Loads the revision in force, whose errors block nobody. Called only if there are any."""
    in_use: InUse = frozenset()
    in_clouds: Container[Key] = frozenset()
    """The resources that still have cloud objects. No such machine loses its VLAN address."""
    verdicts: Verdicts | None = None
    """Of earlier judgements, in a process that makes many."""


class Judgement(NamedTuple):
    findings: list[Finding]
    old: Mapping[Key, Resource]
    """The old resources, each renamed one under its new key."""
    intent: Intent
    allocation: Allocation
    tolerated: Collection[object]
    """The identities of errors that the accepted revision has too, or that echo a template's."""

    @property
    def is_refused(self) -> bool:
        return any(finding.stage != "allocation" for finding in errors(self.findings))


class _Everything:
    def __contains__(self, item: object) -> bool:
        return True


def judge(revision: Revision, context: Context) -> Judgement:
    tolerated: set[object] = set()
    soften = _softener(revision, context, tolerated)
    unexcepted = partial(without_excepted, exceptions=revision.settings.exceptions, now=context.now)
    resources, catalog = revision.resources, revision.catalog

    renames, bad_renames = find_renames(resources)
    old = predecessors(context.old, renames)
    # What seems removed may only be unreadable.
    compared = {key: old[key] for key in resources if key in old} if revision.findings else old
    refusals = admit_all(resources, compared, catalog, context.verdicts)
    refusals += check_placement(resources, revision.settings)
    # Without its settings, a revision is judged by no team's limits. So that is never let pass.
    unsettled = [each for each in revision.findings if each.origin.file in SETTINGS_FILES]
    unread = [each for each in revision.findings if each.origin.file not in SETTINGS_FILES]
    findings = unsettled + soften([*unread, *bad_renames, *unexcepted(refusals)])
    may_be_unread = _may_be_unread(revision)
    findings += soften(check_templates_exist(revision.heirs, resources, catalog, may_be_unread))

    # A resource that breaks its schema cannot be read further, even if that is only a warning.
    broken = _blamed(findings) | _blamed(found for found in refusals if found.stage == "schema")

    def is_excused(target: Key) -> bool:
        return may_be_unread(target) or _is_cluster_vlan(target, resources, broken)

    findings += soften(check_references(resources, broken, catalog, is_excused, context.old))
    broken |= _blamed(findings)

    sound = [resource for key, resource in resources.items() if key not in broken]
    declared = _Everything() if revision.findings else resources
    intent, unusable = to_intent(sound, declared)
    conflicts = [*find_conflicts(intent, old, renames), *check_link_names(sound)]
    unusable += check_control_planes(sound)
    in_use = InUseAnywhere(context.in_use, context.in_clouds, context.ledger)
    allocation = allocate(intent, context.ledger, renames, in_use, context.now)
    findings += soften([*unusable, *unexcepted([*conflicts, *allocation.findings])])
    if echoes := find_echoes(findings, revision.heirs, resources):
        tolerated.update(echo.identity for echo in errors(echoes))
        findings = [finding for finding in findings if finding not in echoes]
    return Judgement(findings, old, intent, allocation, tolerated)


def judge_accepted(accepted: Revision, context: Context) -> Judgement:
    """Judge the revision in force against itself. Whatever is found is a warning."""
    return judge(accepted, context._replace(old=accepted.resources, accepted=lambda: accepted))


def _softener(
    revision: Revision, context: Context, tolerated: set[object]
) -> Callable[[list[Finding]], list[Finding]]:
    """Return what turns an error into a warning if the accepted revision has it too."""

    @cache
    def known() -> Container[object]:
        if context.accepted is None:
            return ()
        accepted = context.accepted()
        if accepted is revision:
            return _Everything()
        judgement = judge_accepted(accepted, context)
        return {*(finding.identity for finding in judgement.findings), *judgement.tolerated}

    def soften(findings: list[Finding]) -> list[Finding]:
        tolerated.update(found.identity for found in errors(findings) if found.identity in known())
        return [
            finding._replace(severity="warning") if finding.identity in tolerated else finding
            for finding in findings
        ]

    return soften


def _blamed(findings: Iterable[Finding]) -> set[Key]:
    return {finding.resource for finding in errors(findings) if finding.resource}


def _is_cluster_vlan(key: Key, resources: Mapping[Key, Resource], broken: Container[Key]) -> bool:
    """A written lease may name the network of a LinodeCluster, which has no manifest."""
    cluster = original_of(key)
    if cluster is None or cluster not in resources:
        return False
    return cluster in broken or uses_vlan(resources[cluster])


def _may_be_unread(revision: Revision) -> Callable[[Key], bool]:
    """A name that occurs in a file we could not read whole may well be declared there."""

    @cache
    def words() -> set[bytes]:
        files = {finding.origin.file for finding in revision.findings if not finding.resource}
        texts = (revision.files[file].replace(b"\0", b"") for file in files)  # UTF-16 too
        return {word for text in texts for word in re.findall(rb"name\W+([\w.-]+)", text)}

    return lambda key: key.name.encode() in words()
