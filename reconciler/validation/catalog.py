"""The kinds we know, and the API server's verdict on a document of any kind."""

import json
from collections.abc import Iterable, Iterator
from functools import cache

from reconciler.core.bundled import SCHEMAS
from reconciler.core.finding import Finding
from reconciler.core.resource import Body, Document, Key, Resource
from reconciler.validation.schema import foreign, identity
from reconciler.validation.schema.kind import DEFINITION, Kind, Version
from reconciler.validation.schema.metadata import without_null_metadata

__all__ = ["Catalog", "Kind", "definitions_among"]


class Catalog:
    def __init__(self, kinds: Iterable[Kind]) -> None:
        self._kinds = {(kind.group, kind.name): kind for kind in kinds}
        self._types: dict[tuple[str, str], tuple[Kind, Version] | identity.Mistake] = {}

    @staticmethod
    @cache
    def builtin() -> "Catalog":
        """The bundled kinds. Each schema is read when a document first needs it."""
        return Catalog(map(Kind.from_index, json.loads((SCHEMAS / "index.json").read_bytes())))

    def extended(self, documents: Iterable[Document]) -> tuple["Catalog", list[Finding]]:
        """Add the kinds that the CRDs among some documents define."""
        definitions = definitions_among(documents)
        if not definitions:
            return self, []
        from reconciler.validation.schema.crd import read_kinds

        kinds, findings = read_kinds(definitions, self._kinds)
        return Catalog(kinds.values()), findings

    def __iter__(self) -> Iterator[Kind]:
        return iter(self._kinds.values())

    def get(self, group: str, kind: str) -> Kind | None:
        return self._kinds.get((group, kind))

    def find(self, word: str) -> Kind | None:
        """Look up a kind, plural or short name in any letter case, with or without `.group`."""
        name, _, group = word.lower().partition(".")
        for kind in self:
            if name in (kind.name.lower(), kind.plural, *kind.short_names) and (
                group in ("", kind.group)
            ):
                return kind
        return None

    def plural(self, group: str, kind: str) -> str:
        known = self.get(group, kind)
        return known.plural if known else foreign.plural(kind)

    def is_namespaced(self, group: str, kind: str) -> bool:
        known = self.get(group, kind)
        return known.namespaced if known else foreign.is_namespaced(group, kind)

    def identify(self, document: Document) -> tuple[Resource | None, list[Finding]]:
        """Turn a document into the resource that the API server would go on to validate.

        Neither a resource nor a finding means that the document is for some other tool. Both
        mean unknown fields in a `status`, which are refused even though the status is dropped.
        """
        body, origin, has_nulls = document
        found = self._type_of(body)
        if isinstance(found, identity.Mistake):
            return None, [] if identity.is_for_another_tool(body, self) else [found.at(origin)]
        kind, version = found
        if has_nulls:
            body = version.schema.without_nulls(without_null_metadata(body))
        named = identity.with_name_and_namespace(body, kind)
        if named is None:
            mistake = identity.naming_mistake(body, kind)
            return None, [mistake.at(origin)] if mistake else []
        metadata = named["metadata"]
        key = Key(kind.group, kind.name, metadata.get("namespace", ""), metadata["name"])
        resource = Resource(key, version.name, version.schema.with_defaults(named), origin)
        if version.status_subresource and "status" in resource.body:
            return _without_status(resource, version)
        return resource, []

    def check(self, resource: Resource, old: Resource | None = None) -> list[Finding]:
        """Check metadata, schema and rules. `old` must have passed its own schema."""
        found = self._type_of(resource.body)
        if isinstance(found, identity.Mistake):
            return [found.at(resource.origin)]
        return found[1].schema.check(resource, old)

    def _type_of(self, body: Body) -> tuple[Kind, Version] | identity.Mistake:
        try:
            return self._types[body["apiVersion"], body["kind"]]
        except (KeyError, TypeError):
            if mistake := identity.type_field_mistake(body, self):
                return mistake
        written = body["apiVersion"], body["kind"]
        self._types[written] = self._resolve(*written)
        return self._types[written]

    def _resolve(self, api_version: str, name: str) -> tuple[Kind, Version] | identity.Mistake:
        group, _, version = api_version.rpartition("/")
        kind = self.get(group, name)
        if kind and version in kind.versions:
            return kind, kind.versions[version]
        if kind and kind.foreign:  # Its CRD is at fault, and has the findings.
            return kind, foreign.kind(group, version, name).versions[version]
        if kind:
            return identity.unserved_version(api_version, kind)
        if name.endswith("List") and self.get(group, name.removesuffix("List")):
            message, hint = f"a {name} needs a list of items", "Put each under items, after a dash."
            return identity.Mistake("required", ("items",), message, hint)
        if mistake := identity.unknown_type_mistake(api_version, name, self):
            return mistake
        kind = foreign.kind(group, version, name)
        return kind, kind.versions[version]


def definitions_among(documents: Iterable[Document]) -> list[Document]:
    group, kind = DEFINITION
    return [
        document
        for document in documents
        if document.body.get("kind") == kind
        and str(document.body.get("apiVersion")).startswith(f"{group}/")
    ]


def _without_status(resource: Resource, version: Version) -> tuple[Resource, list[Finding]]:
    unknown = [
        finding
        for finding in version.schema.check_structure(resource)
        if finding.rule == "schema/unknown-field" and finding.path[:1] == ("status",)
    ]
    body = {name: value for name, value in resource.body.items() if name != "status"}
    return resource._replace(body=body), unknown
