"""Says in words what a commit on the state branch does."""

from collections import Counter
from collections.abc import Iterable, Sequence

from reconciler.reports.clouds import change_line, unready_line
from reconciler.reports.findings import printable
from reconciler.reports.report import CloudReport, Plan
from reconciler.reports.words import count, first_lines, tally
from reconciler.state.head import Head

_MOST_LINES = 500
_VERBS = {"accepted": "Accept", "refused": "Refuse", "held": "Hold"}


def commit_message(plan: Plan, before: Head, after: Head) -> str:
    is_news = after._replace(approvals=()) != before._replace(approvals=())
    verb = _VERBS[plan.verdict] if is_news else "Revisit"
    totals = tally(plan.events, plan.handovers)
    subject = f"{verb} {plan.commit[:12]}" + (f": {totals}" if totals else "")
    faults = after.refused.faults if after.refused else ()
    paragraphs = [
        [subject],
        plan.notes,
        [f"{fault.file}:{fault.line}: {fault.rule}" for fault in faults],
        [f"It {after.held.reason}; approve {after.held.digest}."] if after.held else [],
        first_lines(plan.events, _MOST_LINES),
        first_lines(plan.handovers, _MOST_LINES),
        first_lines(
            [f"pending {found.resource}: {found.reason}" for found in plan.pending], _MOST_LINES
        ),
        [f"Source: {plan.commit}"],
    ]
    return _joined(paragraphs)


def cloud_commit_message(report: CloudReport) -> str:
    actions = Counter(change.action for change in report.changes)
    totals = ", ".join(f"{action} {count(number, 'object')}" for action, number in actions.items())
    paragraphs = [
        [f"Drive the clouds: {totals}" if totals else "Record what the clouds hold"],
        first_lines([*map(change_line, report.changes)], _MOST_LINES),
        first_lines([unready_line(*each) for each in report.unready.items()], _MOST_LINES),
    ]
    return _joined(paragraphs)


def _joined(paragraphs: Iterable[Sequence[str]]) -> str:
    return "\n\n".join("\n".join(map(printable, lines)) for lines in paragraphs if lines)
