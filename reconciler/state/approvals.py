"""Gives and withdraws approvals. Each returns its update, and what to tell the person."""

import time

from reconciler.allocation.releases import overdue_leases
from reconciler.core.failure import CannotRunError
from reconciler.state.cloud_files import unready_in
from reconciler.state.snapshot import State, Update


def approve(state: State, digest: str) -> tuple[Update, str]:
    head = state.head._replace(approvals=tuple(sorted({*state.head.approvals, digest})))
    subject, answer = _meaning(state, digest)
    return Update(f"Approve {subject} {digest}", head), answer


def withdraw(state: State, digest: str) -> tuple[Update, str]:
    if digest not in state.head.approvals:
        raise CannotRunError(f"{digest} is not approved, or its approval has been used")
    others = tuple(other for other in state.head.approvals if other != digest)
    head = state.head._replace(approvals=others)
    return Update(f"Withdraw the approval {digest}", head), "Withdrawn."


def _meaning(state: State, digest: str) -> tuple[str, str]:
    """Return what a digest stands for, and what approving it will do."""
    next_pass = "Approved. The next pass"
    for found in state.assignments.values():
        if found.release == digest:
            return "the release", f"{next_pass} takes {found.ip} from {found.node}."
    if lease := overdue_leases(state.ledger, state.assignments, int(time.time())).get(digest):
        return "the end of the lease", f"{next_pass} frees {lease.ip} in {lease.network}."
    for key, condition in unready_in(state.clouds).items():
        if condition.reason == "NeedsApproval" and condition.message.endswith(digest):
            return (
                "the deletion",
                f"{next_pass} deletes the cloud objects of {key}, and their data.",
            )
    held = state.head.held
    if held and held.digest == digest:
        return "the removals", f"{next_pass} accepts {held.commit[:12]}, which {held.reason}."
    waiting = f" The revision that is held now needs {held.digest}." if held else ""
    return "the removals", (
        f"Approved, for the first revision that has those removals.{waiting}\n"
        f"To take it back: reconciler approve --withdraw {digest}"
    )
