"""Decides what a revision does to a state: accepted, refused or held, and with which leases."""

from collections.abc import Collection
from typing import NamedTuple

from reconciler.allocation.convert import supply_of
from reconciler.allocation.events import events_between
from reconciler.allocation.ledger import Ledger
from reconciler.allocation.use import PoolUse, pool_use
from reconciler.core.change import changes_between
from reconciler.core.finding import Finding
from reconciler.core.resource import Key
from reconciler.judge import Context, Judgement, judge, judge_accepted
from reconciler.reports.report import Plan, Verdict
from reconciler.revision import Revision
from reconciler.validation.removals import find_mass_removal


class InForce(NamedTuple):
    """What a state holds, as far as a decision needs it."""

    revision: Revision
    ledger: Ledger
    approvals: Collection[str]


class Decision(NamedTuple):
    findings: list[Finding]
    plan: Plan
    ledger: Ledger
    """What the ledger becomes. Leases expire even when the revision is not accepted."""


def decide(commit: str, revision: Revision, in_force: InForce, now: int) -> Decision:
    accepted, before, approvals = in_force
    context = Context(now, accepted.resources, before, lambda: accepted)
    judgement = judge(revision, context)
    changes = [] if judgement.is_refused else changes_between(judgement.old, revision.resources)
    removal = find_mass_removal(changes, judgement.old)
    verdict: Verdict = "accepted"
    if judgement.is_refused:
        verdict = "refused"
    elif removal and removal.digest not in approvals:
        verdict = "held"

    outcome = judgement if verdict == "accepted" else judge_accepted(accepted, context)
    after, _, renames = outcome.allocation
    events = events_between(before, after, renames)
    pools = _changed_use(in_force, outcome) if changes or events else {}
    plan = Plan(commit, verdict, changes, events, pools, sorted(after.pending), removal)
    return Decision(revision.located(judgement.findings), plan, after)


def _changed_use(
    in_force: InForce, outcome: Judgement
) -> dict[Key, tuple[PoolUse | None, PoolUse | None]]:
    before = pool_use(supply_of(in_force.revision.resources), in_force.ledger)
    after = pool_use(outcome.intent, outcome.allocation.ledger)
    return {
        key: (before.get(key), after.get(key))
        for key in sorted({*before, *after})
        if before.get(key) != after.get(key)
    }
