"""Reads the text of a CEL rule beside its schema.

The engine knows nothing of schemas, and a full parse is too slow for the hundreds of rules in a
large CRD. What matters here shows in chains of names, such as `self.spec.ports`.
"""

import re
from collections.abc import Iterator

from reconciler.validation.cel.source import STRING_OR_COMMENT
from reconciler.validation.schema.rule_values import declared_fields, is_unordered, spellings
from reconciler.validation.schema.translate import Node

_STEP = r"\s*\.\??\s*(\w++)(?!\s*\()"
_CHAIN = rf"(?<![\w.?])(?P<chain>(?:self|oldSelf)\b(?:{_STEP})*+)"
_COMPARISON = (
    rf"(?P<before>(?:^|[(,?:&|])\s*){_CHAIN}\s*(?P<sign>[=!])=\s*"
    r"(?P<other>\[[^\[\]]*\]|[\w.]+)(?=\s*(?:$|[),?:&|]))"
)
_CASTS = {
    "string": "string({})",
    "integer": "int({})",
    "number": "double({})",
    "boolean": "bool({})",
    "array": "[{}]",
    "object": "{{'': {}}}",
}
_FORMAT_CASTS = {
    "byte": "bytes({})",
    "duration": "duration({})",
    **dict.fromkeys(["date", "date-time"], "timestamp({})"),
}


def chains(source: str) -> list[list[str]]:
    """Return each use of self or oldSelf, with the fields selected from it."""
    found = _outside_strings(_CHAIN).finditer(source)
    return [re.findall(r"\w+", use["chain"]) for use in found if use["chain"]]


def undeclared_field(source: str, node: Node) -> tuple[str, list[str]] | None:
    """Return a field that the rule reads and the schema lacks, and the fields that it could be."""
    for _, *steps in chains(source):
        at = node
        for step in steps:
            if _is_closed(at) and step not in _fields(at):
                return step, list(_fields(at))
            at = _follow(at, [step])
    below = list(_descendants(node))
    if "{" in source or not all(map(_is_closed, below)):
        return None
    known = [name for each in below for name in _fields(each)]  # What loop variables may have.
    selected = _outside_strings(r"(?:[a-zA-Z_]\w*+|[)\]])(?=\.\??(?P<name>\w++)(?!\s*[(.]))")
    names = (found["name"] for found in selected.finditer(source) if found["name"])
    return next(((name, known) for name in names if name not in known and name[0].islower()), None)


def with_types(source: str, node: Node, old_is_optional: bool) -> str:
    """Give each field its type, so that the engine's checker sees `self.count == 'a'`.

    The result is for compiling only.
    """

    def cast(found: re.Match[str]) -> str:
        if not found["chain"] or found["has"] or "?" in found["chain"]:
            return found[0]
        variable, *steps = re.findall(r"\w+", found["chain"])
        field = {} if old_is_optional and variable == "oldSelf" else _follow(node, steps)
        kind = field.get("type", "")
        special = _FORMAT_CASTS.get(field.get("format", "")) if kind == "string" else None
        return (special or _CASTS.get(kind, "{}")).format(found[0])

    if "null" in source:  # The engine allows fewer types to be compared with it than the server.
        return source
    return _outside_strings(rf"(?P<has>\bhas\s*\(\s*)?{_CHAIN}").sub(cast, source)


def with_unordered_comparisons(source: str, node: Node) -> str:
    """Make `self.tags == ['a', 'b']` ignore order, if the field is a set or a keyed list."""

    def rewrite(found: re.Match[str]) -> str:
        one, other = found["chain"], found["other"]
        if not one or "?" in one or not is_unordered(_follow(node, re.findall(r"\w+", one)[1:])):
            return found[0]
        same = f"(size({one}) == size({other}) && sets.contains({one}, {other}))"
        return f"{found['before']}{'!' if found['sign'] == '!' else ''}{same}"

    return _outside_strings(_COMPARISON).sub(rewrite, source)


def _outside_strings(pattern: str) -> re.Pattern[str]:
    return re.compile(f"{STRING_OR_COMMENT}|{pattern}", re.DOTALL)


def _fields(node: Node) -> dict[str, Node]:
    declared = declared_fields(node)
    return {spelling: declared[name] for name in declared for spelling in spellings(name)}


def _is_closed(node: Node) -> bool:
    return "type" in node and not isinstance(node.get("additionalProperties"), dict)


def _follow(node: Node, steps: list[str]) -> Node:
    """Return the schema at the end of a chain, or an empty one if it is not known."""
    for step in steps:
        child = _fields(node).get(step, node.get("additionalProperties"))
        node = child if isinstance(child, dict) else {}
    return node


def _descendants(node: Node) -> Iterator[Node]:
    yield node
    for child in [node["items"]] if "items" in node else declared_fields(node).values():
        yield from _descendants(child)
