"""Turns the CustomResourceDefinitions of a repository into kinds. Slow to import."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Any

from reconciler.core.finding import Finding
from reconciler.core.resource import Body, Document, Key, format_path, value_at
from reconciler.validation.schema import foreign, wording
from reconciler.validation.schema.identity import Mistake
from reconciler.validation.schema.kind import DEFINITION, Kind, Version
from reconciler.validation.schema.soundness import schema_mistakes
from reconciler.validation.schema.structure import Schema
from reconciler.validation.schema.vetting import definition_mistakes

_Kinds = Mapping[tuple[str, str], Kind]
_APPROVAL = "api-approved.kubernetes.io"


def read_kinds(definitions: Iterable[Document], builtin: _Kinds) -> tuple[_Kinds, list[Finding]]:
    """The kind of a faulty CRD is added without a schema, so only the CRD gets findings.

    A CRD for a built-in kind is passed over: drivers rely on the schemas that they were built for.
    """
    kinds, findings = dict(builtin), list[Finding]()
    for document in definitions:
        body = _without_nulls(document.body) if document.has_nulls else document.body
        group, name = _text(body, "spec", "group"), _text(body, "spec", "names", "kind")
        if (group, name) in builtin:
            continue
        mistakes = definition_mistakes(body) or [*_clashes(body, kinds), *_spec_mistakes(body)]
        findings += [_finding(mistake, document) for mistake in dict.fromkeys(mistakes)]
        if group and name:
            kinds[group, name] = _unusable_kind(group, name, body) if mistakes else _kind(body)
    return kinds, findings


def _kind(body: Body) -> Kind:
    spec, names = body["spec"], body["spec"]["names"]
    versions = {
        version["name"]: Version(
            version["name"],
            partial(Schema, version["schema"]["openAPIV3Schema"]),
            "status" in version.get("subresources", {}),
        )
        for version in spec["versions"]
        if version.get("served")
    }
    aliases = (*names.get("shortNames", ()), *filter(None, [names.get("singular")]))
    is_namespaced = spec["scope"] == "Namespaced"
    return Kind(spec["group"], names["kind"], names["plural"], is_namespaced, versions, aliases)


def _unusable_kind(group: str, name: str, body: Body) -> Kind:
    plural = _text(body, "spec", "names", "plural") or foreign.plural(name)
    is_namespaced = _text(body, "spec", "scope") != "Cluster"
    return Kind(group, name, plural, is_namespaced, {}, foreign=True)


def _clashes(body: Body, kinds: _Kinds) -> Iterator[Mistake]:
    group, names = body["spec"]["group"], body["spec"]["names"]
    for other in (kind for kind in kinds.values() if kind.group == group):
        if other.name == names["kind"] or other.plural == names["plural"]:
            field = "kind" if other.name == names["kind"] else "plural"
            message = f"is {wording.show(names[field])}, which {group} has already"
            yield Mistake("crd", ("spec", "names", field), message, "Keep one CRD for each kind.")


def _spec_mistakes(body: Body) -> Iterator[Mistake]:
    spec, metadata = body["spec"], body["metadata"]
    if metadata["name"] != (name := f"{spec['names']['plural']}.{spec['group']}"):
        message = f"is {wording.show(metadata['name'])}, not the plural and the group"
        yield Mistake("crd", ("metadata", "name"), message, f"Use {name}.")
    is_protected = name.endswith((".k8s.io", ".kubernetes.io"))
    if is_protected and not _text(metadata, "annotations", _APPROVAL):
        hint = f"Use a domain of your own, or add the annotation {_APPROVAL}."
        yield Mistake("crd", ("spec", "group"), "belongs to Kubernetes", hint)
    versions = spec["versions"]
    if sum(version.get("storage", False) for version in versions) != 1:
        hint = "Set storage: true on exactly one."
        yield Mistake("crd", ("spec", "versions"), "must have one stored version", hint)
    if len({version["name"] for version in versions}) < len(versions):
        yield Mistake("crd", ("spec", "versions"), "has a name twice", "Name each version once.")
    for index, version in enumerate(versions):
        for mistake in schema_mistakes(version["schema"]["openAPIV3Schema"]):
            yield mistake.below(("spec", "versions", index, "schema", "openAPIV3Schema"))


def _finding(mistake: Mistake, document: Document) -> Finding:
    """Paths in a schema are long, and the finding has the line, so the message names the end."""
    name = _text(document.body, "metadata", "name")
    message = f"{format_path(mistake.path[-3:])} {mistake.message}"
    resource = Key(*DEFINITION, "", name) if name else None
    return mistake.at(document.origin)._replace(message=message, resource=resource)


def _text(value: Any, *path: str) -> str:
    found = value_at(value, path)
    return found if isinstance(found, str) else ""


def _without_nulls(value: Any, parent: str = "") -> Any:
    """A null setting is an absent one, but nulls inside a default or an enum are values."""
    if isinstance(value, list):
        return [_without_nulls(item) for item in value]
    if not isinstance(value, dict):
        return value
    if parent == "properties":
        return {name: _without_nulls(field) for name, field in value.items()}
    return {
        name: setting if name in ("default", "enum") else _without_nulls(setting, name)
        for name, setting in value.items()
        if setting is not None
    }
