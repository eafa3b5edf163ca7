"""Finds resources by kind, namespace and name. Built when a policy first asks."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property

from reconciler.core.resource import Key, Resource
from reconciler.core.suggest import closest
from reconciler.validation.catalog import Catalog
from reconciler.validation.schema import foreign


class Index:
    def __init__(self, resources: Mapping[Key, Resource], catalog: Catalog) -> None:
        self._resources = resources
        self._catalog = catalog
        self._resolved: dict[str, tuple[str, str]] = {}

    def get(self, group: str, kind: str, namespace: str, name: str) -> Resource | None:
        """The namespace is ignored for a cluster-wide kind."""
        return self._resources.get(Key(group, kind, self._scope(group, kind, namespace), name))

    def all(self, group: str, kind: str, namespace: str) -> list[Resource]:
        """In order of namespace and name. No namespace means all of them."""
        return self._shelves.get((group, kind, self._scope(group, kind, namespace)), [])

    def resolve(self, word: str) -> tuple[str, str]:
        """Turn `Kind` or `Kind.group` into a group and a kind, or raise ValueError."""
        if word not in self._resolved:
            kind, dot, group = word.partition(".")
            self._resolved[word] = (group if dot else self._group_of(kind)), kind
        return self._resolved[word]

    def _scope(self, group: str, kind: str, namespace: str) -> str:
        return namespace if self._catalog.is_namespaced(group, kind) else ""

    def _group_of(self, kind: str) -> str:
        """A kind of ours keeps its name, so that adding a namesake cannot mislead a policy."""
        known = [each.group for each in self._catalog if each.name == kind]
        present = self._groups.get(kind, set())
        groups = sorted(known or present)
        if len(groups) > 1:
            groups = [group for group in groups if group in present] or groups[:1]
        if len(groups) > 1:
            choices = " or ".join(f"'{kind}.{group}'" for group in groups)
            raise ValueError(f"several API groups have a kind {kind}, so write {choices}")
        if not groups and not foreign.is_in_dotless_group(kind):
            self._refuse_misspelling(kind)
        return groups[0] if groups else ""

    def _refuse_misspelling(self, kind: str) -> None:
        """A quota on a misspelt kind would count nothing, and so allow everything."""
        known = self._catalog.find(kind)
        names = [*(each.name for each in self._catalog), *self._groups]
        if meant := known.name if known else closest(kind, names, cutoff=0.85):
            raise ValueError(f"there is no kind '{kind}', so write '{meant}', or add its .group")

    @cached_property
    def _groups(self) -> dict[str, set[str]]:
        groups = defaultdict(set)
        for key in self._resources:
            groups[key.kind].add(key.group)
        return groups

    @cached_property
    def _shelves(self) -> dict[tuple[str, str, str], list[Resource]]:
        shelves = defaultdict(list)
        for key in sorted(self._resources):
            for namespace in {"", key.namespace}:
                shelves[key.group, key.kind, namespace].append(self._resources[key])
        return shelves
