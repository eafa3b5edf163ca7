"""Cloud firewalls. An instance or a NodeBalancer lists the ids of its own in `_firewalls`."""

from tests.simulators.linode.api import ApiError, route

_DEVICES = {
    "linode": "instances",
    "linode_interface": "interfaces",
    "nodebalancer": "nodebalancers",
}


def _stored(rules):
    """Linode spells ports in its own way."""
    stored = rules | {"inbound": [], "outbound": []}
    for direction in ("inbound", "outbound"):
        for rule in rules.get(direction, ()):
            if sum(map(len, rule["addresses"].values())) > 255:
                raise ApiError(400, "Too many addresses submitted", field="addresses")
            ports = {"ports": rule["ports"].replace(",", ", ")} if "ports" in rule else {}
            stored[direction].append(rule | ports)
    if len(stored["inbound"]) + len(stored["outbound"]) > 25:
        raise ApiError(400, "Too many rules submitted", field="rules")
    return stored


@route("GET", "/networking/firewalls")
def list_firewalls(call):
    return call.page(call.table("firewalls"))


@route("POST", "/networking/firewalls")
def create_firewall(call):
    fields = {"tags": [], **call.json, "status": "enabled", "rules": _stored(call.json["rules"])}
    return call.table("firewalls").add(fields, unique="label")


@route("PUT", "/networking/firewalls/{firewall_id}")
def update_firewall(call, firewall_id):
    return call.table("firewalls").change(firewall_id, call.json, unique="label")


@route("PUT", "/networking/firewalls/{firewall_id}/rules")
def replace_rules(call, firewall_id):
    return call.table("firewalls").change(firewall_id, {"rules": _stored(call.json)})["rules"]


@route("DELETE", "/networking/firewalls/{firewall_id}")
def delete_firewall(call, firewall_id):
    call.table("firewalls").remove(firewall_id)


@route("GET", "/networking/firewalls/{firewall_id}/devices")
def list_devices(call, firewall_id):
    call.table("firewalls")[firewall_id]
    return call.page(
        {"id": row["id"], "entity": {"id": row["id"], "type": kind, "label": row["label"]}}
        for kind, table in _DEVICES.items()
        for row in call.table(table)
        if firewall_id in row.get("_firewalls", ())
    )
