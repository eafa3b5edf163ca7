"""A report for a terminal."""

import re
from collections.abc import Iterator, Sequence

from reconciler.reports.findings import as_text, printable
from reconciler.reports.report import Plan, Report
from reconciler.reports.words import defused, first_lines, summary_line, use_phrase, verdict_line

_MOST_LINES = 200
_COMMAND_START = re.compile(r"^( *):(?=:)", re.MULTILINE)


def render(report: Report, colour: bool = False) -> str:
    blocks = [as_text(finding, colour) for finding in report.findings]
    closing = [summary_line(report), *report.notes]
    if plan := report.plan:
        blocks += ["\n".join(map(printable, lines)) for lines in _sections(plan)]
        closing += [*plan.notes, verdict_line(plan)]
        if plan.state_commit:
            closing.append(f"The state is now at {plan.state_commit[:12]}.")
    return without_commands("\n\n".join([*blocks, "\n".join(map(printable, closing))]))


def without_commands(lines: str) -> str:
    """Spell out a character of whatever a CI runner would take for a command in its log."""
    return defused(_COMMAND_START.sub(r"\1\\x3a", lines))


def _sections(plan: Plan) -> Iterator[list[str]]:
    sections: dict[str, Sequence[object]] = {
        "Resources": [f"{action} {key}" for action, key in plan.changes],
        "Leases (provisional)" if plan.is_provisional else "Leases": plan.events,
        "Nodes": plan.handovers,
        "Pending": [f"{pending.resource}: {pending.message}" for pending in plan.pending],
        "Pools": [
            f"{key}: {use_phrase(before)} -> {use_phrase(after)}"
            for key, (before, after) in plan.pools.items()
        ],
    }
    for title, items in sections.items():
        if items:
            yield [f"{title}:", *(f"  {line}" for line in first_lines(items, _MOST_LINES))]
