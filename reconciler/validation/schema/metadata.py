"""The API server's rules for metadata, as JSON Schema, so that one pass checks a whole document.

These patterns are ours and mean the same to every engine, so they skip the slower call to RE2.
"""

from typing import Any

from reconciler.core.resource import Body

_Rule = dict[str, Any]

_LABEL = "[a-z0-9]([-a-z0-9]*[a-z0-9])?"
_SUBDOMAIN = rf"{_LABEL}(\.{_LABEL})*"
_WORD = "[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?"
_ENDS = "starting and ending with a letter or digit"
_WORD_HINT = f"at most 63 letters, digits, dashes, dots and underscores, {_ENDS}"


def _text(pattern: str, hint: str, **limits: Any) -> _Rule:
    return {"type": "string", "pattern": f"^(?:{pattern})$", "x-hint": hint, **limits}


def _qualified_name(prefix: str) -> _Rule:
    hint = f"Use {_WORD_HINT}, after an optional prefix such as example.com/."
    # With a class beyond ASCII, this one pattern would take longer to compile than a whole schema.
    short_prefix = {"pattern": r"^([\x00-.0-\x7f]{1,253}/)?[^/]*$", "x-hint": hint}
    return _text(f"({prefix}/)?{_WORD}", hint, allOf=[short_prefix])


def _mapping(fields: dict[str, _Rule], **rules: Any) -> _Rule:
    return {"type": "object", "properties": fields, "additionalProperties": False, **rules}


SUBDOMAIN_NAME = _text(
    _SUBDOMAIN,
    f"Use at most 253 lower-case letters, digits, dashes and dots, each part {_ENDS}.",
    maxLength=253,
)
LABEL_NAME = _text(
    _LABEL, f"Use at most 63 lower-case letters, digits and dashes, {_ENDS}.", maxLength=63
)
ANY_NAME = _text(
    r"|[^/%.][^/%]*|\.[^/%.][^/%]*|\.\.[^/%]+", "Leave out / and %; avoid . and .. too."
)

_STRING = {"type": "string"}
_FILLED = {"type": "string", "minLength": 1}
_TIME = {"type": "string", "format": "datetime"}
_OWNER = _mapping(
    {
        "apiVersion": _text("([^/]*/)?[^/]+", "Write a version, or group/version."),
        **dict.fromkeys(["kind", "name", "uid"], _FILLED),
        **{name: {"type": ["boolean", "null"]} for name in ["controller", "blockOwnerDeletion"]},
    },
    required=["apiVersion", "kind", "name", "uid"],
)
_MANAGED = _mapping(
    {
        **dict.fromkeys(
            ["manager", "operation", "apiVersion", "fieldsType", "subresource"], _STRING
        ),
        **{name: {} for name in ["time", "fieldsV1"]},
    }
)
_FIELDS: dict[str, _Rule] = {
    "namespace": LABEL_NAME | {"pattern": f"^({_LABEL})?$"},
    "labels": {
        "type": "object",
        "propertyNames": _qualified_name(_SUBDOMAIN),
        "additionalProperties": _text(f"({_WORD})?", f"Use {_WORD_HINT}."),
    },
    "annotations": {
        "type": "object",
        "propertyNames": _qualified_name(_SUBDOMAIN.replace("a-z", "A-Za-z")),
        "additionalProperties": _STRING,
        "x-max-bytes": 256 * 1024,
    },
    "finalizers": {
        "type": "array",
        "items": _qualified_name(_SUBDOMAIN),
        "x-at-most-one": ["orphan", "foregroundDeletion"],
    },
    "ownerReferences": {"type": "array", "items": _OWNER, "x-one-controller": True},
    "managedFields": {"type": "array", "items": _MANAGED},
    **dict.fromkeys(["uid", "resourceVersion", "selfLink"], _STRING),
    **dict.fromkeys(["creationTimestamp", "deletionTimestamp"], _TIME),
    **{name: {"type": "integer"} for name in ["generation", "deletionGracePeriodSeconds"]},
}

TYPE_FIELDS = {
    "apiVersion": _text("[^/]+|[^/]*/[^/]*", "Write a version, or group/version."),
    "kind": _text(
        "[A-Za-z]([-A-Za-z0-9]{0,61}[A-Za-z0-9])?",
        "Use at most 63 letters, digits and dashes, starting with a letter.",
    ),
}
"""The rules for a resource that is embedded in another."""

_OPERATION = {"properties": {"operation": {"enum": ["Apply", "Update"]}}, "required": ["operation"]}
EMBEDDED_METADATA = {
    "properties": {"generation": {"minimum": 0}, "managedFields": {"items": _OPERATION}}
}
"""At the top of a resource, the server overwrites these fields before it checks them."""


def metadata_rules(name: _Rule) -> _Rule:
    """Return the schema of metadata, given the rule for names, which depends on the kind."""
    prefix = name | {"pattern": f"^$|{name['pattern']}|^{_unfinished(name)}$"}
    return _mapping({"name": name, "generateName": prefix, **_FIELDS})


def _unfinished(name: _Rule) -> str:
    """Before it checks a prefix that ends in a dash, the server turns the last two bytes to `a`."""
    if name is ANY_NAME:
        return r"\.\.?"
    parts = rf"({_LABEL}\.)*" if name is SUBDOMAIN_NAME else ""
    return rf"{parts}([a-z0-9][-a-z0-9]*)?[\x00-\x7f]-"


def without_null_metadata(body: Body) -> Body:
    """Read nulls in metadata as Go does: a null field is absent, and a null label is empty."""
    if "metadata" not in body:
        return body
    metadata = body["metadata"]
    if metadata is None:
        return {name: value for name, value in body.items() if name != "metadata"}
    if not isinstance(metadata, dict):
        return body
    known = {"name", "generateName", *_FIELDS}
    kept = {k: v for k, v in metadata.items() if v is not None or k not in known}
    for field in ("labels", "annotations"):
        if isinstance(kept.get(field), dict):
            kept[field] = {k: "" if v is None else v for k, v in kept[field].items()}
    return {**body, "metadata": kept}
