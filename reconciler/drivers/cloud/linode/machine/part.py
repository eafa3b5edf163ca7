"""What the objects inside an instance have in common."""

from reconciler.drivers.cloud.calls import CloudError
from reconciler.drivers.cloud.linode.client import Linode
from reconciler.drivers.cloud.objects import Found
from reconciler.drivers.cloud.provider import ObjectType, Place

INSTANCES = "/linode/instances"
OFF = ("offline", "stopped")


class Part(ObjectType[Linode]):
    """Linode makes one with each instance, so it is only ever adjusted."""

    goes_with_parent = True
    comes_with_parent = True

    def delete(self, client: Linode, found: Found, place: Place) -> None:
        raise CloudError(f"the {self.name} of an instance can only go with the instance")


def instance_of(place: Place) -> Found:
    assert place.parent is not None
    return place.parent


def path_of(place: Place) -> str:
    return f"{INSTANCES}/{instance_of(place).id}"
