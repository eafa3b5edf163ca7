"""What the state branch keeps about the clouds."""

from typing import ClassVar

from reconciler.kinds.base import Api, Model, NamedManifest
from reconciler.kinds.own import Object, ResourceName, own_api


class CloudResource(ResourceName):
    """The resource that the objects belong to."""

    group: str
    """Its API group."""


class InventorySpec(Model):
    """One resource's part of the clouds."""

    resource: CloudResource
    objects: list[Object]
    """Each object that we own or mean to make: its id, its mark, what it needs, how it was seen."""
    status: Object
    """What `get` shows as the resource's status."""


class CloudInventory(NamedManifest):
    """The cloud objects of a resource, on the state branch. Only the reconciler writes it."""

    api: ClassVar[Api] = own_api("cloudinventories")

    spec: InventorySpec
