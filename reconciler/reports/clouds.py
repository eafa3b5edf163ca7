"""The words for what happens in the clouds."""

import json
from collections import Counter

from reconciler.core.change import CloudChange, FieldChange
from reconciler.core.condition import Condition
from reconciler.core.resource import Key
from reconciler.reports.findings import printable
from reconciler.reports.report import CloudReport
from reconciler.reports.words import clipped, count, first_lines

_LONGEST_VALUE = 200
_MOST_LINES = 500


def change_line(change: CloudChange) -> str:
    drift = " (drift)" if change.is_drift else ""
    return f"{change.action} {change.subject} of {change.resource}{drift}"


def field_lines(change: CloudChange) -> list[str]:
    return [_field_line(field, change.action == "create") for field in change.fields]


def _field_line(field: FieldChange, is_new: bool) -> str:
    before, after = (clipped(json.dumps(value), _LONGEST_VALUE) for value in field[1:3])
    return f"{field.field}: {after}" if is_new else f"{field.field}: {before} -> {after}"


def unready_line(key: Key, condition: Condition) -> str:
    return ": ".join(filter(None, [str(key), condition.reason, condition.message]))


def cloud_commit_message(report: CloudReport) -> str:
    actions = Counter(change.action for change in report.changes)
    tally = ", ".join(f"{action} {count(number, 'object')}" for action, number in actions.items())
    paragraphs = [
        [f"Drive the clouds: {tally}" if tally else "Record what the clouds hold"],
        first_lines([*map(change_line, report.changes)], _MOST_LINES),
        first_lines([unready_line(*each) for each in report.unready.items()], _MOST_LINES),
    ]
    return "\n\n".join("\n".join(map(printable, lines)) for lines in paragraphs if lines)
