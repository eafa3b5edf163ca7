"""Prunes and fills in defaults as the API server does. Nothing is changed in place."""

from collections.abc import Callable
from typing import Any

from reconciler.validation.schema.metadata import without_null_metadata
from reconciler.validation.schema.translate import EMBEDDED, PRESERVE, Node, field_schema

Filler = Callable[[Any], Any]


def without_nulls(value: Any, node: Node | None) -> Any:
    """Replace each null that the schema forbids by its default, or drop it if it is a field."""
    if node is None:
        return value
    if value is None:
        return None if node.get("nullable") else node.get("default")
    if isinstance(value, list):
        return [without_nulls(item, node.get("items")) for item in value]
    if not isinstance(value, dict):
        return value
    kept = {}
    for name, field in (without_null_metadata(value) if node.get(EMBEDDED) else value).items():
        child = field_schema(node, name)
        pruned = without_nulls(field, child)
        if pruned is not None or child is None or child.get("nullable"):
            kept[name] = pruned
    return kept


def without_unknown_fields(value: Any, node: Node) -> Any:
    if isinstance(value, list) and "items" in node:
        return [without_unknown_fields(item, node["items"]) for item in value]
    if not isinstance(value, dict):
        return value
    kept = {}
    for name, field in value.items():
        if node.get(EMBEDDED) and name in ("apiVersion", "kind", "metadata"):
            kept[name] = field
        elif child := field_schema(node, name):
            kept[name] = without_unknown_fields(field, child)
        elif node.get(PRESERVE):
            kept[name] = field
    return kept


def filler(node: Node) -> Filler | None:
    """Build a function that visits only the branches with defaults; None if there are none."""
    if "items" in node:
        return _for_items(filler(node["items"]))
    if isinstance(node.get("additionalProperties"), dict):
        return _for_values(filler(node["additionalProperties"]))
    fields = node.get("properties", {})
    defaults = {name: field["default"] for name, field in fields.items() if "default" in field}
    nested = {name: fill for name, field in fields.items() if (fill := filler(field))}
    return _for_fields(defaults, nested) if defaults or nested else None


def _for_items(fill: Filler | None) -> Filler | None:
    if fill is None:
        return None
    return lambda value: [fill(item) for item in value] if isinstance(value, list) else value


def _for_values(fill: Filler | None) -> Filler | None:
    if fill is None:
        return None
    return lambda value: (
        {k: fill(v) for k, v in value.items()} if isinstance(value, dict) else value
    )


def _for_fields(defaults: dict[str, Any], nested: dict[str, Filler]) -> Filler:
    def fill_fields(value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        filled = dict(value)
        for name, default in defaults.items():
            filled.setdefault(name, default)
        for name, fill in nested.items():
            if name in filled:
                filled[name] = fill(filled[name])
        return filled

    return fill_fields
