"""Checks the shape of what users write in a CRD, with jsonschema, before anything relies on it."""

import json
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from jsonschema import Draft7Validator, ValidationError

from reconciler.core.resource import FieldPath
from reconciler.core.suggest import closest
from reconciler.validation.schema import wording
from reconciler.validation.schema.identity import Mistake
from reconciler.validation.schema.translate import EMBEDDED, JUNCTORS, PRESERVE, RULES, Node


def _mapping(fields: Node, *required: str) -> Node:
    closed = {"type": "object", "additionalProperties": False}
    return closed | {"properties": fields, "required": list(required)}


def _list(item: Node) -> Node:
    return {"type": "array", "items": item}


def _name(pattern: str, form: str) -> Node:
    return {"type": "string", "pattern": rf"^(?:{pattern})\Z", "description": form}


_STRING, _BOOLEAN, _OBJECT = {"type": "string"}, {"type": "boolean"}, {"type": "object"}
_COUNT = {"type": "integer", "minimum": 0, "maximum": 2**63 - 1, "description": "0 or more"}
_LABEL = _name("[a-z]([-a-z0-9]{0,61}[a-z0-9])?", "lower-case letters, digits and dashes")
_KIND = _name("[A-Za-z]([-A-Za-z0-9]{0,61}[A-Za-z0-9])?", "letters, digits and dashes")
_GROUP = _name(r"((?!-)[-a-z0-9]++(?<!-)\.)+(?!-)[-a-z0-9]++(?<!-)", "a domain such as example.com")

_NAMES = {
    **dict.fromkeys(["plural", "singular"], _LABEL),
    **dict.fromkeys(["kind", "listKind"], _KIND),
    **dict.fromkeys(["shortNames", "categories"], _list(_LABEL)),
}
_VERSION = {
    "name": _LABEL,
    **dict.fromkeys(["served", "storage", "deprecated"], _BOOLEAN),
    "deprecationWarning": _STRING,
    "schema": _mapping({"openAPIV3Schema": _OBJECT}, "openAPIV3Schema"),
    "subresources": _mapping({"status": _OBJECT, "scale": _OBJECT}),
    **dict.fromkeys(["additionalPrinterColumns", "selectableFields"], _list(_OBJECT)),
}
_SPEC = {
    "group": _GROUP,
    "names": _mapping(_NAMES, "kind", "plural"),
    "scope": {"enum": ["Namespaced", "Cluster"]},
    "versions": _list(_mapping(_VERSION, "name", "schema")),
    "conversion": _OBJECT,
    "preserveUnknownFields": {"enum": [False]},
}
_DEFINITION = {
    "apiVersion": {"enum": ["apiextensions.k8s.io/v1"]},
    "kind": {},
    "metadata": _OBJECT | {"properties": {"name": _STRING}, "required": ["name"]},
    "spec": _mapping(_SPEC, "group", "names", "scope", "versions"),
    "status": _OBJECT,
}
_RULE = {
    **dict.fromkeys(["rule", "message", "messageExpression", "fieldPath"], _STRING),
    "reason": {
        "enum": [f"FieldValue{why}" for why in ("Invalid", "Forbidden", "Required", "Duplicate")]
    },
    "optionalOldSelf": _BOOLEAN,
}
_NODE = {
    "type": {"enum": ["object", "array", "string", "integer", "number", "boolean"]},
    **dict.fromkeys(["description", "title", "format", "pattern"], _STRING),
    **{name: {} for name in ["default", "example"]},
    **{name: {"type": "number"} for name in ["minimum", "maximum"]},
    "multipleOf": {"type": "number", "exclusiveMinimum": 0, "description": "more than 0"},
    **{end + unit: _COUNT for end in ("min", "max") for unit in ("Length", "Items", "Properties")},
    **dict.fromkeys(["exclusiveMinimum", "exclusiveMaximum", "nullable"], _BOOLEAN),
    **dict.fromkeys(["uniqueItems", "x-kubernetes-int-or-string", EMBEDDED], _BOOLEAN),
    **dict.fromkeys(["items", "not", "externalDocs"], _OBJECT),
    **dict.fromkeys(JUNCTORS, _list(_OBJECT)),
    **dict.fromkeys(["required", "x-kubernetes-list-map-keys"], _list(_STRING)),
    "enum": {"type": "array"},
    "properties": _OBJECT | {"additionalProperties": _OBJECT},
    "additionalProperties": {"type": ["object", "boolean"]},
    "x-kubernetes-list-type": {"enum": ["atomic", "set", "map"]},
    "x-kubernetes-map-type": {"enum": ["atomic", "granular"]},
    PRESERVE: {"enum": [True]},
    RULES: _list(_mapping(_RULE, "rule")),
}
_DEFINITION_SHAPE = Draft7Validator(_mapping(_DEFINITION, "metadata", "spec"))
_NODE_SHAPE = Draft7Validator(_mapping(_NODE))


def definition_mistakes(body: Node) -> list[Mistake]:
    """Check a CRD down to, but not inside, its schemas."""
    return [found for error in _DEFINITION_SHAPE.iter_errors(body) for found in _explain(error)]


def node_mistakes(node: Node) -> list[Mistake]:
    """Check the keywords of one node, but not of those below it.

    A message is the rest of a sentence that starts with the path. Most nodes differ only in their
    descriptions and children, so few need asking about.
    """
    return _outline_mistakes(json.dumps({key: _outline(key, node[key]) for key in node}))


def _outline(keyword: str, setting: Any) -> Any:
    if keyword == "description" and isinstance(setting, str):
        return ""
    if keyword == "properties" and isinstance(setting, dict):
        return {name: field for name, field in setting.items() if not isinstance(field, dict)}
    return {} if isinstance(setting, dict) else setting


@lru_cache(maxsize=4096)
def _outline_mistakes(outline: str) -> list[Mistake]:
    errors = _NODE_SHAPE.iter_errors(json.loads(outline))
    return list(dict.fromkeys(found for error in errors for found in _explain(error)))


def _explain(error: ValidationError) -> Iterator[Mistake]:
    path: FieldPath = tuple(error.absolute_path)
    value: Any = error.instance
    setting: Any = error.validator_value
    shape: Any = error.schema
    match error.validator:
        case "required":
            for name in (name for name in setting if name not in value):
                yield Mistake("required", (*path, name), "is required", f"Add {name}.")
        case "additionalProperties":
            for name in (name for name in value if name not in shape["properties"]):
                meant = closest(wording.clip(name), shape["properties"])
                hint = f"Did you mean {meant}?" if meant else "Remove it."
                yield Mistake("unknown-field", (*path, name), "is not a field of a CRD", hint, True)
        case "type":
            wanted = [setting] if isinstance(setting, str) else setting
            nouns = wording.either([wording.TYPE_NAMES[name] for name in wanted])
            message = f"must be {nouns}, not {wording.describe(value)}"
            yield Mistake("type", path, message, wording.retyping_hint(value, wanted))
        case _:
            form = shape.get("description") or wording.either([*map(wording.show, setting)])
            yield Mistake("crd", path, f"cannot be {wording.show(value)}", f"Use {form}.")
