"""Reads a file whose name says what kind it holds, so that it needs no apiVersion or kind."""

from reconciler.core.finding import Finding, errors
from reconciler.core.resource import OWN_GROUP, Document, Origin, Resource
from reconciler.manifests.parse import parse_values
from reconciler.validation.catalog import Catalog

_API_VERSION = f"{OWN_GROUP}/v1alpha1"


def read_bare(file: str, data: bytes, kind: str) -> tuple[Resource | None, list[Finding]]:
    """Return no resource if the file is empty or has an error."""
    values, findings = parse_values(file, data)
    if not values:
        return None, findings
    content, own_type = values[0], {"apiVersion": _API_VERSION, "kind": kind}
    if len(values) > 1 or not isinstance(content, dict) or content | own_type != own_type | content:
        message = f"{file} must hold one mapping, of the kind {kind}"
        hint = f"Move resources to another file. An apiVersion, if given, is {_API_VERSION}."
        return None, [*findings, Finding("schema/kind", message, Origin(file), hint=hint)]
    catalog = Catalog.builtin()
    resource, unread = catalog.identify(Document(own_type | content, Origin(file)))
    findings += unread + (catalog.check(resource) if resource else [])
    return None if errors(findings) else resource, findings
