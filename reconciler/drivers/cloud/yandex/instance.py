"""A Compute instance. Only its labels and its power are mended: for the rest, it is replaced."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from reconciler.core.resource import OWN_GROUP, Body
from reconciler.drivers.cloud.calls import CloudError
from reconciler.drivers.cloud.objects import Found, Operation
from reconciler.drivers.cloud.provider import ObjectType, Place, Request
from reconciler.drivers.cloud.yandex.client import Compute, NotFoundError

MARK_LABEL = f"{OWN_GROUP}/mark"
RUNNING = "RUNNING"

_MIB, _GIB = 2**20, 2**30
_AT_REST = (RUNNING, "STOPPED", "ERROR")
_UNLISTED = ("imageID", "diskType", "diskSizeGB")
"""A listing tells only the id of the boot disk."""


class Instance(ObjectType[Compute]):
    name = "instance"
    is_marked = True
    holds_data = True
    is_interchangeable = True

    def list(self, client: Compute, place: Place) -> Sequence[Found]:
        return [_found(instance) for instance in client.instances(place.scope)]

    def create(self, client: Compute, request: Request) -> Operation | None:
        return client.create(_creation(request))

    def update(self, client: Compute, found: Found, request: Request) -> Operation | None:
        differing = [
            name
            for name, wanted in request.fields.items()
            if not self.matches(name, wanted, found.fields.get(name))
        ]
        if found.fields["status"] == "STOPPED":
            return client.begin("Start", {"instance_id": found.id})
        if "labels" in differing:
            change = {"update_mask": {"paths": ["labels"]}, "labels": _labels(request)}
            return client.begin("Update", {"instance_id": found.id, **change})
        name = differing[0]
        raise CloudError(
            f"{name} of the instance {found.name} is {found.fields[name]!r}, not "
            f"{request.fields[name]!r}. Delete the instance, and it is made again"
        )

    def delete(self, client: Compute, found: Found, place: Place) -> Operation | None:
        if found.fields["status"] != "DELETING":
            with suppress(NotFoundError):
                return client.begin("Delete", {"instance_id": found.id})
        return None

    def failure_of(self, client: Compute, operation: str) -> str | None:
        return client.failure_of(operation)

    def is_available(self, found: Found) -> bool:
        return bool(found.fields["status"] == RUNNING)

    def matches(self, field: str, wanted: Any, found: Any) -> bool:
        return field in _UNLISTED or bool(wanted == found)


def _labels(request: Request) -> Body:
    return {**request.fields["labels"], MARK_LABEL: request.mark}


def _creation(request: Request) -> Body:
    fields = request.fields
    interfaces: list[Body] = [
        {"subnet_id": subnet, "primary_v4_address_spec": {}} for subnet in fields["subnets"]
    ]
    if fields["assignPublicIPAddress"]:
        interfaces[0]["primary_v4_address_spec"] = {"one_to_one_nat_spec": {"ip_version": "IPV4"}}
    disk = {
        "type_id": fields["diskType"],
        "size": fields["diskSizeGB"] * _GIB,
        "image_id": fields["imageID"],
    }
    return {
        "folder_id": request.place.scope,
        "name": request.name,
        "hostname": request.name,
        "labels": _labels(request),
        "zone_id": fields["zone"],
        "platform_id": fields["platformID"],
        "resources_spec": {
            "cores": fields["cores"],
            "core_fraction": fields["coreFraction"],
            "memory": fields["memory"] * _MIB,
            "gpus": fields["gpus"],
        },
        "boot_disk_spec": {"mode": "READ_WRITE", "auto_delete": True, "disk_spec": disk},
        "network_interface_specs": interfaces,
        "scheduling_policy": {"preemptible": fields["preemptible"]},
        "network_settings": {"type": fields["networkType"]},
        "metadata": request.initial,
    }


def _found(instance: Body) -> Found:
    """An instance that is still being made, or is someone else's, may lack any part."""
    labels, status = dict(instance["labels"]), instance["status"]
    marks = frozenset([labels.pop(MARK_LABEL)] if MARK_LABEL in labels else [])
    resources, interfaces = instance.get("resources", {}), instance["network_interfaces"]
    address = interfaces[0].get("primary_v4_address", {}) if interfaces else {}
    is_accelerated = instance.get("network_settings", {}).get("type") == "SOFTWARE_ACCELERATED"
    fields = {
        "zone": instance["zone_id"],
        "platformID": instance["platform_id"],
        "cores": int(resources.get("cores", 0)),
        "coreFraction": int(resources.get("core_fraction", 0)),
        "memory": int(resources.get("memory", 0)) // _MIB,
        "gpus": int(resources.get("gpus", 0)),
        "preemptible": instance.get("scheduling_policy", {}).get("preemptible", False),
        "networkType": "SOFTWARE_ACCELERATED" if is_accelerated else "STANDARD",
        "subnets": [interface["subnet_id"] for interface in interfaces],
        "assignPublicIPAddress": "one_to_one_nat" in address,
        "labels": labels,
        "status": status,
    }
    outputs = {
        "address": address.get("address"),
        "publicAddress": address.get("one_to_one_nat", {}).get("address"),
    }
    busy = "" if status in _AT_REST else str(status).lower()
    return Found(instance["id"], instance["name"], fields, outputs, marks, busy)
