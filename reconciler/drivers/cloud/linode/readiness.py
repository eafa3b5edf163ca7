"""The status of a kind that has nothing to tell but whether it is ready."""

from collections.abc import Mapping

from reconciler.core.resource import Body, Resource
from reconciler.drivers.cloud.objects import Record, Ref
from reconciler.drivers.cloud.provider import World


def readiness(resource: Resource, world: World, records: Mapping[Ref, Record], ready: bool) -> Body:
    return {"ready": ready}
