"""Phrases that several formats share."""

from collections import Counter
from collections.abc import Iterable, Sequence

from reconciler.allocation.events import Event
from reconciler.allocation.use import PoolUse
from reconciler.reports.report import Plan, Report


def count(number: int, noun: str) -> str:
    ending = "" if number == 1 else "es" if noun.endswith("s") else "s"
    return f"{number:,} {noun}{ending}"


def first_lines(items: Sequence[object], most: int) -> list[str]:
    rest = [f"... and {len(items) - most:,} more"] if len(items) > most else []
    return [*map(str, items[:most]), *rest]


def tally(events: Iterable[Event]) -> str:
    """`leased 2 addresses, released 1 VLAN id`"""
    counts = Counter((event.action, event.is_vlan) for event in events)
    return ", ".join(
        f"{action} {count(number, 'VLAN id' if is_vlan else 'address')}"
        for (action, is_vlan), number in counts.items()
    )


def summary_line(report: Report) -> str:
    files, resources, skipped, foreign = report.summary
    problems = f"{count(report.error_count, 'error')}, {count(report.warning_count, 'warning')}"
    parts = [f"{count(resources, 'resource')} in {count(files, 'file')}: {problems}."]
    if skipped:
        parts.append(f"Skipped {count(skipped, 'document')} that declared no resource.")
    if foreign:
        parts.append(f"No schema for {', '.join(sorted(foreign))}.")
    return " ".join(parts)


def verdict_line(plan: Plan) -> str:
    tense = "would be" if plan.is_provisional else "is"
    line = f"Revision {plan.commit[:12]} {tense} {plan.verdict}"
    if plan.verdict == "held" and plan.removal:
        digest, reason = plan.removal
        return f"{line}: it {reason}. To go ahead: reconciler approve {digest}"
    if plan.verdict == "refused":
        return f"{line}. The accepted revision stays in force."
    return f"{line}." if plan.changes or plan.events else f"{line}. Nothing changes."


def use_phrase(use: PoolUse | None) -> str:
    if use is None:
        return "absent"
    orphaned = f", {use.orphaned:,} orphaned" if use.orphaned else ""
    return f"{use.leased:,} leased{orphaned}, {use.free:,} free"
