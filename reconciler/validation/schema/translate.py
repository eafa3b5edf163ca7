"""Spells out in plain JSON Schema what a structural schema means to the API server."""

from typing import Any

from reconciler.validation.schema.formats import FORMATS
from reconciler.validation.schema.metadata import (
    ANY_NAME,
    EMBEDDED_METADATA,
    TYPE_FIELDS,
    metadata_rules,
)

Node = dict[str, Any]

EMBEDDED = "x-kubernetes-embedded-resource"
PRESERVE = "x-kubernetes-preserve-unknown-fields"
RULES = "x-kubernetes-validations"
INT_OR_STRING_FORMS = [{"type": "integer"}, {"type": "string"}]
_NO_FIELDS = {"properties": {}, "additionalProperties": False}
JUNCTORS = ("allOf", "anyOf", "oneOf")
_UNCHANGED = (
    *("type", "description", "example"),
    *("minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties"),
)


def field_schema(node: Node, name: str) -> Node | None:
    child = node.get("properties", {}).get(name, node.get("additionalProperties"))
    return child if isinstance(child, dict) else None


def list_keys(node: Node) -> list[str] | None:
    """Return the fields that tell the items of a list apart, if it is a list of that type."""
    is_map = node.get("x-kubernetes-list-type") == "map"
    return node["x-kubernetes-list-map-keys"] if is_map else None


def translate_root(root: Node, name_rule: Node) -> Node:
    return _as_resource(_translate(root, closed=True), name_rule)


def _translate(node: Node, closed: bool) -> Node:
    """Unknown fields are refused where `closed`, which is everywhere outside allOf and its like."""
    plain = {key: node[key] for key in _UNCHANGED if key in node}
    if node.get("enum"):
        plain["enum"] = node["enum"]
    if node.get("required"):
        plain["required"] = list(dict.fromkeys(node["required"]))
    plain |= _scalar_rules(node) | _list_rules(node, closed) | _field_rules(node, closed)
    if node.get("x-kubernetes-int-or-string"):
        plain["type"] = ["integer", "string"]
    junctors = _junctors(node)
    if node.get("nullable"):
        junctors = {"allOf": [{"if": {"type": "null"}, "else": junctors}]} if junctors else {}
        if types := plain.get("type"):
            plain["type"] = [*([types] if isinstance(types, str) else types), "null"]
    plain |= junctors
    if node.get(EMBEDDED):
        plain = _as_resource(plain, ANY_NAME)
        plain["properties"]["metadata"]["allOf"].append(EMBEDDED_METADATA)
        plain["required"] = list(dict.fromkeys([*plain.get("required", []), *TYPE_FIELDS]))
    return plain


def _bounds(node: Node) -> Node:
    rules: Node = {}
    if node.get("type") == "integer" or node.get("x-kubernetes-int-or-string"):
        rules = {"minimum": -(2**63), "maximum": 2**63 - 1}  # Even with `format: int32`.
    for bound, tighter in (("minimum", max), ("maximum", min)):
        exclusive = f"exclusive{bound.title()}"
        if bound in node and node.get(exclusive):
            rules[exclusive] = node[bound]
        elif bound in node:
            rules[bound] = tighter(node[bound], rules[bound]) if bound in rules else node[bound]
    return rules


def _scalar_rules(node: Node) -> Node:
    rules = _bounds(node)
    if any(bound % 1 for bound in rules.values()):
        # The server compares a whole number with the whole part of its bounds.
        whole = {keyword: int(bound) for keyword, bound in rules.items()}
        rules = {"if": {"type": "integer"}, "then": whole, "else": rules}
    if "multipleOf" in node:
        rules["x-multiple-of"] = node["multipleOf"]
    if "pattern" in node:
        rules["x-re2"] = node["pattern"]
    if (name := node.get("format", "").replace("-", "")) in FORMATS:
        rules["format"] = name
        if node.get("type") == "string":  # The server lets a list pass for a string with a format.
            rules |= {"type": ["string", "array"], "items": _NO_FIELDS}
    return rules


def _list_rules(node: Node, closed: bool) -> Node:
    rules: Node = {}
    if "items" in node:
        inherited = {PRESERVE: True} if node.get(PRESERVE) else {}
        rules["items"] = _translate(node["items"] | inherited, closed)
    if node.get("x-kubernetes-list-type") in ("set", "map"):
        rules["x-unique-by"] = list_keys(node) or []
    return rules


def _field_rules(node: Node, closed: bool) -> Node:
    fields = node.get("properties", {})
    rules: Node = {"properties": {name: _translate(fields[name], closed) for name in fields}}
    others = node.get("additionalProperties")
    if isinstance(others, dict):
        rules["additionalProperties"] = _translate(others, closed)
    elif closed and not node.get(PRESERVE) and node.get("type") == "object":
        rules["additionalProperties"] = _NO_FIELDS if others else False
    return rules


def _junctors(node: Node) -> Node:
    rules: Node = {
        junctor: [_translate(branch, closed=False) for branch in node[junctor]]
        for junctor in JUNCTORS
        if node.get(junctor)
    }
    if node.get("anyOf") == INT_OR_STRING_FORMS:
        del rules["anyOf"]  # It repeats int-or-string, and would repeat its finding.
    if "not" in node:
        rules["not"] = _translate(node["not"], closed=False)
    return rules


def _as_resource(plain: Node, name_rule: Node) -> Node:
    """Add the three fields that every resource has, keeping any limits that the schema sets."""
    fields = dict(plain["properties"])
    for name, rules in (TYPE_FIELDS | {"metadata": metadata_rules(name_rule)}).items():
        own = fields.get(name, {})
        limits = {key: own[key] for key in own.keys() - {"type", "additionalProperties"}}
        fields[name] = rules | {"allOf": [limits]}
    return plain | {"properties": fields}
