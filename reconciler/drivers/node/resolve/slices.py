"""The ResourceSlices that publish an UnderlayNetwork's devices to Kubernetes."""

from reconciler.core.resource import NETWORK_GROUP, Body
from reconciler.drivers.node.resolve.interface import Interface
from reconciler.drivers.node.resolve.names import dns_label, fingerprint, label_value
from reconciler.drivers.node.resolve.underlays import Offer

_DEVICES_PER_SLICE = 128
_LISTED_FUNCTIONS = 12
"""Each takes two of the 32 attributes that a device may have."""


def resource_slices(node: str, offer: Offer) -> list[Body]:
    devices = [_device(offer, functions) for functions in offer.devices]
    starts = range(0, len(devices), _DEVICES_PER_SLICE)
    underlay = offer.underlay.key.name
    pool = f"{dns_label(node)}/{dns_label(underlay)}"
    return [
        {
            "apiVersion": "resource.k8s.io/v1",
            "kind": "ResourceSlice",
            "metadata": {"name": f"{pool.replace('/', '.')}.{number}"},
            "spec": {
                "driver": NETWORK_GROUP,
                "nodeName": node,
                "pool": {"name": pool, "generation": 1, "resourceSliceCount": len(starts)},
                "devices": devices[start : start + _DEVICES_PER_SLICE],
            },
        }
        for number, start in enumerate(starts)
    ]


def _device(offer: Offer, functions: tuple[Interface, ...]) -> Body:
    attributes: Body = {
        "underlayNetwork": {"string": label_value(offer.underlay.key.name)},
        "mode": {"string": "Shared" if offer.underlay.is_shared else "Dedicated"},
        "functions": {"int": len(functions)},
    }
    for number, function in enumerate(functions[:_LISTED_FUNCTIONS]):
        attributes[f"interface{number}"] = {"string": label_value(function.name)}
        if function.device:
            attributes[f"pciAddress{number}"] = {"string": function.device.address}
    identity = " ".join(function.name for function in functions)
    return {"name": f"device-{fingerprint(identity, 12)}", "attributes": attributes}
