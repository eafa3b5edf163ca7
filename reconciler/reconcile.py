"""One pass: fetch the state, fetch the source, decide, commit, drive."""

import time
from functools import cache
from typing import NamedTuple

from reconciler.allocation.ledger import Ledger
from reconciler.allocation.releases import Custody, settle
from reconciler.clouds import (
    CloudOptions,
    carried_over,
    drive_clouds,
    has_cloud_work,
    preview_clouds,
)
from reconciler.control_plane import drive_control_plane, has_control_plane, preview_control_plane
from reconciler.core.change import Change
from reconciler.core.finding import Finding, Place
from reconciler.core.resource import Origin
from reconciler.decide import Decision, InForce, decide
from reconciler.drivers.cloud.kinds import DRIVEN_KINDS
from reconciler.loader import Loader, manifest_blobs
from reconciler.manifests.sources import Tree
from reconciler.reports.commit_message import commit_message
from reconciler.reports.findings import printable
from reconciler.reports.report import Report
from reconciler.revision import Revision
from reconciler.state.head import Fault, Head, Hold, Refusal
from reconciler.state.node_reports import NodeReports
from reconciler.state.report_file import usages_of
from reconciler.state.signatures import signature_fault
from reconciler.state.snapshot import State, Update
from reconciler.state.store import Store

_MOST_FAULTS = 100


class _Prepared(NamedTuple):
    update: Update
    report: Report
    state: State
    in_force: Revision
    """The revision that is in force once the update lands."""
    ledger: Ledger


def plan(store: Store, branch: str | None, clouds: CloudOptions) -> Report:
    _, report, state, in_force, ledger = _prepare(store, store.fetch_state(), branch, Loader())
    notes = preview_control_plane(state, in_force)
    return report._replace(notes=notes, clouds=preview_clouds(state, in_force, ledger, clouds))


def reconcile(store: Store, clouds: CloudOptions | None) -> Report:
    """The leases are pushed first, so they never wait for a driver."""
    loader = Loader()
    report, state, in_force = lease(store, loader)
    if clouds and has_control_plane(state, in_force):
        report = report._replace(rollout=drive_control_plane(store, loader)[1])
    if clouds and has_cloud_work(state, in_force):
        report = report._replace(clouds=drive_clouds(store, clouds, loader))
    return report


def lease(store: Store, loader: Loader) -> tuple[Report, State, Revision]:
    """Return the report, the state that the pass began from, and the revision now in force."""

    def prepare(state: State) -> tuple[Update, _Prepared]:
        prepared = _prepare(store, state, None, loader)
        return prepared.update, prepared

    commit, (_, report, state, in_force, _) = store.update(prepare)
    return report.carried_out(commit), state, in_force


def _prepare(store: Store, state: State, branch: str | None, loader: Loader) -> _Prepared:
    now = int(time.time())
    # The source is fetched after the state, so it is never older than the accepted revision.
    followed = state.head.source
    tip = store.fetch_source(branch or followed.branch)
    revision = loader.load(Tree.of_commit(store.repository, tip, followed.path))
    custody = _custody(store, state, now)
    before = InForce.of(state, revision, loader)
    decision = decide(tip, revision, before, custody, now, _veto(store, state.head, tip))

    outcome = decision.plan._replace(notes=[] if branch else _notes(store, state.head, tip))
    head = _next_head(state.head, decision, custody)
    message = commit_message(outcome, state.head, head)
    manifests = manifest_blobs(revision) if outcome.verdict == "accepted" else None
    has_news = manifests is not None and state.clouds and any(map(_is_noted, outcome.changes))
    clouds = carried_over(state, revision, decision.ledger) if has_news else None
    update = Update(message, head, decision.ledger, manifests, decision.assignments, clouds)
    report = Report(decision.findings, revision.summary(), outcome)
    in_force = revision if outcome.verdict == "accepted" else before.revision
    return _Prepared(update, report, state, in_force, decision.ledger)


def _is_noted(change: Change) -> bool:
    return change.action != "removed" and change.resource[:2] in DRIVEN_KINDS


def _custody(store: Store, state: State, now: int) -> Custody:
    """Reports are fetched after the state, and only if a release or an orphan depends on them."""
    fetch = cache(lambda: usages_of(NodeReports(store).fetch()))
    return settle(state.assignments, state.ledger, state.head.approvals, fetch, now)


def _veto(store: Store, head: Head, tip: str) -> Finding | None:
    """Whoever can force-push could bring back an older revision, signature and all."""
    signers, repository = store.location.allowed_signers, store.repository
    if signers is None:
        return None
    fault = signature_fault(repository, tip, signers)
    accepted = head.accepted and repository.commit_of(head.accepted)
    if accepted and accepted != tip and repository.descends(accepted, tip):
        fault = fault or "is older than the accepted revision"
    if fault is None:
        return None
    message = f"commit {tip[:12]} {fault}"
    hint = "Revert it, or review it. The next signed commit vouches for all that it holds."
    return Finding("policy/signature", message, Origin("."), hint=hint, place=Place(1, 1))


def _notes(store: Store, head: Head, tip: str) -> list[str]:
    if head.accepted is None or store.repository.descends(tip, head.accepted):
        return []
    return [
        f"{head.source.branch} does not have the accepted revision {head.accepted[:12]}, as after "
        "a force-push or `init --move`. Its tip is judged like any other revision."
    ]


def _next_head(head: Head, decision: Decision, custody: Custody) -> Head:
    commit, removal = decision.plan.commit, decision.plan.removal
    unspent = tuple(digest for digest in head.approvals if digest not in custody.spent)
    head = head._replace(refused=None, held=None, approvals=unspent)
    if decision.plan.verdict == "refused":
        faults = [
            Fault(finding.rule, printable(finding.origin.file), finding.place.line)
            for finding in decision.findings
            if finding.severity == "error" and finding.place
        ]
        return head._replace(refused=Refusal(commit, len(faults), tuple(faults[:_MOST_FAULTS])))
    if decision.plan.verdict == "held" and removal:
        return head._replace(held=Hold(commit, *removal))
    unused = tuple(digest for digest in head.approvals if not removal or digest != removal.digest)
    return head._replace(accepted=commit, approvals=unused)
