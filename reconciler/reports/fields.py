"""Describes the fields of a kind from its schema, for `explain` and for the reference pages."""

import json
import textwrap
from collections.abc import Iterator
from typing import Any, NamedTuple

from reconciler.reports.findings import printable

Node = dict[str, Any]

_LIMITS = {
    "default": "default {}",
    "format": "format {}",
    "minimum": "at least {}",
    "maximum": "at most {}",
    "multipleOf": "a multiple of {}",
    "minLength": "at least {} characters",
    "maxLength": "at most {} characters",
    "minItems": "at least {} items",
    "maxItems": "at most {} items",
    "minProperties": "at least {} fields",
    "maxProperties": "at most {} fields",
    "pattern": "matches {}",
}
_WIDTH = 88


class Field(NamedTuple):
    name: str
    node: Node
    is_required: bool = False

    @property
    def type(self) -> str:
        return _type(self.node)

    @property
    def description(self) -> str:
        return " ".join(
            (self.node.get("description") or self._element.get("description", "")).split()
        )

    @property
    def children(self) -> dict[str, "Field"]:
        """Those of each item, for a list or a map."""
        required = self._element.get("required", ())
        fields = self._element.get("properties", {})
        return {name: Field(name, node, name in required) for name, node in fields.items()}

    @property
    def _element(self) -> Node:
        node = self.node
        while inner := _inner(node):
            node = inner
        return node

    def limits(self, quote: str = "{}") -> list[str]:
        """Say what the schema asks of a value. `quote` is the template for a literal."""
        own = ["required"] * self.is_required + list(_limits(self.node, quote))
        if self._element is self.node:
            return own
        return own + [f"each: {limit}" for limit in _limits(self._element, quote)]


def explanation(title: str, field: Field) -> str:
    lines = [f"{title} <{field.type}>", *_details(field, "  ")]
    if children := field.children:
        lines += ["", "Fields:"]
    for child in children.values():
        lines += [f"  {child.name} <{child.type}>", *_details(child, "      ")]
    return "\n".join(map(printable, lines))


def _details(field: Field, indent: str) -> list[str]:
    lines = textwrap.wrap(field.description, _WIDTH)
    if limits := field.limits():
        lines.append(f"({'; '.join(limits)})")
    return [indent + line for line in lines]


def _inner(node: Node) -> Node | None:
    inner = node.get("items") or node.get("additionalProperties")
    return inner if isinstance(inner, dict) else None


def _type(node: Node) -> str:
    if inner := _inner(node):
        return f"{'list' if 'items' in node else 'map'} of {_type(inner)}"
    return (
        "integer or string" if node.get("x-kubernetes-int-or-string") else node.get("type", "any")
    )


def _limits(node: Node, quote: str) -> Iterator[str]:
    def literal(value: object) -> str:
        return quote.format(value if value and isinstance(value, str) else json.dumps(value))

    if "enum" in node:
        yield f"one of {', '.join(map(literal, node['enum']))}"
    for keyword, phrase in _LIMITS.items():
        if keyword in node:
            is_open = node.get(f"exclusive{keyword.title()}")
            yield phrase.format(literal(node[keyword])) + (", exclusive" if is_open else "")
    for rule in node.get("x-kubernetes-validations", ()):
        source = " ".join(rule["rule"].split())
        yield "immutable" if source == "self == oldSelf" else literal(source)
