"""Renders the files of `schemas/` from the models."""

import json
from collections.abc import Iterator
from importlib import import_module
from pkgutil import walk_packages
from typing import Any

from reconciler import kinds
from reconciler.kinds.base import Manifest, NamedManifest, Reference
from reconciler.kinds.structural import StructuralSchema


def all_models() -> list[type[Manifest]]:
    """Find the kinds that the modules of this package define."""
    modules = walk_packages(kinds.__path__, f"{kinds.__name__}.")
    names = [module.name for module in modules if not module.name.endswith("__main__")]
    models = {
        member
        for name in names
        for member in vars(import_module(name)).values()
        if isinstance(member, type) and issubclass(member, Manifest) and "api" in vars(member)
    }
    return sorted(models, key=lambda model: (model.api.group, _kind(model), model.api.version))


def render(models: list[type[Manifest]]) -> dict[str, str]:
    """Return the text of each schema, and of the index, by its path in `schemas/`."""
    files = {}
    index: dict[tuple[str, str], dict[str, Any]] = {}
    for model in models:
        api, kind, schema = model.api, _kind(model), _schema(model)
        file = f"{api.group or 'core'}/{kind.lower()}_{api.version}.json"
        entry = index.setdefault((api.group, kind), _index_entry(model))
        entry["versions"][api.version] = {
            "schema": file,
            "statusSubresource": api.status_subresource and "status" in schema["properties"],
            "references": list(_take_references(schema, api.group, [])),
        }
        files[file] = json.dumps(schema, indent=2) + "\n"
    lines = ",\n".join(json.dumps(entry, separators=(",", ":")) for entry in index.values())
    return files | {"index.json": f"[\n{lines}\n]\n", "any.json": _any_kind(files)}


def _any_kind(files: dict[str, str]) -> str:
    """One schema for editors, which picks the right one by apiVersion and kind."""
    choices = []
    for file, text in files.items():
        fields = json.loads(text)["properties"]
        own_type = {name: {"enum": fields[name]["enum"]} for name in ("apiVersion", "kind")}
        test = {"properties": own_type, "required": list(own_type)}
        choices.append(json.dumps({"if": test, "then": {"$ref": file}}))
    draft = "http://json-schema.org/draft-07/schema#"
    return f'{{"$schema": "{draft}", "allOf": [\n' + ",\n".join(choices) + "\n]}\n"


def _kind(model: type[Manifest]) -> str:
    return model.api.kind or model.__name__


def _index_entry(model: type[Manifest]) -> dict[str, Any]:
    return {
        "group": model.api.group,
        "kind": _kind(model),
        "plural": model.api.plural,
        "shortNames": model.api.short_names,
        "scope": "Namespaced" if model.api.namespaced else "Cluster",
        "needsName": issubclass(model, NamedManifest),
        "versions": {},
    }


def _schema(model: type[Manifest]) -> dict[str, Any]:
    schema = model.model_json_schema(schema_generator=StructuralSchema)
    fields = schema["properties"]
    fields["apiVersion"]["enum"] = [f"{model.api.group}/{model.api.version}".removeprefix("/")]
    fields["kind"]["enum"] = [_kind(model)]
    fields["metadata"] = {"type": "object"}  # A CRD may say no more about it.
    return schema


def _take_references(node: dict[str, Any], group: str, path: list[str]) -> Iterator[dict[str, Any]]:
    """Move the marks of references out of a schema, where the API server would refuse them."""
    if target := node.pop(Reference.KEYWORD, None):
        yield {"path": path, **target} | ({"group": group} if target["group"] is None else {})
    for name, field in node.get("properties", {}).items():
        yield from _take_references(field, group, [*path, name])
    if "items" in node:
        yield from _take_references(node["items"], group, [*path, "*"])
