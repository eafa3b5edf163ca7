"""Lays a LinodeMachine or a LinodeCluster over the template that its annotation names."""

from typing import Any, NamedTuple

from reconciler.core.resource import (
    LINODE_GROUP,
    OWN_GROUP,
    Body,
    FieldPath,
    Key,
    Resource,
    value_at,
)
from reconciler.validation.renames import RENAMED_FROM

TEMPLATE = f"{OWN_GROUP}/template"
TEMPLATE_PATH = ("metadata", "annotations", TEMPLATE)
TEMPLATE_KINDS = {
    "LinodeMachine": "LinodeMachineTemplate",
    "LinodeCluster": "LinodeClusterTemplate",
}

_NOT_INHERITED = (RENAMED_FROM, "kubectl.kubernetes.io/last-applied-configuration")


class Heir(NamedTuple):
    """A resource that names a template."""

    template: Key
    written: Body
    """The resource's own document, without anything inherited or any default."""


def template_of(resource: Resource) -> Key | None:
    key = resource.key
    name = value_at(resource.body, TEMPLATE_PATH)
    if key.group != LINODE_GROUP or not isinstance(name, str):
        return None
    return key._replace(kind=TEMPLATE_KINDS[key.kind], name=name)


def inherit(written: Body, template: Resource) -> Body:
    """Neither has been judged yet, so any field of either may hold anything."""
    metadata = dict(written["metadata"])
    for field in ("labels", "annotations"):
        if isinstance(given := template.body["metadata"].get(field), dict):
            passed_on = {name: text for name, text in given.items() if name not in _NOT_INHERITED}
            metadata[field] = _overlay(passed_on, metadata.get(field))
    spec = _overlay(value_at(template.body, path_in_template(("spec",))), written.get("spec"))
    return written | {"metadata": metadata, "spec": spec}


def path_in_template(path: FieldPath) -> FieldPath:
    return ("spec", "template", *path) if path[:1] == ("spec",) else path


def _overlay(inherited: Any, own: Any) -> Any:
    """Mappings merge, a null drops a field, and a list or a reference is replaced whole."""
    if own is None:
        return inherited
    if not (isinstance(inherited, dict) and isinstance(own, dict)):
        return own
    merged = dict(inherited)
    for name, value in own.items():
        if value is None:
            merged.pop(name, None)
        else:
            merged[name] = value if name.endswith("Ref") else _overlay(inherited.get(name), value)
    return merged
