"""The health of a state, for people and for programs."""

from collections import Counter
from collections.abc import Iterator, Mapping

from reconciler.allocation.ledger import Ledger
from reconciler.core.condition import Condition
from reconciler.core.resource import Key
from reconciler.reports.clouds import unready_line
from reconciler.reports.data import key_fields, pending_fields, rollout_fields, unready_fields
from reconciler.reports.findings import printable
from reconciler.reports.nodes import NodeHealth, Stuck
from reconciler.reports.rollout import Rollout
from reconciler.reports.words import clipped, count, first_lines
from reconciler.state.creation import describe
from reconciler.state.head import Head, head_fields

_MOST_LINES = 20
_LONGEST_MESSAGE = 300


def status_text(
    head: Head,
    ledger: Ledger,
    nodes: NodeHealth,
    unready: Mapping[Key, Condition],
    rollout: Rollout,
) -> str:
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
        if held.digest in head.approvals:
            lines.append("  It is approved, and the next pass accepts it.")
        else:
            lines.append(f"  To go ahead: reconciler approve {held.digest}")
    if head.approvals:
        lines.append(f"Approved:  {', '.join(head.approvals)}")
    if ledger.pending:
        lines.append(f"Pending:   {len(ledger.pending):,}")
        waiting = [f"{found.resource}: {found.message}" for found in sorted(ledger.pending)]
        lines += [f"  {line}" for line in first_lines(waiting, _MOST_LINES)]
    if unready:
        lines.append(f"Clouds:    {count(len(unready), 'resource')} not ready")
        troubles = [clipped(unready_line(*each), _LONGEST_MESSAGE) for each in unready.items()]
        lines += [f"  {line}" for line in first_lines(troubles, _MOST_LINES)]
    if rollout.waiting or rollout.news:
        lines.append(f"Rollout:   {count(rollout.waiting, 'operation')} to go")
        lines += [f"  {line}" for line in first_lines(rollout.news, _MOST_LINES)]
    return "\n".join(map(printable, [*lines, *_node_lines(nodes)]))


def _node_lines(nodes: NodeHealth) -> Iterator[str]:
    if nodes.reporting:
        yield f"Nodes:     {nodes.reporting:,} reporting"
    troubles = [clipped(": ".join(filter(None, each)), _LONGEST_MESSAGE) for each in nodes.troubles]
    yield from (f"  {line}" for line in first_lines(troubles, _MOST_LINES))
    for title, stuck in {"Releasing:": nodes.releases, "Overdue:": nodes.overdue}.items():
        if stuck:
            yield f"{title:<11}{count(len(stuck), 'address')}; approve one only if nothing uses it"
            yield from (f"  {line}" for line in first_lines([*map(_line, stuck)], _MOST_LINES))


def _line(stuck: Stuck) -> str:
    digest, address, claim, nodes = stuck
    return f"{address} of {claim} waits for {', '.join(nodes)}: reconciler approve {digest}"


def status_fields(
    head: Head,
    ledger: Ledger,
    nodes: NodeHealth,
    unready: Mapping[Key, Condition],
    rollout: Rollout,
) -> dict[str, object]:
    return {
        **dict.fromkeys(("accepted", "refused", "held")),
        **head_fields(head),
        "leases": _totals(ledger),
        "pending": [pending_fields(pending) for pending in sorted(ledger.pending)],
        "nodes": {
            "reporting": nodes.reporting,
            "troubles": [trouble._asdict() for trouble in nodes.troubles],
        },
        "unready": unready_fields(unready),
        "controlPlane": rollout_fields(rollout),
        "releasing": list(map(_stuck_fields, nodes.releases)),
        "overdue": list(map(_stuck_fields, nodes.overdue)),
    }


def _stuck_fields(stuck: Stuck) -> dict[str, object]:
    return stuck._asdict() | {"claim": key_fields(stuck.claim)}


def _totals(ledger: Ledger) -> dict[str, int]:
    live = Counter(lease.orphaned is None for lease in ledger.leases)
    return {"leased": live[True], "orphaned": live[False], "vlans": len(ledger.vlan_ids())}
