"""Checks that every field which names another resource names one that exists."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Collection, Container, Iterable, Mapping
from functools import cached_property, reduce
from operator import getitem
from typing import Any, cast

from reconciler.core.finding import Finding
from reconciler.core.resource import Body, FieldPath, Key, Resource, format_path
from reconciler.core.suggest import closest
from reconciler.validation.catalog import Catalog
from reconciler.validation.schema.kind import Reference
from reconciler.validation.schema.wording import clip

_COMPARISONS = 2_000
"""How many names one run may compare in search of misspellings, which keeps it linear."""
_NEIGHBOURS = 50
"""How many of those one missing name may use."""


def check_references(
    resources: Mapping[Key, Resource],
    broken: Container[Key],
    catalog: Catalog,
    excused: Callable[[Key], bool],
    old: Container[Key] = (),
) -> list[Finding]:
    """Broken resources count as targets, but are not checked: their fields may hold anything."""
    references = _required_references(catalog)
    targets = {kind for fields in references.values() for _, scopes in fields for kind in scopes}
    advice = Advice(resources, targets, catalog)
    findings = []
    for key, resource in resources.items():
        fields = references.get((key.group, key.kind, resource.version))
        if not fields or key in broken:
            continue
        for reference, scopes in fields:
            for path, value in _values_at(resource.body, reference.path):
                named = _target(value, reference, scopes, key.namespace)
                if named is None or named in resources:
                    continue
                target = Key(*named)
                if excused(target) or _is_waived(reference, resource.body, path):
                    continue
                message = f"{format_path(path)} names {clip(str(target))}, which does not exist"
                at_name = path if isinstance(value, str) else (*path, "name")
                hint = advice.hint(target, reference.kinds, key.namespace or "default")
                if target in old:
                    hint = "This change removes it. Keep it, or change what names it too."
                findings.append(Finding.on(resource, "reference/not-found", at_name, message, hint))
    return findings


_Scopes = dict[str, bool]
"""Whether each kind that a field may name is namespaced."""


def _required_references(
    catalog: Catalog,
) -> dict[tuple[str, str, str], list[tuple[Reference, _Scopes]]]:
    return {
        (kind.group, kind.name, version.name): [
            (field, {target: catalog.is_namespaced(field.group, target) for target in field.kinds})
            for field in version.references
            if not field.optional
        ]
        for kind in catalog
        for version in kind.versions.values()
    }


def _values_at(value: Any, path: FieldPath, start: int = 0) -> list[tuple[FieldPath, Any]]:
    """Find what a path leads to, with each `*` replaced by the index of an item."""
    for step in path[start:]:
        start += 1
        if step == "*":
            paths = ((*path[: start - 1], index, *path[start:]) for index in range(len(value)))
            return [
                found
                for item, item_path in zip(value, paths, strict=True)
                for found in _values_at(item, item_path, start)
            ]
        value = value.get(step)
        if value is None:
            return []
    return [(path, value)]


def _is_waived(reference: Reference, body: Body, path: FieldPath) -> bool:
    parent = reduce(getitem, path[:-1], cast(Any, body))
    if reference.beaten_by and parent.get(reference.beaten_by):
        return True
    return any(
        found != wanted
        for inner, wanted in (reference.only_if or {}).items()
        for _, found in _values_at(parent[path[-1]], tuple(inner.split(".")))
    )


def _target(
    value: Any, reference: Reference, scopes: _Scopes, namespace: str
) -> tuple[str, str, str, str] | None:
    """Return a plain tuple, which finds a Key in a mapping and is much quicker to make."""
    kind = reference.kinds[0]
    if isinstance(value, str):
        name = value
    else:
        name = value.get("name")
        namespace = value.get("namespace") or namespace
        if len(scopes) > 1:
            kind = value.get("kind", kind)
    if name is None or kind not in scopes:
        return None
    return reference.group, kind, (namespace or "default") if scopes[kind] else "", name


class Advice:
    """Guesses what a dangling reference was meant to name. Indexes are built at the first one."""

    def __init__(self, keys: Collection[Key], kinds: Container[str], catalog: Catalog) -> None:
        """`kinds` are those that any reference may name."""
        self._keys = keys
        self._kinds = kinds
        self._catalog = catalog
        self._comparisons_left = _COMPARISONS
        self._near_names: dict[Key, str | None] = {}

    def hint(self, target: Key, kinds: Iterable[str], namespace: str) -> str:
        for kind in kinds:
            scope = namespace if self._catalog.is_namespaced(target.group, kind) else ""
            if kind != target.kind and (target.group, kind, scope, target.name) in self._keys:
                return f"There is a {kind} of that name. Did you mean kind: {kind}?"
        if elsewhere := self._namespaces.get((target.group, target.kind, target.name)):
            return (
                f"There is one in the namespace {elsewhere}, "
                f"but this field looks in {target.namespace}."
            )
        if near := self._near_name(target):
            return f"Did you mean {near}?"
        return f"Add that {target.kind}, or name one that exists."

    def _near_name(self, target: Key) -> str | None:
        if target not in self._near_names and self._comparisons_left > 0:
            names = self._names.get(target[:3], [])
            place = bisect(names, target.name)
            neighbours = names[max(0, place - _NEIGHBOURS // 2) : place + _NEIGHBOURS // 2]
            self._comparisons_left -= len(neighbours) + 1
            self._near_names[target] = closest(clip(target.name), neighbours)
        return self._near_names.get(target)

    @cached_property
    def _targets(self) -> list[Key]:
        """Sorted, so that names which start alike are neighbours."""
        return sorted(key for key in self._keys if key.kind in self._kinds)

    @cached_property
    def _namespaces(self) -> dict[tuple[str, str, str], str]:
        return {(key.group, key.kind, key.name): key.namespace for key in self._targets}

    @cached_property
    def _names(self) -> dict[tuple[str, ...], list[str]]:
        names: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for key in self._targets:
            names[key[:3]].append(key.name)
        return names
