"""Both generations of interfaces, in the spelling of Linode's API."""

import re
from typing import Any, NamedTuple

from reconciler.core.resource import Body
from reconciler.drivers.cloud.linode.client import Linode
from reconciler.drivers.cloud.linode.vpc.subnet_id import subnet_id
from reconciler.drivers.cloud.objects import Output
from reconciler.drivers.cloud.provider import RefusedError

_IRREGULAR = {
    "nat1to1": "nat_1_1",
    "nat1to1Address": "nat_1_1_address",
    "firewallID": "firewall_id",
}


class Networks(NamedTuple):
    """What a machine joins, beside what its own interfaces name."""

    subnet: Any
    """An id, or the `vpc` and the `label` by which `with_ids` finds one. None without a VPC."""
    vlan: tuple[str, str | Output, str] | None
    """The name of the cluster, the label of its VLAN, and the address of the machine."""


def is_legacy(spec: Body) -> bool:
    if spec.get("interfaces") or spec.get("linodeInterfaces"):
        return not spec.get("linodeInterfaces")
    return bool(spec.get("interfaceGeneration") != "linode")


def legacy_interfaces(spec: Body, networks: Networks) -> list[Body]:
    interfaces: list[Body] = _respelt(spec.get("interfaces", []))
    vpc = next((each for each in interfaces if each.get("purpose") == "vpc"), None)
    if vpc is None and networks.subnet:
        is_primary = not any(each.get("primary") for each in interfaces)
        vpc = {"purpose": "vpc", "primary": is_primary, "ipv4": {"nat_1_1": "any"}}
        interfaces.insert(0, vpc)
    _complete_vpc(vpc, spec, networks)
    if networks.vlan:
        interfaces = interfaces or [{"purpose": "public"}]
        vlans = [each for each in interfaces if each.get("purpose") == "vlan"]
        if (vlan := _clusters_own(vlans, "label", networks.vlan[0])) is None:
            interfaces.append(vlan := {"purpose": "vlan"})
        vlan["label"], vlan["ipam_address"] = networks.vlan[1:]
    return interfaces


def linode_interfaces(spec: Body, networks: Networks) -> list[Body]:
    interfaces: list[Body] = _respelt(spec.get("linodeInterfaces", []))
    vpc = next((each["vpc"] for each in interfaces if "vpc" in each), None)
    if vpc is None and networks.subnet:
        address = {"address": "auto", "primary": True, "nat_1_1_address": "auto"}
        vpc = {"ipv4": {"addresses": [address]}}
        interfaces.insert(0, {"vpc": vpc})
    _complete_vpc(vpc, spec, networks)
    interfaces = interfaces or [{"public": {}}]
    if networks.vlan:
        vlans = [each["vlan"] for each in interfaces if "vlan" in each]
        if (vlan := _clusters_own(vlans, "vlan_label", networks.vlan[0])) is None:
            interfaces.append({"vlan": (vlan := {})})
        vlan["vlan_label"], vlan["ipam_address"] = networks.vlan[1:]
    return interfaces


def _clusters_own(vlans: list[Body], field: str, label: str) -> Body | None:
    vlan = next((each for each in vlans if each.get(field, label) == label), None)
    if vlan and "ipam_address" in vlan:
        raise RefusedError(
            f"addresses on the cluster's VLAN {label} are leased. Remove ipamAddress"
        )
    return vlan


def _complete_vpc(vpc: Body | None, spec: Body, networks: Networks) -> None:
    options = spec.get("ipv6Options", {})
    if vpc is None:
        if any(options.values()):
            raise RefusedError("ipv6Options apply in a VPC. Join one, or remove them")
        return
    if not vpc.setdefault("subnet_id", networks.subnet):
        raise RefusedError("a VPC interface needs a subnet. Give it a subnetId, or name a VPC")
    if any(options.values()):
        if "ipv6" in vpc:
            raise RefusedError(
                "ipv6Options and the VPC interface both set IPv6. Remove one of them"
            )
        vpc["ipv6"] = {
            "is_public": options.get("isPublicIPv6", False),
            "slaac": [{"range": "/64"}] if options.get("enableSLAAC") else [],
            "ranges": [{"range": "/64"}] if options.get("enableRanges") else [],
        }


def _respelt(value: Any) -> Any:
    if isinstance(value, dict):
        return {
            _IRREGULAR.get(name) or re.sub("[A-Z]", r"_\g<0>", name).lower(): _respelt(item)
            for name, item in value.items()
        }
    return [_respelt(item) for item in value] if isinstance(value, list) else value


def with_ids(client: Linode, interface: Body) -> Body:
    """Make numbers of the ids, and look up the subnet of a VPC that no manifest describes."""
    result = dict(interface)
    for name in interface.keys() & {"subnet_id", "firewall_id"}:
        id_ = interface[name]
        result[name] = subnet_id(client, **id_) if isinstance(id_, dict) else int(id_)
    if "vpc" in interface:
        result["vpc"] = with_ids(client, interface["vpc"])
    return result


def legacy_outputs(rows: list[Body]) -> Body:
    vpcs = [row["ipv4"]["vpc"] for row in rows if row["purpose"] == "vpc"]
    vlans = [row.get("ipam_address") for row in rows if row["purpose"] == "vlan"]
    ipv6 = [row.get("ipv6") for row in rows]
    return {"addresses": _addresses(vpcs, vlans, ipv6)}


def linode_outputs(rows: list[Body]) -> Body:
    """Each interface's id is there too, under its place among them: `interface_0`."""
    in_vpc = [row["vpc"] for row in rows if row.get("vpc")]
    vpcs = [each["address"] for vpc in in_vpc for each in vpc["ipv4"]["addresses"]]
    vlans = [row["vlan"].get("ipam_address") for row in rows if row.get("vlan")]
    ids = sorted(row["id"] for row in rows)
    return {
        "addresses": _addresses(vpcs, vlans, [vpc.get("ipv6") for vpc in in_vpc]),
        **{f"interface_{place}": str(id_) for place, id_ in enumerate(ids)},
    }


def _addresses(vpcs: list[str], vlans: list[str | None], ipv6: list[Body | None]) -> Body:
    addresses = {"vpc_ipv4": vpcs[0]} if vpcs else {}
    for address in filter(None, vlans):  # the cluster's is the last
        addresses["vlan_ipv4"] = address.partition("/")[0]
    for settings in filter(None, ipv6):
        for slaac in settings.get("slaac", [])[:1]:
            name = "vpc_public_ipv6" if settings.get("is_public") else "vpc_ipv6"
            addresses[name] = slaac["address"]
    return addresses
