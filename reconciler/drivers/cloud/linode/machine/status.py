"""A LinodeMachine's status, from its records."""

from collections.abc import Mapping

from reconciler.core.resource import Body, Resource
from reconciler.drivers.cloud.objects import Record, Ref
from reconciler.drivers.cloud.provider import World

_ADDRESS_TYPES = {
    "public_ipv4": "ExternalIP",
    "ipv6": "ExternalIP",
    "vpc_public_ipv6": "ExternalIP",
    "vpc_ipv4": "InternalIP",
    "vpc_ipv6": "InternalIP",
    "vlan_ipv4": "InternalIP",
    "private_ipv4": "InternalIP",
}


def status(machine: Resource, world: World, records: Mapping[Ref, Record], ready: bool) -> Body:
    result = {"ready": ready, "cloudinitMetadataSupport": True}
    instance = records.get(Ref(machine.key, "instance"))
    if instance is None or instance.id is None:
        return result
    state, outputs = "provisioning", instance.outputs
    if (boot := records.get(Ref(machine.key, "boot"))) and boot.id == instance.id:
        state, outputs = boot.observed["state"], {**outputs, **boot.outputs}
    addresses = [
        {"address": outputs[name], "type": type_}
        for name, type_ in _ADDRESS_TYPES.items()
        if outputs.get(name)
    ]
    return result | {
        "instanceState": state,
        "addresses": addresses,
        "tags": instance.observed["tags"],
    }
