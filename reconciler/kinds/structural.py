"""Turns a model into a structural schema: the subset of JSON Schema that a CRD may hold."""

from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode, JsonSchemaValue
from pydantic_core import CoreSchema, core_schema

from reconciler.kinds.base import overlay

_PRESERVE = "x-kubernetes-preserve-unknown-fields"
_INT_OR_STRING = [{"type": "integer"}, {"type": "string"}]


class StructuralSchema(GenerateJsonSchema):
    """Emits no `$ref`, no `const`, no null and no titles.

    A field with a default is never listed as required. The API server fills defaults in first, so
    its verdict is the same, while an editor would ask for a field that may be left out.
    """

    def generate(self, schema: CoreSchema, mode: JsonSchemaMode = "validation") -> JsonSchemaValue:
        root = super().generate(schema, mode)
        return _restructure(root, root.pop("$defs", {}))

    def sort(self, value: JsonSchemaValue, parent_key: str | None = None) -> JsonSchemaValue:
        """Keep fields in the order of the model."""
        return value

    def model_schema(self, schema: core_schema.ModelSchema) -> JsonSchemaValue:
        node = super().model_schema(schema)
        for mark in schema["cls"].marks:
            node = overlay(node, mark.keywords)
        return node

    def nullable_schema(self, schema: core_schema.NullableSchema) -> JsonSchemaValue:
        """In a model, None stands for a field that was left out."""
        return self.generate_inner(schema["schema"])

    def any_schema(self, schema: core_schema.AnySchema) -> JsonSchemaValue:
        return {_PRESERVE: True}


def _restructure(node: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    if "$ref" in node:
        node = overlay(definitions[node["$ref"].rpartition("/")[2]], node)
    node = {key: value for key, value in node.items() if key not in ("$ref", "title")}
    _respell(node)
    for name, field in node.get("properties", {}).items():
        node["properties"] = node["properties"] | {name: _restructure(field, definitions)}
    for key in ("items", "additionalProperties"):
        if key in node:
            node[key] = _restructure(node[key], definitions)
    return node


def _respell(node: dict[str, Any]) -> None:
    """Replace the keywords that Kubernetes spells differently."""
    if node.get("default") is None:
        node.pop("default", None)
    if "const" in node:
        node["enum"] = [node.pop("const")]
    if examples := node.pop("examples", None):
        node["example"] = examples[0]
    if node.get("anyOf") == _INT_OR_STRING:
        node["x-kubernetes-int-or-string"] = True
    if isinstance(node.get("additionalProperties"), bool) and node.pop("additionalProperties"):
        node[_PRESERVE] = True
    for exclusive, bound in (("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")):
        if exclusive in node:
            node[bound], node[exclusive] = node[exclusive], True
