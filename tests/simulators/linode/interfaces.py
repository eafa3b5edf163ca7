"""What joins an instance to other objects: subnets, VLANs, firewalls and placement groups."""

from copy import deepcopy
from ipaddress import ip_network

from tests.simulators.linode.api import ApiError, route


def _require(call, table, id):
    if id is not None and id not in call.table(table):
        raise ApiError(400, f"{id} is not one of your {table}")


def check(call, body):
    _require(call, "groups", body.get("placement_group", {}).get("id"))
    for each in [body, *body.get("interfaces", ())]:
        _require(call, "firewalls", each.get("firewall_id"))
        _require(call, "subnets", each.get("vpc", each).get("subnet_id"))
    if sum(bool(each.get("primary")) for each in body.get("interfaces", ())) > 1:
        raise ApiError(400, "Only one interface can be primary", field="interfaces")


def connect(call, instance, body):
    instance["_firewalls"] = _firewalls_in(body)
    if group := body.get("placement_group"):
        _join(call.table("groups")[group["id"]], instance)
    for interface in deepcopy(body.get("interfaces", [])):
        if instance["interface_generation"] == "linode":
            _add_interface(call, instance, interface)
        else:
            _add_legacy_interface(call, instance, interface)


def disconnect(account, instance):
    account.table("interfaces").remove_where(_instance=instance["id"])
    for subnet in account.table("subnets"):
        subnet["linodes"] = [each for each in subnet["linodes"] if each["id"] != instance["id"]]
    for group in account.table("groups"):
        _leave(group, instance)


def _firewalls_in(body):
    return [body["firewall_id"]] if "firewall_id" in body else []


def _add_legacy_interface(call, instance, interface):
    if interface["purpose"] == "vpc":
        address = _enter_subnet(call, instance, interface)
        interface["ipv4"] = {"vpc": interface.get("ipv4", {}).get("vpc", address)}
    call.table("profiles").one(_instance=instance["id"])["interfaces"].append(interface)


def _add_interface(call, instance, interface):
    if vpc := interface.get("vpc"):
        address = _enter_subnet(call, instance, vpc)
        for each in vpc.setdefault("ipv4", {}).setdefault("addresses", [{"address": "auto"}]):
            each["address"] = address if each["address"] == "auto" else each["address"]
    owned = {"_instance": instance["id"], "_firewalls": _firewalls_in(interface)}
    call.table("interfaces").add(interface | owned | {"label": instance["label"]})


def _enter_subnet(call, instance, interface):
    subnet = call.table("subnets")[interface["subnet_id"]]
    subnet["linodes"].append({"id": instance["id"], "interfaces": []})
    subnet["_last_host"] = host = subnet.get("_last_host", 1) + 1
    for slaac in interface.get("ipv6", {}).get("slaac", ()):
        slaac["address"] = f"2001:db8:{subnet['id']:x}::{host:x}"
    return str(ip_network(subnet["ipv4"])[host])


def _join(group, instance):
    group["members"].append({"linode_id": instance["id"], "is_compliant": True})
    instance["placement_group"] = {"id": group["id"], "label": group["label"]}


def _leave(group, instance):
    group["members"] = [each for each in group["members"] if each["linode_id"] != instance["id"]]


@route("POST", "/placement/groups/{group_id}/assign")
def assign(call, group_id):
    for id in call.json["linodes"]:
        if call.table("instances")[id]["placement_group"]:
            raise ApiError(400, "The Linode is in a placement group already")
        _join(call.table("groups")[group_id], call.table("instances")[id])
    return call.table("groups")[group_id]


@route("POST", "/placement/groups/{group_id}/unassign")
def unassign(call, group_id):
    for id in call.json["linodes"]:
        _leave(call.table("groups")[group_id], call.table("instances")[id])
        call.table("instances")[id]["placement_group"] = None
    return call.table("groups")[group_id]


@route("GET", "/linode/instances/{instance_id}/interfaces")
def list_interfaces(call, instance_id):
    return {"interfaces": call.table("interfaces").where(_instance=instance_id)}


@route("GET", "/linode/instances/{instance_id}/interfaces/settings")
def get_settings(call, instance_id):
    return {"network_helper": call.table("instances")[instance_id]["_network_helper"]}


@route("PUT", "/linode/instances/{instance_id}/interfaces/settings")
def update_settings(call, instance_id):
    call.table("instances")[instance_id]["_network_helper"] = call.json["network_helper"]
    return call.json


@route("PUT", "/linode/instances/{instance_id}/firewalls")
def replace_firewalls(call, instance_id):
    for id in call.json["firewall_ids"]:
        _require(call, "firewalls", id)
    call.table("instances")[instance_id]["_firewalls"] = call.json["firewall_ids"]


@route("GET", "/linode/instances/{instance_id}/interfaces/{interface_id}/firewalls")
def list_firewalls_of_interface(call, instance_id, interface_id):
    ids = call.table("interfaces")[interface_id]["_firewalls"]
    return call.page(row for row in call.table("firewalls") if row["id"] in ids)


def _device(call, id):
    """A device has the id of what it protects."""
    tables = map(call.table, ("interfaces", "nodebalancers"))
    return next((table for table in tables if id in table), call.table("instances"))[id]


@route("POST", "/networking/firewalls/{firewall_id}/devices")
def create_device(call, firewall_id):
    row = _device(call, call.json["id"])
    if any(id in call.table("firewalls") for id in row.get("_firewalls", ())):
        raise ApiError(400, "The device has an active firewall already")
    row["_firewalls"] = [call.table("firewalls")[firewall_id]["id"]]
    return {"id": row["id"], "entity": call.json | {"label": row["label"]}}


@route("DELETE", "/networking/firewalls/{firewall_id}/devices/{device_id}")
def delete_device(call, firewall_id, device_id):
    firewalls = _device(call, device_id).get("_firewalls", [])
    if firewall_id not in firewalls:
        raise ApiError(404, "Not found")
    firewalls.remove(firewall_id)


@route("GET", "/networking/firewalls/{firewall_id}")
def get_firewall(call, firewall_id):
    return call.table("firewalls")[firewall_id]
