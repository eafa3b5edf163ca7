"""Rewrites the engine's errors as findings that name the field, the value and the fix."""

from collections.abc import Callable, Iterable, Iterator

from jsonschema_rs import ValidationError

from reconciler.core.finding import Finding
from reconciler.core.resource import FieldPath, Resource, format_path
from reconciler.core.suggest import closest
from reconciler.manifests.secrecy import holds_secret
from reconciler.validation.schema import wording
from reconciler.validation.schema.formats import FORMATS
from reconciler.validation.schema.keywords import item_identity
from reconciler.validation.schema.translate import Node
from reconciler.validation.schema.violation import Violation, trace
from reconciler.validation.schema.wording import clip, either

_READABLE_PATTERN = 80
_MOST_GUESSES = 50
"""Guessing is slow, so a mapping full of unknown fields gets guesses for the first few."""


def explain(errors: Iterable[ValidationError], root: Node, resource: Resource) -> list[Finding]:
    """Give each field one finding: a value of the wrong type is not also a wrong choice."""
    violations = {}
    in_secret = holds_secret(resource.body)
    for error in errors:
        violation = trace(error, root, resource)._replace(in_secret=in_secret)
        violations[violation.path, violation.keyword, id(violation.node)] = violation
    by_field: dict[tuple[FieldPath, bool], Finding] = {}
    for violation in violations.values():
        for finding in _EXPLAINERS[violation.keyword](violation):
            field = finding.path, finding.at_key
            if field not in by_field or finding.rule == "schema/type":
                by_field[field] = finding
    return list(by_field.values())


def _type(violation: Violation) -> Iterator[Finding]:
    allowed = [violation.setting] if isinstance(violation.setting, str) else violation.setting
    unintended = ("null", "array") if "string" in allowed else ("null",)
    wanted = [name for name in allowed if name not in unintended]
    nouns = either([wording.TYPE_NAMES[name] for name in wanted])
    found = wording.describe(violation.value, violation.secret)
    hint = wording.retyping_hint(violation.value, wanted, violation.secret)
    if "enum" in violation.node and str(violation.value) not in violation.node["enum"]:
        hint = _choices(violation)
    yield violation.finding("type", f"{violation.field} must be {nouns}, not {found}", hint)


def _enum(violation: Violation) -> Iterator[Finding]:
    yield violation.finding(
        "enum", f"{violation.subject} is not an allowed value", _choices(violation)
    )


def _choices(violation: Violation) -> str:
    words = [
        choice if choice and isinstance(choice, str) else wording.show(choice)
        for choice in violation.node["enum"]
    ]
    meant = isinstance(violation.value, str) and closest(clip(violation.value), words)
    return f"Did you mean {meant}?" if meant else f"Use {either(words)}."


def _unknown_fields(violation: Violation) -> Iterator[Finding]:
    known = violation.node["properties"]
    for name, meant in _guesses(violation).items():
        homes = [home for home in known if name in known[home].get("properties", ())]
        if violation.secret and not (homes or (meant and name.isalnum())):
            message = f"{violation.field} has an unknown field, which may be part of a secret"
            yield violation.finding(
                "unknown-field", message, "Check its colons, commas and quotes."
            )
            continue
        if meant:
            hint = f"Did you mean {meant}?"
        elif homes:
            hint = f"It belongs under {either(homes)}: check the indentation."
        else:
            hint = f"Remove it, or use {either(list(known))}." if known else "Remove it."
        message = f"unknown field {format_path((*violation.path, clip(name)))}"
        yield violation.finding("unknown-field", message, hint, name)


def _guesses(violation: Violation) -> dict[str, str | None]:
    """Pair each unknown field of a mapping with the absent field that it was meant to be."""
    if violation.node.get("additionalProperties") is not False:
        return {}
    known = violation.node["properties"]
    absent = [name for name in known if name not in violation.value]
    unknown = [name for name in violation.value if name not in known]
    guesses = {name: closest(clip(name), absent) for name in unknown[:_MOST_GUESSES]}
    return dict.fromkeys(unknown) | guesses


def _required(violation: Violation) -> Iterator[Finding]:
    misspelt = set(_guesses(violation).values())
    for name in violation.setting:
        if name not in violation.value and name not in misspelt:
            message = f"{format_path((*violation.path, name))} is required"
            hint = _adding_hint(name, violation.node["properties"].get(name, {}))
            yield violation.finding("required", message, hint, name)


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


def _pattern(violation: Violation) -> Iterator[Finding]:
    node = violation.node
    is_readable = len(violation.setting) <= _READABLE_PATTERN or "description" not in node
    form = f"It must match `{violation.setting}`." if is_readable else _summary(node)
    example = f" For example: {node['example']}." if "example" in node else ""
    message = f"{violation.subject} is not in the right form"
    yield violation.finding("pattern", message, node.get("x-hint", form + example))


def _format(violation: Violation) -> Iterator[Finding]:
    wanted = FORMATS[violation.setting]
    message = f"{violation.subject} is not {wanted.noun}"
    yield violation.finding("format", message, f"Write it like {wanted.example}.")


_BOUNDS = {
    "minimum": ("is too small", "Use {} or more."),
    "maximum": ("is too large", "Use {} or less."),
    "exclusiveMinimum": ("is too small", "Use more than {}."),
    "exclusiveMaximum": ("is too large", "Use less than {}."),
    "x-multiple-of": ("is not an allowed multiple", "Use a multiple of {}."),
}
_SIZES = {"Length": "character", "Items": "item", "Properties": "field"}


def _bound(violation: Violation) -> Iterator[Finding]:
    fault, hint = _BOUNDS[violation.keyword]
    yield violation.finding("range", f"{violation.subject} {fault}", hint.format(violation.setting))


def _size(violation: Violation) -> Iterator[Finding]:
    fault, limit = ("few", "least") if violation.keyword.startswith("min") else ("many", "most")
    unit = _SIZES[violation.keyword[3:]]
    count = "" if violation.secret else f" ({len(violation.value)})"
    hint = f"Use at {limit} {violation.setting} {unit}{'' if violation.setting == 1 else 's'}."
    yield violation.finding("size", f"{violation.subject} has too {fault} {unit}s{count}", hint)


def _duplicates(violation: Violation) -> Iterator[Finding]:
    keys = violation.setting
    repeats = f"has the same {' and '.join(keys)} as" if keys else "repeats"
    seen: dict[str, int] = {}
    for index, item in enumerate(violation.value):
        first = seen.setdefault(item_identity(keys, item), index)
        if first != index:
            message = f"{violation.field}[{index}] {repeats} {violation.field}[{first}]"
            yield violation.finding(
                "duplicate-item", message, "Change or remove one of them.", index
            )


_JUNCTORS = {"anyOf": "at least one", "oneOf": "exactly one", "not": "none"}


def _junctor(violation: Violation) -> Iterator[Finding]:
    count = _JUNCTORS[violation.keyword]
    branches = [violation.setting] if violation.keyword == "not" else violation.setting
    if all("required" in branch and not branch["properties"] for branch in branches):
        fields = ", ".join(" with ".join(branch["required"]) for branch in branches)
        hint = f"Set {count} of: {fields}."
    else:
        hint = _summary(violation.node) or "Compare it with the schema of its kind."
    message = f"{violation.subject} must match {count} of the forms that its schema lists"
    yield violation.finding("alternatives", message, hint)


_METADATA = {
    "x-max-bytes": ("is too large", "Keep its keys and values within 256 KiB in all."),
    "x-at-most-one": ("has both orphan and foregroundDeletion", "Remove one of them."),
    "x-one-controller": ("has more than one controller", "Set controller: true on one only."),
}


def _metadata(violation: Violation) -> Iterator[Finding]:
    fault, hint = _METADATA[violation.keyword]
    yield violation.finding("metadata", f"{violation.field} {fault}", hint)


_EXPLAINERS: dict[str, Callable[[Violation], Iterator[Finding]]] = {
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
