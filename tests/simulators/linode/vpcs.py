"""VPCs and their subnets. Whatever joins a subnet adds itself to the subnet's `linodes`."""

from ipaddress import ip_network

from tests.simulators.linode.api import ApiError, route


def _shown(call, vpc):
    return vpc | {"subnets": call.table("subnets").where(_vpc=vpc["id"])}


def _subnet(call, vpc_id, subnet_id):
    subnet = call.table("subnets")[subnet_id]
    if subnet["_vpc"] != vpc_id:
        raise ApiError(404, "Not found")
    return subnet


def _grant_ipv6(row, usual_length):
    for index, block in enumerate(row.get("ipv6", ())):
        asked = usual_length if block["range"] == "auto" else block["range"]
        start = f"2001:db8:{row['id']:x}:{index:x}000::" if asked.startswith("/") else ""
        row["ipv6"][index] = {"range": str(ip_network(start + asked, strict=False))}
    return row


def _require_unused(subnet):
    if subnet["linodes"]:
        raise ApiError(400, "Cannot delete a subnet that has Linodes")


@route("GET", "/vpcs")
def list_vpcs(call):
    page = call.page(call.table("vpcs"))
    return page | {"data": [_shown(call, vpc) for vpc in page["data"]]}


@route("POST", "/vpcs")
def create_vpc(call):
    vpc = call.table("vpcs").add({"description": "", **call.json}, unique="label")
    return _shown(call, _grant_ipv6(vpc, "/52"))


@route("GET", "/vpcs/{vpc_id}")
def get_vpc(call, vpc_id):
    return _shown(call, call.table("vpcs")[vpc_id])


@route("PUT", "/vpcs/{vpc_id}")
def update_vpc(call, vpc_id):
    return _shown(call, call.table("vpcs").change(vpc_id, call.json, unique="label"))


@route("DELETE", "/vpcs/{vpc_id}")
def delete_vpc(call, vpc_id):
    for subnet in call.table("subnets").where(_vpc=vpc_id):
        _require_unused(subnet)
    call.table("vpcs").remove(vpc_id)
    call.table("subnets").remove_where(_vpc=vpc_id)


@route("GET", "/vpcs/{vpc_id}/subnets")
def list_subnets(call, vpc_id):
    return call.page(get_vpc(call, vpc_id)["subnets"])


@route("POST", "/vpcs/{vpc_id}/subnets")
def create_subnet(call, vpc_id):
    vpc, block = get_vpc(call, vpc_id), ip_network(call.json["ipv4"])
    if any(block.overlaps(ip_network(other["ipv4"])) for other in vpc["subnets"]):
        raise ApiError(400, "Overlaps another subnet of this VPC", field="ipv4")
    if call.json.get("ipv6") and not vpc.get("ipv6"):
        raise ApiError(400, "The VPC has no IPv6 range", field="ipv6")
    fields = {**call.json, "linodes": [], "_vpc": vpc_id}
    return _grant_ipv6(call.table("subnets").add(fields, unique=("_vpc", "label")), "/56")


@route("GET", "/vpcs/{vpc_id}/subnets/{subnet_id}")
def get_subnet(call, vpc_id, subnet_id):
    return _subnet(call, vpc_id, subnet_id)


@route("PUT", "/vpcs/{vpc_id}/subnets/{subnet_id}")
def update_subnet(call, vpc_id, subnet_id):
    _subnet(call, vpc_id, subnet_id)
    return call.table("subnets").change(subnet_id, call.json, unique=("_vpc", "label"))


@route("DELETE", "/vpcs/{vpc_id}/subnets/{subnet_id}")
def delete_subnet(call, vpc_id, subnet_id):
    _require_unused(_subnet(call, vpc_id, subnet_id))
    call.table("subnets").remove(subnet_id)
