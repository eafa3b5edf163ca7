"""What changes: resources between two revisions, and the objects of a cloud."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from reconciler.core.resource import Key, Resource


class Change(NamedTuple):
    action: Literal["added", "changed", "renamed", "removed"]
    resource: Key


def predecessors(old: Mapping[Key, Resource], renames: Mapping[Key, Key]) -> Mapping[Key, Resource]:
    """Return the old resources, each renamed one under its new key."""
    moved = {former: new for former, new in renames.items() if former in old and new not in old}
    return {moved.get(key, key): resource for key, resource in old.items()} if moved else old


def changes_between(old: Mapping[Key, Resource], new: Mapping[Key, Resource]) -> list[Change]:
    """`old` is as `predecessors` returns it."""
    changes = [Change("removed", key) for key in old if key not in new]
    for key, resource in new.items():
        if key not in old:
            changes.append(Change("added", key))
        elif old[key].key != key:
            changes.append(Change("renamed", key))
        elif old[key].body != resource.body:
            changes.append(Change("changed", key))
    return sorted(changes, key=lambda change: change.resource)


CloudAction = Literal["create", "adopt", "update", "delete", "release"]


class FieldChange(NamedTuple):
    field: str
    before: object
    after: object
    is_drift: bool = False
    """The manifest still says what it said: it is the cloud that has changed."""


class CloudChange(NamedTuple):
    action: CloudAction
    resource: Key
    subject: str
    """The type and the name of the object."""
    fields: tuple[FieldChange, ...] = ()
    is_drift: bool = False
