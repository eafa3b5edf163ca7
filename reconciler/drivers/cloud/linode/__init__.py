"""The Linode provider, put together from one module for each family of kinds."""

from collections.abc import Mapping, Sequence
from types import ModuleType

from reconciler.core.condition import Condition
from reconciler.core.resource import Body, Resource
from reconciler.drivers.cloud.linode import cluster, firewall, machine, placement, storage, vpc
from reconciler.drivers.cloud.linode.client import Linode, connect
from reconciler.drivers.cloud.objects import Desired, Record, Ref
from reconciler.drivers.cloud.provider import ObjectType, World

__all__ = ["TYPES", "connect", "expand", "status"]

_FAMILIES: tuple[ModuleType, ...] = (vpc, placement, firewall, machine, cluster, storage)

TYPES: Mapping[str, ObjectType[Linode]] = {
    type_.name: type_ for family in _FAMILIES for type_ in family.TYPES
}
_EXPANDERS = {kind: each for family in _FAMILIES for kind, each in family.EXPANDERS.items()}
_STATUSES = {kind: each for family in _FAMILIES for kind, each in family.STATUSES.items()}


def expand(resource: Resource, world: World) -> Sequence[Desired]:
    return list(_EXPANDERS[resource.key.kind](resource, world))


def status(
    resource: Resource, world: World, records: Mapping[Ref, Record], ready: Condition
) -> Body:
    own: Body = _STATUSES[resource.key.kind](resource, world, records, ready.status == "True")
    if ready.reason not in ("Failed", "Refused"):
        return own
    exists = any(records[ref].id for name in TYPES if (ref := Ref(resource.key, name)) in records)
    reason = "UpdateError" if exists else "CreateError"
    return own | {"failureReason": reason, "failureMessage": ready.message}
