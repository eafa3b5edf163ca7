"""A kind as the gates see it, whether it is built in or comes from a CRD."""

import json
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from reconciler.core.bundled import SCHEMAS
from reconciler.validation.schema.metadata import LABEL_NAME, SUBDOMAIN_NAME
from reconciler.validation.schema.structure import Schema
from reconciler.validation.schema.translate import Node

DEFINITION = ("apiextensions.k8s.io", "CustomResourceDefinition")


class Reference(NamedTuple):
    """A field that names another resource."""

    path: tuple[str, ...]
    """`*` stands for every item of a list."""
    group: str
    kinds: tuple[str, ...]
    """If there are several, the field's own `kind` chooses."""
    optional: bool
    """The target need not exist."""
    beaten_by: str = ""
    """A field beside this one that, if set, is used in its place."""
    only_if: dict[str, str] | None = None
    """The target need not exist if the field has another value at one of these dotted paths."""


class Version:
    """One served version of a kind. Its schema is loaded on first use."""

    def __init__(
        self,
        name: str,
        load: Callable[[], Schema],
        status_subresource: bool = False,
        references: tuple[Reference, ...] = (),
    ) -> None:
        self.name = name
        self.status_subresource = status_subresource
        self.references = references
        self._load = load

    @cached_property
    def schema(self) -> Schema:
        return self._load()


class Kind(NamedTuple):
    group: str
    name: str
    plural: str
    namespaced: bool
    versions: Mapping[str, Version]
    short_names: tuple[str, ...] = ()
    needs_name: bool = True
    """If not, a resource without a name is called after its kind."""
    foreign: bool = False
    """Someone else's kind, of which we know only what holds for every kind."""

    @classmethod
    def from_index(cls, entry: dict[str, Any]) -> "Kind":
        return cls(
            entry["group"],
            entry["kind"],
            entry["plural"],
            entry["scope"] == "Namespaced",
            {name: _bundled_version(entry, name) for name in entry["versions"]},
            tuple(entry["shortNames"]),
            entry["needsName"],
        )

    def api_version(self, version: str) -> str:
        return f"{self.group}/{version}" if self.group else version


def _bundled_version(kind: dict[str, Any], name: str) -> Version:
    entry = kind["versions"][name]
    is_namespace = (kind["group"], kind["kind"]) == ("", "Namespace")

    def load() -> Schema:
        root: Node = json.loads((SCHEMAS / entry["schema"]).read_bytes())
        return Schema(root, LABEL_NAME if is_namespace else SUBDOMAIN_NAME)

    references = tuple(
        Reference(**field | {"path": tuple(field["path"]), "kinds": tuple(field["kinds"])})
        for field in entry["references"]
    )
    return Version(name, load, entry["statusSubresource"], references)
