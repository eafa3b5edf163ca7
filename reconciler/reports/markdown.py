"""A report for a pull-request comment or a job summary.

Whatever may come from a manifest goes in a code span, and never at the start of a line. Backslashes
would not do: forges look for mentions and references in the rendered text, and skip only code.
"""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from reconciler.allocation.events import Event
from reconciler.allocation.handovers import Handover
from reconciler.core.finding import Finding, Severity
from reconciler.reports.clouds import field_lines
from reconciler.reports.findings import printable
from reconciler.reports.report import CloudReport, Plan, Report
from reconciler.reports.words import (
    clipped,
    count,
    defused,
    headline,
    summary_line,
    tally,
    use_phrase,
)

_MOST_OPEN_ROWS = 10
_LONGEST_SPAN = 1000


class _Section(NamedTuple):
    """A table, or a list if it has no columns. The title holds no manifest text."""

    title: str
    rows: Sequence[str]
    columns: Sequence[str] = ()
    is_urgent: bool = False
    """Starts unfolded, however long it is."""

    def showing(self, shown: int) -> str:
        lines = list(self.rows[:shown])
        if lines and self.columns:
            lines[:0] = [_row(self.columns), _row("---" for _ in self.columns)]
        body = "\n".join(lines) + "\n\n" * bool(lines) + _left_out(len(self.rows) - shown)
        if len(self.rows) <= _MOST_OPEN_ROWS:
            return f"**{self.title}**\n\n{body}"
        tag = "<details open>" if self.is_urgent else "<details>"
        return f"{tag}<summary><b>{self.title}</b></summary>\n\n{body}</details>\n\n"

    def within(self, room: int) -> str:
        """Show as many rows as fit. With none, the title and the count may still not."""
        if _size(whole := self.showing(len(self.rows))) <= room:
            return whole
        ends = list(accumulate(_size(row) + 1 for row in self.rows))
        frame = _size(self.showing(1)) - ends[0]
        return self.showing(bisect_right(ends, room - frame, hi=len(ends) - 1))


def render(report: Report, limit: int | None = None) -> str:
    """`limit` is in UTF-8 bytes. The verdict and the command to approve are always kept."""
    verdict = _verdict(report)
    sections = [section for section in _sections(report) if section.rows]
    if limit is None:
        parts = [section.showing(len(section.rows)) for section in sections]
    else:
        parts = _fitted(sections, limit - _size(verdict))
    return "".join([verdict, *parts]).rstrip()


def _fitted(sections: Sequence[_Section], room: int) -> list[str]:
    """Share the room equally. The small sections go first, and pass on what they do not need."""
    sizes = [_size(section.showing(len(section.rows))) for section in sections]
    least = [
        min(size, _size(section.showing(0))) for section, size in zip(sections, sizes, strict=True)
    ]
    spare = room - sum(least)
    if spare < 0:
        return [_left_out(sum(len(section.rows) for section in sections))]
    parts = [""] * len(sections)
    for served, index in enumerate(sorted(range(len(sections)), key=lambda i: sizes[i] - least[i])):
        share = spare // (len(sections) - served)
        parts[index] = sections[index].within(least[index] + share)
        spare -= _size(parts[index]) - least[index]
    return parts


def _verdict(report: Report) -> str:
    plan = report.plan
    removal = plan.hold if plan else None
    if removal:
        command = f"```\nreconciler approve {removal.digest}\n```"
        return f"### ✋ Held for approval\n\nTo go ahead:\n\n{command}\n\n"
    return f"### {'✅' if report.is_fine else '❌'} {headline(report)}\n\n"


def _sections(report: Report) -> list[_Section]:
    plan = report.plan
    problems = [_problems(report, "error"), _problems(report, "warning")]
    notes = _Section("Notes", _notes(report))
    clouds = _clouds(report.clouds) if report.clouds else []
    if plan is None:
        return [*problems, notes]
    return [_hold(plan), *problems, *_consequences(plan), *clouds, notes]


def _clouds(clouds: CloudReport) -> list[_Section]:
    changes = [
        _row(
            [
                change.action + " (drift)" * change.is_drift,
                *map(_code, (change.resource, change.subject)),
                "<br>".join(map(_code, field_lines(change))),
            ]
        )
        for change in clouds.changes
    ]
    unready = [
        _row([_code(key), each.reason, _code(each.message)]) for key, each in clouds.unready.items()
    ]
    return [
        _Section(
            f"{count(len(unready), 'cloud resource')} not ready",
            unready,
            ("Resource", "Reason", "Why"),
            is_urgent=True,
        ),
        _Section(
            count(len(changes), "cloud change"), changes, ("Change", "Resource", "Object", "Fields")
        ),
    ]


def _problems(report: Report, severity: Severity) -> _Section:
    rows = [_finding(finding) for finding in report.findings if finding.severity == severity]
    return _Section(count(len(rows), severity), rows, is_urgent=severity == "error")


def _hold(plan: Plan) -> _Section:
    removal = plan.hold
    return _Section("Why it is held", [f"- It {_code(removal.reason)}"] if removal else [])


def _consequences(plan: Plan) -> list[_Section]:
    actions = Counter(change.action for change in plan.changes)
    changed = ", ".join(f"{number:,} {action}" for action, number in sorted(actions.items()))
    leases = "Leases (provisional)" if plan.is_provisional else "Leases"
    return [
        _Section(
            count(len(plan.pending), "pending claim"),
            [_row([_code(found.resource), _code(found.message)]) for found in plan.pending],
            ("Claim", "Why it waits"),
        ),
        _Section(
            f"Resources: {changed}",
            [_row([action, _code(key)]) for action, key in plan.changes],
            ("Change", "Resource"),
        ),
        _Section(
            f"{leases}: {tally(plan.events)}",
            list(map(_event, plan.events)),
            ("Change", "Address or VLAN", "Holder", "Network"),
        ),
        _Section(
            f"Nodes: {tally((), plan.handovers)}",
            list(map(_handover, plan.handovers)),
            ("Change", "Address", "Holder", "From", "To"),
        ),
        _Section(
            f"Use of {count(len(plan.pools), 'pool')}",
            [_row([_code(key), *map(use_phrase, uses)]) for key, uses in plan.pools.items()],
            ("Pool", "Before", "After"),
        ),
    ]


def _finding(finding: Finding) -> str:
    line = finding.place.line if finding.place else 1
    where = f"**{_code(f'{finding.origin.file}:{line}')}** ({_code(finding.rule)})"
    hint = f"<br>Hint: {_code(finding.hint)}" if finding.hint else ""
    return f"- {where}<br>{_code(finding.message)}{hint}"


def _event(event: Event) -> str:
    if event.is_vlan:
        return _row([event.action, f"VLAN {event.subject}", _code(event.holder), ""])
    return _row([event.action, *map(_code, (event.subject, event.holder, event.network))])


def _handover(handover: Handover) -> str:
    found = handover.assignment
    cells = (found.ip, found.claim, handover.former_node, handover.new_node)
    return _row([handover.action, *(_code(cell) if cell else "" for cell in cells)])


def _notes(report: Report) -> list[str]:
    summary, plan = report.summary, report.plan
    own = [summary_line(report._replace(summary=summary._replace(foreign=frozenset())))]
    if summary.foreign:
        own.append(f"No schema for {_code(', '.join(sorted(summary.foreign)))}.")
    if plan and plan.verdict == "refused":
        own.append("The accepted revision stays in force.")
    if plan and plan.events and plan.is_provisional:
        own.append("Leases are provisional: a change that is merged first may take them.")
    others = [
        *report.notes,
        *report.rollout.news,
        *(plan.notes if plan else ()),
        *(report.clouds.notes if report.clouds else ()),
    ]
    return [f"- {note}" for note in [*own, *map(_code, others)]]


def _code(value: object) -> str:
    """Take the shortest fence that the text lacks: GitHub ignores one of over 80 backticks."""
    text = clipped(defused(printable(str(value))), _LONGEST_SPAN)
    if "`" not in text:
        return f"`{text or ' '}`"
    runs = set(re.findall("`+", text))
    fence = "`"
    while fence in runs:
        fence += "`"
    return f"{fence} {text} {fence}"


def _row(cells: Iterable[str]) -> str:
    """A table is cut into cells before code spans are read, so bars are escaped in those too."""
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def _left_out(rows: int) -> str:
    return f"_{count(rows, 'row')} left out._\n\n" if rows else ""


def _size(text: str) -> int:
    return len(text.encode())
