"""Gives a value the types and the field names that its schema promises to CEL rules."""

import re
from base64 import b64decode
from collections.abc import Callable
from typing import Any

from reconciler.validation.cel.values import bytes_value, duration_value, timestamp_value
from reconciler.validation.schema import go_times
from reconciler.validation.schema.formats import FORMATS
from reconciler.validation.schema.keywords import item_identity
from reconciler.validation.schema.translate import EMBEDDED, Node, field_schema, list_keys

_ESCAPES = {"__": "__underscores__", ".": "__dot__", "-": "__dash__", "/": "__slash__"}
_RESERVED = """
    as break const continue else false for function if import in let loop namespace null package
    return true var void while
"""
_STRING = {"type": "string"}
_RESOURCE_FIELDS: dict[str, Node] = {
    "apiVersion": _STRING,
    "kind": _STRING,
    "metadata": {"type": "object", "properties": {"name": _STRING, "generateName": _STRING}},
}

Converter = Callable[[Any], Any]


def spellings(name: str) -> tuple[str, ...]:
    """Return the ways in which a rule can name a field."""
    if name in _RESERVED.split():
        return f"__{name}__", name
    return (re.sub(r"__|[-./]", lambda found: _ESCAPES[found[0]], name),)


def declared_fields(node: Node) -> dict[str, Node]:
    fields: dict[str, Node] = node.get("properties", {})
    return fields | _RESOURCE_FIELDS if node.get(EMBEDDED) else fields


def is_unordered(node: Node) -> bool:
    return node.get("x-kubernetes-list-type") in ("set", "map")


def converter(node: Node) -> Converter:
    """A value that cannot be converted stays as it is, and fails only the rules that use it."""
    if "items" in node:
        return _when(list, _for_items(converter(node["items"])))
    if isinstance(node.get("additionalProperties"), dict):
        return _when(dict, _for_values(converter(node["additionalProperties"])))
    match node.get("type"), node.get("format"):
        case "object", _:
            return _for_fields(node)
        case "number", _:
            return _when(int, float)
        case "string", "byte":
            return _when(str, _bytes)
        case "string", "duration":
            return _when(str, _duration)
        case "string", "date" | "date-time":
            return _when(str, _timestamp)
    return _whole_if_possible


def in_order_of(new: Any, old: Any, node: Node) -> Any:
    """Reorder the sets and keyed lists of an old value, so that order makes no difference."""
    if isinstance(new, dict) and isinstance(old, dict):
        return {
            name: in_order_of(new.get(name), value, field_schema(node, name) or {})
            for name, value in old.items()
        }
    if not (isinstance(new, list) and isinstance(old, list) and len(new) == len(old)):
        return old
    if is_unordered(node):
        keys = list_keys(node) or []
        places = {item_identity(keys, item): place for place, item in enumerate(new)}
        if all(item_identity(keys, item) in places for item in old):
            old = sorted(old, key=lambda item: places[item_identity(keys, item)])
    return [in_order_of(*pair, node.get("items", {})) for pair in zip(new, old, strict=True)]


def _when(expected: type, convert: Converter) -> Converter:
    return lambda value: convert(value) if type(value) is expected else value


def _for_items(convert: Converter) -> Converter:
    return lambda items: [convert(item) for item in items]


def _for_values(convert: Converter) -> Converter:
    return lambda mapping: {key: convert(value) for key, value in mapping.items()}


def _for_fields(node: Node) -> Converter:
    fields = {
        name: (spellings(name), converter(field)) for name, field in declared_fields(node).items()
    }
    keeps_unknown = node.get("x-kubernetes-preserve-unknown-fields")

    def convert_fields(mapping: Any) -> Any:
        if not isinstance(mapping, dict):
            return mapping
        converted = {}
        for name, value in mapping.items():
            if name in fields and value is not None:
                names, convert = fields[name]
                for spelling in names:
                    converted[spelling] = convert(value)
            elif keeps_unknown:  # No rule can name this field, but it counts in comparisons.
                converted[f"?{name}"] = value
        return converted

    return convert_fields


def _whole_if_possible(value: Any) -> Any:
    is_whole = type(value) is float and value.is_integer() and abs(value) < 2**63
    return int(value) if is_whole else value


def _bytes(text: str) -> object:
    """The format wants the standard alphabet, yet rules read the one for URLs."""
    is_in_both = FORMATS["byte"].test(text) and "+" not in text and "/" not in text
    return bytes_value(b64decode(text)) if is_in_both else text


def _duration(text: str) -> object:
    length = go_times.nanoseconds(text)
    return text if length is None else duration_value(length)


def _timestamp(text: str) -> object:
    since_1970 = go_times.moment(text)
    return text if since_1970 is None else timestamp_value(*since_1970)
