"""An instance's disks, and the profiles that make devices of them."""

from tests.simulators.linode.api import ApiError, route
from tests.simulators.linode.instances import idle


def _rows(call, table, instance_id):
    return call.table(table).where(_instance=call.table("instances")[instance_id]["id"])


def _require_room(call, instance, size):
    used = sum(disk["size"] for disk in _rows(call, "disks", instance["id"]))
    if used + size > instance["specs"]["disk"]:
        raise ApiError(400, "You do not have enough unallocated storage", field="size")


def _require_off(instance):
    if instance["status"] != "offline":
        raise ApiError(400, "The Linode must be shut down first")


@route("GET", "/linode/instances/{instance_id}/disks")
def list_disks(call, instance_id):
    return call.page(_rows(call, "disks", instance_id))


@route("POST", "/linode/instances/{instance_id}/disks")
def create_disk(call, instance_id):
    _require_room(call, idle(call, instance_id), call.json["size"])
    disk = call.table("disks").add(call.json | {"status": "not ready", "_instance": instance_id})
    call.later(disk, status="ready")
    return disk


@route("PUT", "/linode/instances/{instance_id}/disks/{disk_id}")
def update_disk(call, instance_id, disk_id):
    return call.table("disks").change(disk_id, call.json)


@route("POST", "/linode/instances/{instance_id}/disks/{disk_id}/resize")
def resize_disk(call, instance_id, disk_id):
    instance, disk = idle(call, instance_id), call.table("disks")[disk_id]
    _require_off(instance)
    _require_room(call, instance, call.json["size"] - disk["size"])
    disk["status"] = "not ready"
    call.later(disk, status="ready", size=call.json["size"])


@route("DELETE", "/linode/instances/{instance_id}/disks/{disk_id}")
def delete_disk(call, instance_id, disk_id):
    _require_off(idle(call, instance_id))
    call.table("disks").remove(disk_id)
    for profile in _rows(call, "profiles", instance_id):
        devices = profile["devices"].items()
        profile["devices"] = {
            slot: each for slot, each in devices if each.get("disk_id") != disk_id
        }


@route("GET", "/linode/instances/{instance_id}/configs")
def list_profiles(call, instance_id):
    return call.page(_rows(call, "profiles", instance_id))


@route("PUT", "/linode/instances/{instance_id}/configs/{profile_id}")
def update_profile(call, instance_id, profile_id):
    return call.table("profiles").change(profile_id, call.json)
