"""Tells resources in a form that Kubernetes refuses from the documents of other tools.

Neither has an apiVersion or a kind at its top. To skip the first would remove its resources.
"""

from reconciler.core.finding import Finding
from reconciler.core.resource import Origin

_IDENTITY = {"apiVersion", "kind", "metadata"}
_BY_LETTERS = {field.lower(): field for field in _IDENTITY}


def overlooked(content: object, origin: Origin) -> Finding | None:
    items = content
    if isinstance(content, dict) and content.keys() <= {"items", "metadata"}:
        items = content.get("items")
    if isinstance(items, list) and items and all(map(_is_resource, items)):
        hint = "Put them under items, with apiVersion: v1 and kind: List beside it."
        return Finding("yaml/list", "these resources are not in a List", origin, hint=hint)
    if not isinstance(content, dict):
        return None
    written = {_BY_LETTERS.get("".join(filter(str.isalpha, key)).lower()): key for key in content}
    if not written.keys() >= _IDENTITY:
        return None
    key = written["apiVersion"]
    message, hint = f"{key!a} is not the key apiVersion", "Write exactly apiVersion and kind."
    return Finding("yaml/key", message, origin, path=(key,), hint=hint, at_key=True)


def _is_resource(item: object) -> bool:
    return isinstance(item, dict) and item.keys() >= _IDENTITY
