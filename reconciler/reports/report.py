"""What a command has to tell, before it is put in any format."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from reconciler.allocation.events import Event
from reconciler.allocation.handovers import Handover
from reconciler.allocation.ledger import Pending
from reconciler.allocation.use import PoolUse
from reconciler.core.change import Change, CloudChange
from reconciler.core.condition import Condition
from reconciler.core.finding import Finding, errors
from reconciler.core.resource import Key
from reconciler.reports.rollout import Rollout
from reconciler.validation.removals import MassRemoval

Verdict = Literal["accepted", "refused", "held"]

FAILURES = ("Failed", "Refused", "NeedsApproval")
"""The reasons for which a cloud resource is not ready and needs a person."""


class Summary(NamedTuple):
    files: int = 0
    resources: int = 0
    skipped: int = 0
    foreign: frozenset[str] = frozenset()
    """Other people's kinds, which got policies but no schema."""

    def plus(self, other: "Summary") -> "Summary":
        return Summary(
            self.files + other.files,
            self.resources + other.resources,
            self.skipped + other.skipped,
            self.foreign | other.foreign,
        )


class Plan(NamedTuple):
    """What follows from a revision."""

    commit: str
    verdict: Verdict
    changes: Sequence[Change]
    events: Sequence[Event]
    pools: Mapping[Key, tuple[PoolUse | None, PoolUse | None]]
    """Before and after, for each pool whose use changes."""
    pending: Sequence[Pending]
    removal: MassRemoval | None = None
    notes: Sequence[str] = ()
    is_provisional: bool = True
    state_commit: str | None = None
    handovers: Sequence[Handover] = ()

    @property
    def hold(self) -> MassRemoval | None:
        """The removal, if it waits for approval."""
        return self.removal if self.verdict == "held" else None


class CloudReport(NamedTuple):
    changes: Sequence[CloudChange] = ()
    unready: Mapping[Key, Condition] = {}
    held: Mapping[Key, str] = {}
    """The digest that each deletion of data waits for."""
    notes: Sequence[str] = ()
    is_preview: bool = True

    def is_failure(self, condition: Condition) -> bool:
        """A deletion that will wait for approval does not stop a change from landing."""
        failures = ("Failed", "Refused") if self.is_preview else FAILURES
        return condition.reason in failures

    @property
    def failure_count(self) -> int:
        return sum(map(self.is_failure, self.unready.values()))


class Report(NamedTuple):
    findings: Sequence[Finding]
    summary: Summary
    plan: Plan | None = None
    notes: Sequence[str] = ()
    clouds: CloudReport | None = None
    rollout: Rollout = Rollout()

    @property
    def error_count(self) -> int:
        return len(errors(self.findings))

    @property
    def warning_count(self) -> int:
        return len(self.findings) - self.error_count

    @property
    def is_fine(self) -> bool:
        """In a preview, a claim that was pending already is only a warning."""
        plan = self.plan
        if plan and (plan.verdict != "accepted" or (plan.pending and not plan.is_provisional)):
            return False
        has_failure = self.rollout.has_failure or (self.clouds and self.clouds.failure_count)
        return not (self.error_count or has_failure)

    def carried_out(self, state_commit: str | None) -> "Report":
        """Turn a preview into the report of a pass. Errors that it accepted are now warnings."""
        assert self.plan is not None
        findings = self.findings
        if self.plan.verdict == "accepted":
            findings = [finding._replace(severity="warning") for finding in findings]
        plan = self.plan._replace(is_provisional=False, state_commit=state_commit)
        return self._replace(findings=findings, plan=plan)
