"""Previews what would follow if a base were replaced by a proposed revision."""

from typing import NamedTuple

from reconciler.allocation.assignments import assign
from reconciler.allocation.handovers import Handover, handovers_between
from reconciler.allocation.machines import original_of
from reconciler.allocation.releases import Custody
from reconciler.clouds import preview_clouds
from reconciler.control_plane import preview_control_plane
from reconciler.core.resource import NETWORK_GROUP
from reconciler.decide import InForce, decide, weigh, with_leases
from reconciler.gates.base_rules import refusals_by_base
from reconciler.judge import Context, Judgement, judge
from reconciler.loader import Loader
from reconciler.manifests.sources import Tree
from reconciler.reports.report import CloudReport, Plan, Report
from reconciler.revision import Revision
from reconciler.state.snapshot import State


class Proposal(NamedTuple):
    commit: str
    """What people know it by."""
    base: Tree
    head: Tree


def judge_proposal(proposal: Proposal, state: State | None, now: int) -> Report:
    loader = Loader()
    base, head = loader.load(proposal.base), loader.load(proposal.head)
    if state:
        in_force = _caught_up(InForce.of(state, base, loader), base, now)
        context = in_force.context(now)
    else:  # Nothing is accepted, so nothing is tolerated; but the base would have its leases first.
        in_force = InForce(base, judge(base, Context(now)).allocation.ledger, (), {}, commit="")
        context = in_force.context(now)._replace(accepted=None)

    judgement = judge(head, context)
    plan = weigh(proposal.commit, head, judgement, in_force.approvals)
    refusals = refusals_by_base(base, in_force.revision, head, judgement, loader.reader, now)
    if refusals:
        plan = plan._replace(verdict="refused")
    report = Report(head.located(judgement.findings) + refusals, head.summary(), plan)
    if plan.verdict == "refused":
        return report
    plan = _without_expiry(with_leases(plan, in_force, judgement))
    ledger = judgement.allocation.ledger
    clouds = None if _is_about_networks(plan) else preview_clouds(state, head, ledger, None)
    plan = plan._replace(
        handovers=_handovers(in_force, judgement), notes=preview_control_plane(state, head)
    )
    return report._replace(plan=plan, clouds=clouds and _own_troubles(clouds, plan))


def _is_about_networks(plan: Plan) -> bool:
    """No cloud reads those, but for the address of a machine. Most changes are of this sort."""
    groups = {change.resource.group for change in plan.changes}
    return groups == {NETWORK_GROUP} and not any(original_of(each.holder) for each in plan.events)


def _handovers(in_force: InForce, judgement: Judgement) -> list[Handover]:
    """The gates read no reports, so an address that is to move shows as recalled."""
    ledger, _, renames = judgement.allocation
    before = in_force.assignments
    after = assign(before, judgement.intent.claims, ledger, renames, in_force.commit)
    return list(handovers_between(before, after, renames))


def _own_troubles(clouds: CloudReport, plan: Plan) -> CloudReport:
    """What is wrong with other resources must not block this change."""
    changed = {change.resource for change in plan.changes}
    return clouds._replace(
        unready={key: each for key, each in clouds.unready.items() if key in changed}
    )


def _caught_up(in_force: InForce, base: Revision, now: int) -> InForce:
    """Make the pass that the reconciler has yet to make, so that the addresses are right."""
    if in_force.revision is base:
        return in_force
    _, plan, ledger, assignments = decide("", base, in_force, Custody(in_force.assignments), now)
    if plan.verdict != "accepted":
        return in_force
    return in_force._replace(revision=base, ledger=ledger, assignments=assignments)


def _without_expiry(plan: Plan) -> Plan:
    """An orphan that runs out is not the doing of this change."""
    changed = {change.resource for change in plan.changes}
    events = [each for each in plan.events if each.action != "freed" or each.holder in changed]
    return plan._replace(events=events)
