"""Placement groups. An instance that joins one adds itself to its `members`."""

from tests.simulators.linode.api import ApiError, route


@route("GET", "/placement/groups")
def list_groups(call):
    return call.page(call.table("groups"))


@route("POST", "/placement/groups")
def create_group(call):
    return call.table("groups").add({**call.json, "is_compliant": True, "members": []}, "label")


@route("GET", "/placement/groups/{group_id}")
def get_group(call, group_id):
    return call.table("groups")[group_id]


@route("PUT", "/placement/groups/{group_id}")
def update_group(call, group_id):
    return call.table("groups").change(group_id, call.json, unique="label")


@route("DELETE", "/placement/groups/{group_id}")
def delete_group(call, group_id):
    if call.table("groups")[group_id]["members"]:
        raise ApiError(400, "Cannot delete a placement group that has members")
    call.table("groups").remove(group_id)
