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
)

_LIST_TYPE, _KEYS = "x-kubernetes-list-type", "x-kubernetes-list-map-keys"
_INT_OR_STRING = "x-kubernetes-int-or-string"
_SHAPING = ("type", "description", "title", "default", "nullable", "additionalProperties")


class Site(NamedTuple):
    """A node of a schema, and what follows from its place."""

    path: FieldPath
    node: Node
    is_alternative: bool = False
    """Inside allOf, anyOf, oneOf or not."""
    has_old_self: bool = True

    def children(self) -> Iterator["Site"]:
        node = self.node
        for name, field in node.get("properties", {}).items():
            yield self._child(field, "properties", name)
        if isinstance(node.get("additionalProperties"), dict):
            yield self._child(node["additionalProperties"], "additionalProperties")
        if "items" in node:
            is_paired = self.has_old_self and node.get(_LIST_TYPE) == "map"
            yield self._child(node["items"], "items")._replace(has_old_self=is_paired)
        for junctor in JUNCTORS:
            if node.get(junctor) != INT_OR_STRING_FORMS:
                for index, branch in enumerate(node.get(junctor, ())):
                    yield self._child(branch, junctor, index)._replace(is_alternative=True)
        if "not" in node:
            yield self._child(node["not"], "not")._replace(is_alternative=True)

    def _child(self, node: Node, *steps: str | int) -> "Site":
        return Site((*self.path, *steps), node, self.is_alternative, self.has_old_self)


def _has_sound_keys(node: Node) -> bool:
    item, keys = node.get("items", {}), node.get(_KEYS, [])
    fields = [item.get("properties", {}).get(key, {"type": "object"}) for key in keys]
    is_keyed = item.get("type") == "object" and len(set(keys)) == len(keys) > 0
    return is_keyed and all(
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
        "x-kubernetes-map-type",
        lambda node: "x-kubernetes-map-type" in node and node.get("type") != "object",
        "is only for mappings",
        "Remove it, or set type: object.",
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
    if not site.is_alternative:
        for law in _LAWS if site.path else (*_LAWS, *_ROOT_LAWS):
            if law.is_broken(site.node):
                yield Mistake("not-structural", (law.keyword,), law.message, law.hint)
        return
    hint = "Declare it outside allOf, anyOf, oneOf and not, which may only restrict values."
    for keyword, setting in site.node.items():
        if setting and (keyword in _SHAPING or keyword.startswith("x-kubernetes-")):
            yield Mistake("not-structural", (keyword,), "is inside an alternative", hint, True)
