"""Instances: creation, power and deletion. `_request` keeps what each was created with."""

from base64 import b64decode
from ipaddress import ip_address

from tests.simulators.linode import interfaces
from tests.simulators.linode.api import ApiError, route

STORAGE = {"g6-nanode-1": 25_600, "g6-standard-1": 51_200, "g6-standard-2": 81_920}
STORAGE |= {"g6-standard-4": 163_840, "g6-dedicated-2": 81_920}


def idle(call, instance_id):
    """Return an instance that can take on work."""
    instance = call.table("instances")[instance_id]
    disks = call.table("disks").where(_instance=instance_id)
    if instance["status"] not in ("offline", "running") or any(
        disk["status"] != "ready" for disk in disks
    ):
        raise ApiError(400, "Linode busy.")
    return instance


@route("GET", "/linode/instances")
def list_instances(call):
    return call.page(call.table("instances"))


@route("GET", "/linode/instances/{instance_id}")
def get_instance(call, instance_id):
    return call.table("instances")[instance_id]


@route("POST", "/linode/instances")
def create_instance(call):
    body = call.json
    _check(call, body)
    instance = call.table("instances").add(
        {
            **{name: body[name] for name in ("label", "region", "type")},
            "image": body.get("image"),
            "group": body.get("group", ""),
            "tags": body.get("tags", []),
            "status": "provisioning",
            "specs": {"disk": STORAGE[body["type"]]},
            "backups": {"enabled": body.get("backups_enabled", False)},
            "disk_encryption": body.get("disk_encryption", "disabled"),
            "interface_generation": body.get("interface_generation", "legacy_config"),
            "has_user_data": "metadata" in body,
            "placement_group": None,
            "_network_helper": body.get("network_helper", True),
            "_request": body,
        },
        unique="label",
    )
    id = instance["id"]
    private = [str(ip_address("192.168.128.0") + id)] if body.get("private_ip") else []
    instance["ipv4"] = [str(ip_address("198.18.0.0") + id), *private]
    instance["ipv6"] = f"2001:db8::{id:x}/128"
    _install(call, instance, body)
    interfaces.connect(call, instance, body)
    call.later(instance, status="running" if body.get("booted", True) else "offline")
    return instance


def _check(call, body):
    if body["type"] not in STORAGE:
        raise ApiError(400, "A valid plan type by that ID was not found", field="type")
    if "image" in body and "root_pass" not in body:
        raise ApiError(400, "root_pass is required with an image", field="root_pass")
    if len(b64decode(body.get("metadata", {}).get("user_data", ""))) > 16_384:
        raise ApiError(400, "User data is too large", field="metadata.user_data")
    interfaces.check(call, body)


def _install(call, instance, body):
    swap = body.get("swap_size", 512)
    disks = {
        "sda": ("Image Disk", "ext4", instance["specs"]["disk"] - swap),
        "sdb": (f"{swap} MB Swap Image", "swap", swap),
    }
    owned = {"_instance": instance["id"]}
    devices = {}
    for slot, (label, filesystem, size) in disks.items():
        if size:
            disk = {"label": label, "filesystem": filesystem, "size": size, "status": "ready"}
            devices[slot] = {"disk_id": call.table("disks").add(disk | owned)["id"]}
    profile = {"label": "My Image Profile", "kernel": "linode/grub2", "devices": devices}
    call.table("profiles").add(profile | owned | {"helpers": {"network": True}, "interfaces": []})


@route("PUT", "/linode/instances/{instance_id}")
def update_instance(call, instance_id):
    return call.table("instances").change(instance_id, call.json, unique="label")


@route("POST", "/linode/instances/{instance_id}/backups/enable")
def enable_backups(call, instance_id):
    call.table("instances")[instance_id]["backups"]["enabled"] = True


@route("POST", "/linode/instances/{instance_id}/boot")
def boot(call, instance_id):
    instance = idle(call, instance_id)
    if instance["status"] == "running":
        raise ApiError(400, "Linode is already booted.")
    instance["status"] = "booting"
    call.later(instance, status="running")


@route("DELETE", "/linode/instances/{instance_id}")
def delete_instance(call, instance_id):
    instance = call.table("instances")[instance_id]
    if instance["status"] != "deleting":
        instance["status"] = "deleting"
        call.later(instance, lambda: destroy(call, instance))


def destroy(account, instance):
    """`account` is anything with `table`, so a test can do this behind our back."""
    interfaces.disconnect(account, instance)
    account.table("instances").remove(instance["id"])
    for table in ("disks", "profiles"):
        account.table(table).remove_where(_instance=instance["id"])
