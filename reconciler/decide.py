"""Decides what a revision does to a state: accepted, refused or held, and with which leases."""

from collections.abc import Collection, Container
from dataclasses import replace
from typing import NamedTuple

from reconciler.allocation.assignments import Assignments, assign
from reconciler.allocation.convert import supply_of
from reconciler.allocation.events import events_between
from reconciler.allocation.handovers import handovers_between
from reconciler.allocation.ledger import Ledger
from reconciler.allocation.releases import Custody
from reconciler.allocation.use import PoolUse, pool_use
from reconciler.core.change import changes_between
from reconciler.core.finding import Finding
from reconciler.core.resource import Key
from reconciler.judge import Context, Judgement, judge, judge_accepted
from reconciler.loader import Loader
from reconciler.reports.report import Plan, Verdict
from reconciler.revision import Revision
from reconciler.state.snapshot import State
from reconciler.validation.admission import Verdicts
from reconciler.validation.removals import find_mass_removal


class InForce(NamedTuple):
    """What a state holds, as far as a decision needs it."""

    revision: Revision
    ledger: Ledger
    approvals: Collection[str]
    assignments: Assignments
    commit: str
    """That of the state. It has only one child, so tokens that are made from it are fresh."""
    in_clouds: Container[Key] = frozenset()
    verdicts: Verdicts | None = None

    @classmethod
    def of(cls, state: State, likely: Revision, loader: Loader) -> "InForce":
        accepted = loader.accepted(state.accepted, likely)
        holdings = (state.ledger, state.head.approvals, state.assignments)
        return cls(accepted, *holdings, state.commit, state.in_clouds, loader.verdicts)

    def context(self, now: int, custody: Custody | None = None) -> Context:
        """Without the nodes' word, whatever is assigned counts as in use."""
        custody = custody or Custody(self.assignments)
        ledger = replace(self.ledger, leases=self.ledger.leases - custody.forfeited)
        return Context(
            now,
            self.revision.resources,
            ledger,
            lambda: self.revision,
            custody,
            self.in_clouds,
            self.verdicts,
        )


class Decision(NamedTuple):
    findings: list[Finding]
    plan: Plan
    ledger: Ledger
    """What the ledger becomes. Leases expire even when the revision is not accepted."""
    assignments: Assignments


def decide(
    commit: str,
    revision: Revision,
    in_force: InForce,
    custody: Custody,
    now: int,
    veto: Finding | None = None,
) -> Decision:
    """A veto refuses the commit, whatever its files hold."""
    context = in_force.context(now, custody)
    judgement = judge(revision, context)
    plan = weigh(commit, revision, judgement, in_force.approvals)
    if veto:
        plan = plan._replace(verdict="refused", changes=(), removal=None)
    is_accepted = plan.verdict == "accepted"
    outcome = judgement if is_accepted else judge_accepted(in_force.revision, context)
    ledger, _, renames = outcome.allocation
    after = assign(custody.assignments, outcome.intent.claims, ledger, renames, in_force.commit)
    handovers = list(handovers_between(in_force.assignments, after, renames))
    plan = with_leases(plan, in_force, outcome)._replace(handovers=handovers)
    findings = revision.located(judgement.findings)
    return Decision([veto, *findings] if veto else findings, plan, ledger, after)


def weigh(
    commit: str, revision: Revision, judgement: Judgement, approvals: Collection[str]
) -> Plan:
    """Give the verdict and the changes to resources, but nothing about leases yet."""
    changes = [] if judgement.is_refused else changes_between(judgement.old, revision.resources)
    removal = find_mass_removal(changes, judgement.old)
    verdict: Verdict = "accepted"
    if judgement.is_refused:
        verdict = "refused"
    elif removal and removal.digest not in approvals:
        verdict = "held"
    return Plan(commit, verdict, changes, (), {}, (), removal)


def with_leases(plan: Plan, in_force: InForce, outcome: Judgement) -> Plan:
    after, _, renames = outcome.allocation
    events = events_between(in_force.ledger, after, renames)
    pools = _changed_use(in_force, outcome) if plan.changes or events else {}
    return plan._replace(events=events, pools=pools, pending=sorted(after.pending))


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
