"""Phrases that several formats share."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from reconciler.allocation.events import Event
from reconciler.allocation.handovers import Handover
from reconciler.allocation.use import PoolUse
from reconciler.core.finding import Finding
from reconciler.reports.findings import printable
from reconciler.reports.report import Report

JSON_BRACKET = r"\u005b"

_LONGEST_HEADLINE = 140
_COMMAND_BRACKET = re.compile(r"(##\w*)\[")


class Remark(NamedTuple):
    """What a report tells besides its findings. It has no file, and its text is printable."""

    level: Literal["error", "warning", "notice"]
    subject: str
    text: str


def defused(output: str, bracket: str = r"\x5b") -> str:
    """Respell the bracket of `##[command]`, which CI runners obey anywhere in a line of a log."""
    return _COMMAND_BRACKET.sub(lambda match: match[1] + bracket, output)


def clipped(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 3] + "..."


def count(number: int, noun: str) -> str:
    ending = "" if number == 1 else "es" if noun.endswith("s") else "s"
    return f"{number:,} {noun}{ending}"


def first_lines(items: Sequence[object], most: int) -> list[str]:
    rest = [f"... and {len(items) - most:,} more"] if len(items) > most else []
    return [*map(str, items[:most]), *rest]


def tally(events: Iterable[Event], handovers: Iterable[Handover] = ()) -> str:
    """`leased 2 addresses, released 1 VLAN id`"""
    counts: Counter[tuple[str, bool]] = Counter((event.action, event.is_vlan) for event in events)
    counts.update((handover.action, False) for handover in handovers)
    return ", ".join(
        f"{action} {count(number, 'VLAN id' if is_vlan else 'address')}"
        for (action, is_vlan), number in counts.items()
    )


def explained(finding: Finding) -> str:
    """The message, with the hint on a second line."""
    return "\n".join(printable(line) for line in (finding.message, finding.hint) if line)


def _outcome(report: Report) -> str:
    if report.plan and report.plan.verdict == "held":
        return "Held for approval"
    return "Passed" if report.is_fine else "Failed"


def headline(report: Report) -> str:
    """One line for a commit status. Made of counts alone, so it needs no escaping."""
    numbers = {"error": report.error_count, "warning": report.warning_count}
    details = []
    if plan := report.plan:
        numbers |= {"pending claim": len(plan.pending), "resource change": len(plan.changes)}
        if removal := plan.hold:
            details.append(f"reconciler approve {removal.digest}")
    if clouds := report.clouds:
        numbers |= {"cloud failure": clouds.failure_count, "cloud change": len(clouds.changes)}
    details += [count(number, noun) for noun, number in numbers.items() if number]
    checked = f"{count(report.summary.resources, 'resource')} checked"
    return clipped(f"{_outcome(report)}: {', '.join(details) or checked}", _LONGEST_HEADLINE)


def remarks(report: Report) -> Iterator[Remark]:
    """Among these and the findings there is an error exactly when the report is not fine."""
    notes = list(report.notes)
    if plan := report.plan:
        notes += plan.notes
        for pending in plan.pending:
            yield Remark(
                "warning" if plan.is_provisional else "error",
                printable(f"Pending {pending.resource}"),
                printable(pending.message),
            )
        is_accepted = plan.verdict == "accepted"
        yield Remark(
            "notice" if is_accepted else "error", "Verdict", printable(verdict_line(report))
        )
    if clouds := report.clouds:
        for key, condition in clouds.unready.items():
            title, message = f"{condition.reason} {key}", condition.message or condition.reason
            is_failure = clouds.is_failure(condition)
            yield Remark("error" if is_failure else "warning", printable(title), printable(message))
    if news := printable("; ".join(report.rollout.news)):
        yield Remark("error" if report.rollout.has_failure else "notice", "Control plane", news)
    yield Remark("notice", "Summary", printable(" ".join([summary_line(report), *notes])))


def summary_line(report: Report) -> str:
    files, resources, skipped, foreign = report.summary
    problems = f"{count(report.error_count, 'error')}, {count(report.warning_count, 'warning')}"
    parts = [f"{count(resources, 'resource')} in {count(files, 'file')}: {problems}."]
    if skipped:
        parts.append(f"Skipped {count(skipped, 'document')} that declared no resource.")
    if foreign:
        parts.append(f"No schema for {', '.join(sorted(foreign))}.")
    return " ".join(parts)


def verdict_line(report: Report) -> str:
    plan, clouds = report.plan, report.clouds
    assert plan is not None
    tense = "would be" if plan.is_provisional else "is"
    line = f"Revision {plan.commit[:12]} {tense} {plan.verdict}"
    if plan.hold:
        digest, reason = plan.hold
        return f"{line}: it {reason}. To go ahead: reconciler approve {digest}"
    if plan.verdict == "refused":
        return f"{line}. The accepted revision stays in force."
    has_effect = plan.changes or plan.events or plan.handovers or (clouds and clouds.changes)
    return f"{line}." if has_effect else f"{line}. Nothing changes."


def use_phrase(use: PoolUse | None) -> str:
    if use is None:
        return "absent"
    orphaned = f", {use.orphaned:,} orphaned" if use.orphaned else ""
    return f"{use.leased:,} leased{orphaned}, {use.free:,} free"
