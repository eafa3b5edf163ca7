"""The words for what happens in the clouds."""

import json

from reconciler.core.change import CloudChange, FieldChange
from reconciler.core.condition import Condition
from reconciler.core.resource import Key
from reconciler.reports.words import clipped

_LONGEST_VALUE = 200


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
