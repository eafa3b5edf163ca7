"""NodeBalancers, their configs (`nodebalancer-configs`) and the backends of those (`nodes`)."""

from ipaddress import ip_address, ip_network

from tests.simulators.linode.api import ApiError, route

_PRIVATE = ip_network("192.168.128.0/17")
_CONFIGS = "/nodebalancers/{balancer_id}/configs"
_NODES = _CONFIGS + "/{config_id}/nodes"


@route("GET", "/nodebalancers")
def list_balancers(call):
    return call.page(call.table("nodebalancers"))


@route("POST", "/nodebalancers")
def create_balancer(call):
    body = call.json
    firewalls = (
        [call.table("firewalls")[body["firewall_id"]]["id"]] if "firewall_id" in body else []
    )
    links = [_link(call, each) for each in body.get("vpcs", ())]
    fields = {name: body[name] for name in ("label", "region", "tags")}
    row = call.table("nodebalancers").add(
        fields | {"_firewalls": firewalls, "_vpcs": links}, unique="label"
    )
    row["ipv4"] = str(ip_address("198.19.0.0") + row["id"])
    return row


def _link(call, asked):
    subnet = call.table("subnets")[asked["subnet_id"]]
    whole = ip_network(subnet["ipv4"])
    block = ip_network(asked.get("ipv4_range", f"{whole[-8]}/30"))
    if not block.subnet_of(whole):
        raise ApiError(400, "Must be within the subnet", field="ipv4_range")
    return {"vpc_id": subnet["_vpc"], "subnet_id": subnet["id"], "ipv4_range": str(block)}


@route("PUT", "/nodebalancers/{balancer_id}")
def update_balancer(call, balancer_id):
    return call.table("nodebalancers").change(balancer_id, call.json, unique="label")


@route("DELETE", "/nodebalancers/{balancer_id}")
def delete_balancer(call, balancer_id):
    call.table("nodebalancers").remove(balancer_id)
    call.table("nodebalancer-configs").remove_where(nodebalancer_id=balancer_id)
    call.table("nodes").remove_where(nodebalancer_id=balancer_id)


@route("GET", "/nodebalancers/{balancer_id}/vpcs")
def list_links(call, balancer_id):
    return call.page(call.table("nodebalancers")[balancer_id].get("_vpcs", ()))


@route("GET", "/nodebalancers/{balancer_id}/firewalls")
def list_firewalls(call, balancer_id):
    ids = call.table("nodebalancers")[balancer_id].get("_firewalls", ())
    return call.page(row for row in call.table("firewalls") if row["id"] in ids)


@route("PUT", "/nodebalancers/{balancer_id}/firewalls")
def replace_firewalls(call, balancer_id):
    ids = [call.table("firewalls")[id]["id"] for id in call.json["firewall_ids"]]
    call.table("nodebalancers")[balancer_id]["_firewalls"] = ids
    return list_firewalls(call, balancer_id)


@route("GET", _CONFIGS)
def list_configs(call, balancer_id):
    call.table("nodebalancers")[balancer_id]
    return call.page(call.table("nodebalancer-configs").where(nodebalancer_id=balancer_id))


@route("POST", _CONFIGS)
def create_config(call, balancer_id):
    fields = call.json | {"nodebalancer_id": call.table("nodebalancers")[balancer_id]["id"]}
    return call.table("nodebalancer-configs").add(fields, unique=("nodebalancer_id", "port"))


@route("PUT", _CONFIGS + "/{config_id}")
def update_config(call, balancer_id, config_id):
    configs = call.table("nodebalancer-configs")
    return configs.change(config_id, call.json, unique=("nodebalancer_id", "port"))


@route("DELETE", _CONFIGS + "/{config_id}")
def delete_config(call, balancer_id, config_id):
    call.table("nodebalancer-configs").remove(config_id)
    call.table("nodes").remove_where(config_id=config_id)


@route("GET", _NODES)
def list_nodes(call, balancer_id, config_id):
    call.table("nodebalancer-configs")[config_id]
    return call.page(call.table("nodes").where(nodebalancer_id=balancer_id, config_id=config_id))


@route("POST", _NODES)
def create_node(call, balancer_id, config_id):
    call.table("nodebalancer-configs")[config_id]
    place = {"nodebalancer_id": balancer_id, "config_id": config_id}
    return call.table("nodes").add(_node(call) | place)


@route("PUT", _NODES + "/{node_id}")
def update_node(call, balancer_id, config_id, node_id):
    return call.table("nodes").change(node_id, _node(call))


@route("DELETE", _NODES + "/{node_id}")
def delete_node(call, balancer_id, config_id, node_id):
    call.table("nodes").remove(node_id)


def _node(call):
    body = call.json
    reachable = (
        call.table("subnets")[body["subnet_id"]]["ipv4"] if "subnet_id" in body else _PRIVATE
    )
    if ip_address(body["address"].partition(":")[0]) not in ip_network(reachable):
        raise ApiError(400, f"Must be in {reachable}", field="address")
    return {name: body[name] for name in ("label", "address", "mode")}
