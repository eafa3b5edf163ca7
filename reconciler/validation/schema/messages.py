"""Rewrites the engine's errors as findings that name the field, the value and the fix."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from jsonschema_rs import ValidationError

from reconciler.core.finding import Finding
from reconciler.core.resource import FieldPath, Resource, format_path
from reconciler.core.suggest import closest
from reconciler.validation.schema import wording
from reconciler.validation.schema.formats import FORMATS
from reconciler.validation.schema.keywords import item_identity
from reconciler.validation.schema.translate import Node
from reconciler.validation.schema.wording import clip, either

_READABLE_PATTERN = 80
_MOST_GUESSES = 50
"""Guessing is slow, so a mapping full of unknown fields gets guesses for the first few."""


class _Failure(NamedTuple):
    """One keyword of one schema node, which one value did not satisfy."""

    resource: Resource
    path: FieldPath
    value: Any
    node: Node
    keyword: str
    at_key: bool

    @property
    def setting(self) -> Any:
        return self.node[self.keyword]

    @property
    def field(self) -> str:
        if self.at_key:
            return f"a key of {format_path(self.path[:-1])}"
        return format_path(self.path) or "the resource"

    @property
    def secret(self) -> bool:
        in_secret = self.resource.key.kind == "Secret" and self.path[:1] != ("metadata",)
        return in_secret or "rootPass" in self.path

    @property
    def subject(self) -> str:
        """The start of a sentence that goes on to say what is wrong with the value."""
        if self.secret or isinstance(self.value, list | dict):
            return self.field
        return f"{self.field} is {wording.show(self.value)}, which"

    def finding(self, rule: str, message: str, hint: str, *below: str | int) -> Finding:
        finding = Finding.on(self.resource, f"schema/{rule}", (*self.path, *below), message, hint)
        return finding._replace(at_key=self.at_key or rule == "unknown-field")


def explain(errors: Iterable[ValidationError], root: Node, resource: Resource) -> list[Finding]:
    """Give each field one finding: a value of the wrong type is not also a wrong choice."""
    failures = {}
    for error in errors:
        failure = _failure(error, root, resource)
        failures[failure.path, failure.keyword, id(failure.node)] = failure
    by_field: dict[tuple[FieldPath, bool], Finding] = {}
    for failure in failures.values():
        for finding in _EXPLAINERS[failure.keyword](failure):
            field = finding.path, finding.at_key
            if field not in by_field or finding.rule == "schema/type":
                by_field[field] = finding
    return list(by_field.values())


def _failure(error: ValidationError, root: Node, resource: Resource) -> _Failure:
    path: list[str | int] = []
    value: Any = resource.body
    for step in error.instance_path:  # The engine gives a key such as "0" as a number.
        path.append(str(step) if isinstance(value, dict) else step)
        value = value[path[-1]]
    if at_key := error.kind.name == "propertyNames":
        error = error.kind.as_dict()["error"]
        value = error.instance
        path.append(value)
    node: Any = root
    for step in error.schema_path[:-1]:
        node = node[str(step) if isinstance(node, dict) else int(step)]
    return _Failure(resource, tuple(path), value, node, str(error.schema_path[-1]), at_key)


def _type(failure: _Failure) -> Iterator[Finding]:
    allowed = [failure.setting] if isinstance(failure.setting, str) else failure.setting
    unintended = ("null", "array") if "string" in allowed else ("null",)
    wanted = [name for name in allowed if name not in unintended]
    nouns = either([wording.TYPE_NAMES[name] for name in wanted])
    found = wording.describe(failure.value, failure.secret)
    hint = wording.retyping_hint(failure.value, wanted, failure.secret)
    if "enum" in failure.node and str(failure.value) not in failure.node["enum"]:
        hint = _choices(failure)
    yield failure.finding("type", f"{failure.field} must be {nouns}, not {found}", hint)


def _enum(failure: _Failure) -> Iterator[Finding]:
    yield failure.finding("enum", f"{failure.subject} is not an allowed value", _choices(failure))


def _choices(failure: _Failure) -> str:
    words = [
        choice if choice and isinstance(choice, str) else wording.show(choice)
        for choice in failure.node["enum"]
    ]
    meant = isinstance(failure.value, str) and closest(clip(failure.value), words)
    return f"Did you mean {meant}?" if meant else f"Use {either(words)}."


def _unknown_fields(failure: _Failure) -> Iterator[Finding]:
    known = failure.node["properties"]
    for name, meant in _guesses(failure).items():
        if meant:
            hint = f"Did you mean {meant}?"
        elif homes := [home for home in known if name in known[home].get("properties", ())]:
            hint = f"It belongs under {either(homes)}: check the indentation."
        else:
            hint = f"Remove it, or use {either(list(known))}." if known else "Remove it."
        message = f"unknown field {format_path((*failure.path, clip(name)))}"
        yield failure.finding("unknown-field", message, hint, name)


def _guesses(failure: _Failure) -> dict[str, str | None]:
    """Pair each unknown field of a mapping with the absent field that it was meant to be."""
    if failure.node.get("additionalProperties") is not False:
        return {}
    known = failure.node["properties"]
    absent = [name for name in known if name not in failure.value]
    unknown = [name for name in failure.value if name not in known]
    guesses = {name: closest(clip(name), absent) for name in unknown[:_MOST_GUESSES]}
    return dict.fromkeys(unknown) | guesses


def _required(failure: _Failure) -> Iterator[Finding]:
    misspelt = set(_guesses(failure).values())
    for name in failure.setting:
        if name not in failure.value and name not in misspelt:
            message = f"{format_path((*failure.path, name))} is required"
            hint = _adding_hint(name, failure.node["properties"].get(name, {}))
            yield failure.finding("required", message, hint, name)


def _adding_hint(name: str, node: Node) -> str:
    if "enum" in node:
        return f"Add {name}: {either([str(choice) for choice in node['enum']])}."
    if "example" in node:
        return f"Add it, as in {name}: {node['example']}."
    if "required" in node:
        return f"Add {name}, with {' and '.join(node['required'])} under it."
    return f"Add {name}. {_summary(node)}".strip()


def _summary(node: Node) -> str:
    sentence = " ".join(node.get("description", "").split()).partition(". ")[0].rstrip(".")
    return sentence and f"{sentence}."


def _pattern(failure: _Failure) -> Iterator[Finding]:
    node = failure.node
    is_readable = len(failure.setting) <= _READABLE_PATTERN or "description" not in node
    form = f"It must match `{failure.setting}`." if is_readable else _summary(node)
    example = f" For example: {node['example']}." if "example" in node else ""
    message = f"{failure.subject} is not in the right form"
    yield failure.finding("pattern", message, node.get("x-hint", form + example))


def _format(failure: _Failure) -> Iterator[Finding]:
    wanted = FORMATS[failure.setting]
    message = f"{failure.subject} is not {wanted.noun}"
    yield failure.finding("format", message, f"Write it like {wanted.example}.")


_BOUNDS = {
    "minimum": ("is too small", "Use {} or more."),
    "maximum": ("is too large", "Use {} or less."),
    "exclusiveMinimum": ("is too small", "Use more than {}."),
    "exclusiveMaximum": ("is too large", "Use less than {}."),
    "multipleOf": ("is not an allowed multiple", "Use a multiple of {}."),
}
_SIZES = {"Length": "character", "Items": "item", "Properties": "field"}


def _bound(failure: _Failure) -> Iterator[Finding]:
    fault, hint = _BOUNDS[failure.keyword]
    yield failure.finding("range", f"{failure.subject} {fault}", hint.format(failure.setting))


def _size(failure: _Failure) -> Iterator[Finding]:
    fault, limit = ("few", "least") if failure.keyword.startswith("min") else ("many", "most")
    unit = _SIZES[failure.keyword[3:]]
    count = "" if failure.secret else f" ({len(failure.value)})"
    hint = f"Use at {limit} {failure.setting} {unit}{'' if failure.setting == 1 else 's'}."
    yield failure.finding("size", f"{failure.subject} has too {fault} {unit}s{count}", hint)


def _duplicates(failure: _Failure) -> Iterator[Finding]:
    keys = failure.setting
    repeats = f"has the same {' and '.join(keys)} as" if keys else "repeats"
    seen: dict[str, int] = {}
    for index, item in enumerate(failure.value):
        first = seen.setdefault(item_identity(keys, item), index)
        if first != index:
            message = f"{failure.field}[{index}] {repeats} {failure.field}[{first}]"
            yield failure.finding("duplicate-item", message, "Change or remove one of them.", index)


_JUNCTORS = {"anyOf": "at least one", "oneOf": "exactly one", "not": "none"}


def _junctor(failure: _Failure) -> Iterator[Finding]:
    count = _JUNCTORS[failure.keyword]
    branches = [failure.setting] if failure.keyword == "not" else failure.setting
    if all("required" in branch and not branch["properties"] for branch in branches):
        fields = ", ".join(" with ".join(branch["required"]) for branch in branches)
        hint = f"Set {count} of: {fields}."
    else:
        hint = _summary(failure.node) or "Compare it with the schema of its kind."
    message = f"{failure.subject} must match {count} of the forms that its schema lists"
    yield failure.finding("alternatives", message, hint)


_METADATA = {
    "x-max-bytes": ("is too large", "Keep its keys and values within 256 KiB in all."),
    "x-at-most-one": ("has both orphan and foregroundDeletion", "Remove one of them."),
    "x-one-controller": ("has more than one controller", "Set controller: true on one only."),
}


def _metadata(failure: _Failure) -> Iterator[Finding]:
    fault, hint = _METADATA[failure.keyword]
    yield failure.finding("metadata", f"{failure.field} {fault}", hint)


_EXPLAINERS: dict[str, Callable[[_Failure], Iterator[Finding]]] = {
    "type": _type,
    "enum": _enum,
    "additionalProperties": _unknown_fields,
    "required": _required,
    "pattern": _pattern,
    "x-re2": _pattern,
    "format": _format,
    "x-unique-by": _duplicates,
    **dict.fromkeys(_BOUNDS, _bound),
    **{end + unit: _size for end in ("min", "max") for unit in _SIZES},
    **dict.fromkeys(_JUNCTORS, _junctor),
    **dict.fromkeys(_METADATA, _metadata),
}
