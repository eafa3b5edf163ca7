"""On an update, the API server lets a bad value pass if the update leaves it as it was."""

from collections.abc import Container
from typing import Any

from reconciler.core.finding import Finding
from reconciler.core.resource import Body, FieldPath
from reconciler.validation.schema.keywords import item_identity
from reconciler.validation.schema.translate import Node, field_schema, list_keys

_ABSENT = object()


def is_ratcheted(
    finding: Finding, root: Node, body: Body, old: Body, old_rules: Container[str]
) -> bool:
    """`old_rules` are those that the old body breaks."""
    if finding.rule == "schema/unknown-field" or finding.path[:1] == ("metadata",):
        return False  # The server checks these apart from the schema.
    if finding.rule == "schema/duplicate-item":
        return finding.rule in old_rules  # One old duplicate turns this check off altogether.
    path = finding.path[:-1] if finding.rule == "schema/required" else finding.path
    return _is_unchanged(path, root, body, old)


def _is_unchanged(path: FieldPath, node: Node, new: Any, old: Any) -> bool:
    """Follow the path as far as old and new can be paired, and compare them there."""
    for step in path:
        if isinstance(step, str) and isinstance(old, dict):
            node, old = field_schema(node, step) or {}, old.get(step, _ABSENT)
        elif isinstance(old, list) and (keys := list_keys(node)):
            wanted = item_identity(keys, new[step])
            node = node["items"]
            old = next((item for item in old if item_identity(keys, item) == wanted), _ABSENT)
        else:
            break
        new = new[step]
    return old is not _ABSENT and item_identity([], new) == item_identity([], old)
