"""The health of a state, for people and for programs."""

from collections import Counter

from reconciler.allocation.ledger import Ledger
from reconciler.reports.data import pending_fields
from reconciler.reports.findings import printable
from reconciler.reports.words import count, first_lines
from reconciler.state.creation import describe
from reconciler.state.head import Head, head_fields

_MOST_LINES = 20


def status_text(head: Head, ledger: Ledger) -> str:
    totals = _totals(ledger)
    lines = [
        f"Follows:   {describe(head.source)}",
        f"Accepted:  {head.accepted or 'nothing yet'}",
        f"Leases:    {count(totals['leased'], 'address')}, {totals['orphaned']:,} orphaned, "
        f"{count(totals['vlans'], 'VLAN id')}",
    ]
    if refused := head.refused:
        lines.append(f"Refused:   {refused.commit}, for {count(refused.errors, 'error')}")
        faults = [f"{fault.file}:{fault.line}: {fault.rule}" for fault in refused.faults]
        lines += [f"  {line}" for line in first_lines(faults, _MOST_LINES)]
        lines.append("  `reconciler plan` shows the findings in full.")
    if held := head.held:
        lines.append(f"Held:      {held.commit}, which {held.reason}")
        lines.append(f"  To go ahead: reconciler approve {held.digest}")
    if head.approvals:
        lines.append(f"Approved:  {', '.join(head.approvals)}")
    if ledger.pending:
        lines.append(f"Pending:   {len(ledger.pending):,}")
        waiting = [f"{found.resource}: {found.message}" for found in sorted(ledger.pending)]
        lines += [f"  {line}" for line in first_lines(waiting, _MOST_LINES)]
    return "\n".join(map(printable, lines))


def status_fields(head: Head, ledger: Ledger) -> dict[str, object]:
    return {
        **dict.fromkeys(("accepted", "refused", "held")),
        **head_fields(head),
        "leases": _totals(ledger),
        "pending": [pending_fields(pending) for pending in sorted(ledger.pending)],
    }


def _totals(ledger: Ledger) -> dict[str, int]:
    live = Counter(lease.orphaned is None for lease in ledger.leases)
    return {"leased": live[True], "orphaned": live[False], "vlans": len(ledger.vlan_ids())}
