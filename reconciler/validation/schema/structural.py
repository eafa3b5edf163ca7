"""Decides whether a schema is structural: whether it gives every field exactly one shape."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from reconciler.core.resource import FieldPath
from reconciler.validation.schema.identity import Mistake
from reconciler.validation.schema.translate import (
    EMBEDDED,
    INT_OR_STRING_FORMS,
    JUNCTORS,
    PRESERVE,
    Node,
    field_schema,
)

_LIST_TYPE, _KEYS = "x-kubernetes-list-type", "x-kubernetes-list-map-keys"
_INT_OR_STRING = "x-kubernetes-int-or-string"
_SHAPING = ("type", "description", "title", "default", "nullable", "additionalProperties")


class Site(NamedTuple):
    """A node of a schema, and what follows from its place."""

    path: FieldPath
    node: Node
    outer: Node | None = None
    """Inside allOf and its like, the node outside that gives the same value its shape."""
    has_old_self: bool = True

    def children(self) -> Iterator["Site"]:
        node, outer = self.node, self.outer
        for name, field in node.get("properties", {}).items():
            shape = outer and (field_schema(outer, name) or {})
            yield Site((*self.path, "properties", name), field, shape, self.has_old_self)
        for keyword in ("items", "additionalProperties"):
            if isinstance(node.get(keyword), dict):
                is_paired = keyword != "items" or node.get(_LIST_TYPE) == "map"
                shape = outer and outer.get("items", {})
                path = (*self.path, keyword)
                yield Site(path, node[keyword], shape, self.has_old_self and is_paired)
        shape = node if outer is None else outer
        for junctor in JUNCTORS:
            if node.get(junctor) != INT_OR_STRING_FORMS:
                for index, branch in enumerate(node.get(junctor, ())):
                    yield Site((*self.path, junctor, index), branch, shape)
        if "not" in node:
            yield Site((*self.path, "not"), node["not"], shape)


def _has_sound_keys(node: Node) -> bool:
    item, keys = node.get("items", {}), node.get(_KEYS, [])
    fields = [item.get("properties", {}).get(key, {"type": "object"}) for key in keys]
    return len(set(keys)) == len(keys) > 0 and all(
        field.get("type") not in ("object", "array")
        and not field.get("nullable")
        and (key in item.get("required", ()) or "default" in field)
        for key, field in zip(keys, fields, strict=True)
    )


def _is_atomic(item: Node) -> bool:
    if item.get("type") == "object":
        return item.get("x-kubernetes-map-type") == "atomic"
    return bool(item.get(_LIST_TYPE, "atomic") == "atomic")


def _limits_only_names(metadata: Node) -> bool:
    free = {"type", "properties", "description", "title", "example", "externalDocs"}
    names = metadata.get("properties", {}).keys()
    return metadata.keys() <= free and names <= {"name", "generateName"}


class _Law(NamedTuple):
    keyword: str
    is_broken: Callable[[Node], object]
    message: str
    hint: str


_LAWS = (
    _Law(
        "type",
        lambda node: not (node.get("type") or node.get(_INT_OR_STRING) or node.get(PRESERVE)),
        "is required",
        f"Add a type, or {PRESERVE}: true.",
    ),
    _Law(
        "items",
        lambda node: node.get("type") == "array" and "items" not in node,
        "is required in a list",
        "Add the schema of its items.",
    ),
    _Law(
        "additionalProperties",
        lambda node: node.get("properties") and node.get("additionalProperties", True) is not True,
        "cannot stand beside properties",
        "Remove it: unknown fields are refused anyway.",
    ),
    _Law(
        "uniqueItems",
        lambda node: node.get("uniqueItems"),
        "cannot be true",
        f"Use {_LIST_TYPE}: set.",
    ),
    _Law(
        _INT_OR_STRING,
        lambda node: node.get(_INT_OR_STRING) and (node.get(PRESERVE) or node.get(EMBEDDED)),
        "cannot be combined with preserved or embedded fields",
        "Remove one of the two.",
    ),
    _Law(
        EMBEDDED,
        lambda node: (
            node.get(EMBEDDED)
            and not (node.get("type") == "object" and (node.get("properties") or PRESERVE in node))
        ),
        "needs a mapping with fields",
        f"Set type: object, with properties or {PRESERVE}: true.",
    ),
    _Law(
        _LIST_TYPE,
        lambda node: _LIST_TYPE in node and node.get("type") != "array",
        "is only for lists",
        "Remove it, or set type: array.",
    ),
    _Law(
        _LIST_TYPE,
        lambda node: node.get(_LIST_TYPE) == "set" and not _is_atomic(node.get("items", {})),
        "is set, but the items are not atomic",
        "Use map, or give the items x-kubernetes-map-type: atomic.",
    ),
    _Law(
        _KEYS,
        lambda node: node.get(_KEYS) and node.get(_LIST_TYPE) != "map",
        "is only for keyed lists",
        f"Remove it, or set {_LIST_TYPE}: map.",
    ),
    _Law(
        _KEYS,
        lambda node: node.get(_LIST_TYPE) == "map" and not _has_sound_keys(node),
        "must name the fields that tell items apart",
        "Name each once. Each must be a scalar, not nullable, and required or with a default.",
    ),
)
_ROOT_LAWS = (
    _Law("type", lambda root: root.get("type", "object") != "object", "is wrong", "Use object."),
    _Law("nullable", lambda root: root.get("nullable"), "is not for the root", "Remove it."),
    _Law(
        "additionalProperties",
        lambda root: "additionalProperties" in root,
        "is not for the root",
        "Move it into a field such as spec.",
    ),
    _Law(
        "properties",
        lambda root: not _limits_only_names(root.get("properties", {}).get("metadata", {})),
        "says too much about metadata",
        "Restrict only name and generateName.",
    ),
)


def structural_mistakes(site: Site) -> Iterator[Mistake]:
    """Paths start at the site's node, and each message continues a sentence that names one."""
    if site.outer is None:
        for law in _LAWS if site.path else (*_LAWS, *_ROOT_LAWS):
            if law.is_broken(site.node):
                yield Mistake("not-structural", (law.keyword,), law.message, law.hint)
        return
    hint = "Declare it outside allOf, anyOf, oneOf and not, which may only restrict values."
    for keyword, setting in site.node.items():
        if setting and (keyword in _SHAPING or keyword.startswith("x-kubernetes-")):
            yield Mistake("not-structural", (keyword,), "is inside an alternative", hint, True)
