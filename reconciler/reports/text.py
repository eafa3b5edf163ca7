"""A report for a terminal."""

import re
from collections.abc import Iterator, Sequence

from reconciler.reports.clouds import change_line, field_lines, unready_line
from reconciler.reports.findings import as_text, printable
from reconciler.reports.report import CloudReport, Plan, Report
from reconciler.reports.words import defused, first_lines, summary_line, use_phrase, verdict_line

_Sections = dict[str, Sequence[object]]

_MOST_LINES = 200
_COMMAND_START = re.compile(r"^( *):(?=:)", re.MULTILINE)


def render(report: Report, colour: bool = False) -> str:
    blocks = [as_text(finding, colour) for finding in report.findings]
    closing = [summary_line(report), *report.notes, *(report.clouds.notes if report.clouds else ())]
    blocks += _blocks(_plan_sections(report.plan) if report.plan else {})
    blocks += _blocks(_cloud_sections(report.clouds) if report.clouds else {})
    blocks += _blocks({"Control plane": report.rollout.news})
    if plan := report.plan:
        closing += [*plan.notes, verdict_line(report)]
        if plan.state_commit:
            closing.append(f"The state is now at {plan.state_commit[:12]}.")
    return without_commands("\n\n".join([*blocks, "\n".join(map(printable, closing))]))


def without_commands(lines: str) -> str:
    """Spell out a character of whatever a CI runner would take for a command in its log."""
    return defused(_COMMAND_START.sub(r"\1\\x3a", lines))


def render_clouds(clouds: CloudReport) -> str:
    return without_commands(
        "\n\n".join([*_blocks(_cloud_sections(clouds)), *map(printable, clouds.notes)])
    )


def _cloud_sections(clouds: CloudReport) -> _Sections:
    changes = [
        line
        for change in clouds.changes
        for line in (change_line(change), *(f"    {field}" for field in field_lines(change)))
    ]
    return {
        "Clouds": changes,
        "Not ready": [unready_line(*each) for each in clouds.unready.items()],
    }


def _plan_sections(plan: Plan) -> _Sections:
    resources = "Resources (held)" if plan.verdict == "held" else "Resources"
    return {
        resources: [f"{action} {key}" for action, key in plan.changes],
        "Leases (provisional)" if plan.is_provisional else "Leases": plan.events,
        "Nodes": plan.handovers,
        "Pending": [f"{pending.resource}: {pending.message}" for pending in plan.pending],
        "Pools": [
            f"{key}: {use_phrase(before)} -> {use_phrase(after)}"
            for key, (before, after) in plan.pools.items()
        ],
    }


def _blocks(sections: _Sections) -> Iterator[str]:
    for title, items in sections.items():
        if items:
            lines = [f"{title}:", *(f"  {line}" for line in first_lines(items, _MOST_LINES))]
            yield "\n".join(map(printable, lines))
