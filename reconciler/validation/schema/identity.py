"""Reads the fields that say what a document is: apiVersion, kind, name and namespace."""

from collections.abc import Iterable
from typing import NamedTuple

from reconciler.core.finding import Finding
from reconciler.core.resource import OWN_GROUP, Body, FieldPath, Origin, format_path
from reconciler.core.suggest import closest
from reconciler.validation.schema.kind import Kind
from reconciler.validation.schema.near_miss import meant_kind
from reconciler.validation.schema.wording import describe, either, retyping_hint, show


class Mistake(NamedTuple):
    """Why a document cannot be identified. It has no place yet, so many documents can share it."""

    rule: str
    path: FieldPath
    message: str
    hint: str
    at_key: bool = False

    def below(self, parent: FieldPath) -> "Mistake":
        return self._replace(path=(*parent, *self.path))

    def at(self, origin: Origin) -> Finding:
        rule = f"schema/{self.rule}"
        return Finding(rule, self.message, origin, None, self.path, self.hint, at_key=self.at_key)


def with_name_and_namespace(body: Body, kind: Kind) -> Body | None:
    """Return the body with the namespace that its scope calls for, or None if it has no name."""
    metadata = body.get("metadata", {})
    if not isinstance(metadata, dict):
        return None
    if not kind.needs_name and "name" not in metadata:
        metadata = {**metadata, "name": kind.name.lower()}
        body = {**body, "metadata": metadata}
    name, namespace = metadata.get("name"), metadata.get("namespace", "")
    if not (name and isinstance(name, str) and isinstance(namespace, str)):
        return None
    if kind.namespaced and not namespace:
        return {**body, "metadata": {**metadata, "namespace": "default"}}
    if not kind.namespaced and "namespace" in metadata:
        return {**body, "metadata": {k: v for k, v in metadata.items() if k != "namespace"}}
    return body


def naming_mistake(body: Body, kind: Kind) -> Mistake | None:
    """Say why a body has no usable name, unless it is someone else's and need not have one."""
    metadata = body.get("metadata", {})
    if kind.foreign and not (isinstance(metadata, dict) and "name" in metadata):
        return None
    hint = "Every resource in Git needs a fixed name: set metadata.name."
    if "metadata" not in body:
        return _missing(body, ("metadata",), hint)
    if not isinstance(metadata, dict):
        return Mistake(
            "type", ("metadata",), f"metadata must be a mapping, not {describe(metadata)}", hint
        )
    return _text_mistake(metadata, ("metadata", "name"), hint) or _text_mistake(
        metadata, ("metadata", "namespace"), ""
    )


def type_field_mistake(body: Body, kinds: Iterable[Kind]) -> Mistake | None:
    """Check that apiVersion and kind are there, and are text."""
    known = next((kind for kind in kinds if kind.name == body.get("kind")), None)
    hint = f"Add apiVersion: {_api_versions(known)}." if known else "Add the kind's apiVersion."
    return _text_mistake(body, ("apiVersion",), hint) or _text_mistake(
        body, ("kind",), "Add a kind, such as kind: IPAddress."
    )


def is_for_another_tool(body: Body, kinds: Iterable[Kind]) -> bool:
    """Recognise a file such as Helm's Chart.yaml, which has just one of the two type fields."""
    if "metadata" in body or "spec" in body or ("apiVersion" in body and "kind" in body):
        return False
    group = str(body.get("apiVersion")).partition("/")[0]
    return not any(kind.name == body.get("kind") or kind.group == group for kind in kinds)


def unserved_version(api_version: str, kind: Kind) -> Mistake:
    message = f"{kind.name} is not served at {show(api_version)}"
    hint = f"Did you mean {_api_versions(kind)}?" if kind.versions else "Serve it in its CRD."
    return Mistake("unknown-version", ("apiVersion",), message, hint)


def unknown_type_mistake(api_version: str, name: str, kinds: Iterable[Kind]) -> Mistake | None:
    """Say what is wrong with a type that we do not know, unless it may be someone else's."""
    group = api_version.rpartition("/")[0]
    meant = meant_kind(group, name, kinds)
    if meant and meant.group != group:
        message = f"{show(api_version)} has no kind {show(name)}"
        hint = f"Did you mean apiVersion: {_api_versions(meant)}, kind: {meant.name}?"
        return Mistake("unknown-group", ("apiVersion",), message, hint)
    if meant or group == OWN_GROUP:
        names = [meant.name] if meant else [kind.name for kind in kinds if kind.group == group]
        message = f"{show(api_version)} has no kind {show(name)}"
        return Mistake("unknown-kind", ("kind",), message, f"Did you mean {either(names)}?")
    return None


def _api_versions(kind: Kind) -> str:
    return either([kind.api_version(version) for version in kind.versions or ["VERSION"]])


def _text_mistake(parent: Body, path: FieldPath, missing_hint: str) -> Mistake | None:
    value = parent.get(str(path[-1]))
    if value is None or value == "":
        return _missing(parent, path, missing_hint)
    if isinstance(value, str):
        return None
    message = f"{format_path(path)} must be a string, not {describe(value)}"
    return Mistake("type", path, message, retyping_hint(value, ["string"]))


def _missing(parent: Body, path: FieldPath, hint: str) -> Mistake:
    field = str(path[-1])
    if stray := next((key for key in parent if key.startswith("\u00a0")), None):
        message = "the line is indented with no-break spaces, which YAML reads as part of the key"
        hint = "Replace them with ordinary spaces."
        return Mistake("unknown-field", (*path[:-1], stray), message, hint, at_key=True)
    if misspelt := closest(field, parent.keys() - {field}, cutoff=0.75):
        path = (*path[:-1], misspelt)
        message = f"unknown field {format_path(path)}"
        return Mistake("unknown-field", path, message, f"Did you mean {field}?", at_key=True)
    return Mistake("required", path, f"{format_path(path)} is required", hint)
