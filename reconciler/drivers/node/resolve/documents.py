"""Each interface as the NodeNetworkInterface that the node reports."""

from reconciler.core.condition import Condition
from reconciler.core.resource import NETWORK_GROUP, Body
from reconciler.drivers.node.host import Device, Link
from reconciler.drivers.node.resolve.blueprint import Labels
from reconciler.drivers.node.resolve.draft import Draft
from reconciler.drivers.node.resolve.interface import Interface


def interface_document(draft: Draft, interface: Interface) -> Body:
    metadata: Body = {"name": interface.name, "labels": dict(sorted(interface.labels.items()))}
    if interface.is_discovered:
        metadata["annotations"] = {f"{NETWORK_GROUP}/heritage": "NetworkController"}
    is_theirs = interface.is_discovered and interface.type != "NIC"
    status: Body = {"managedBy": "Manual" if is_theirs else "Deckhouse"}
    if interface.link:
        status |= _link_status(draft, interface.link)
    if interface.device:
        status["nic"] = {"pci": _pci_status(interface.device)}
    status["conditions"] = [each.to_body() for each in _conditions(draft, interface)]
    return {
        "apiVersion": f"{NETWORK_GROUP}/v1alpha1",
        "kind": "NodeNetworkInterface",
        "metadata": metadata,
        "spec": {"nodeName": draft.node, "type": interface.type, **_block(draft, interface)},
        "status": status,
    }


def _block(draft: Draft, interface: Interface) -> Body:
    """The part of the spec that goes with the type."""
    link, manifest = interface.link, interface.manifest
    if interface.type == "NIC":
        pf = draft.by_address.get(interface.device.parent or "") if interface.device else None
        return {"nic": {"pfNodeNetworkInterfaceName": pf.name}} if pf else {}
    if interface.is_discovered and link:
        name, vlan = link.name, link.vlan
        selectors = [_selector_for(lower) for lower in interface.lowers]
    elif manifest and manifest.selectors:
        name, vlan, selectors = str(manifest.link_name), manifest.vlan, list(manifest.selectors)
    else:
        return {}
    holders = [{"labelSelector": {"matchLabels": dict(selector)}} for selector in selectors]
    if interface.type == "VLAN":
        return {"vlan": {"id": vlan, "parentNetworkInterface": holders[0]}} if holders else {}
    block = interface.type.lower()
    return {block: {f"{block}Name": name, "memberNetworkInterfaces": holders}}


def _selector_for(interface: Interface) -> Labels:
    keys = (f"{NETWORK_GROUP}/interface-name", f"{NETWORK_GROUP}/node-name")
    return tuple((key, interface.labels[key]) for key in keys)


def _link_status(draft: Draft, link: Link) -> Body:
    status: Body = {
        "ifName": link.name,
        "ifIndex": link.if_index,
        "deviceMAC": link.mac,
        "permanentMAC": link.permanent_mac,
        "operationalState": link.operational_state.capitalize(),
        "mtu": link.mtu,
    }
    # Containers come and go on a bridge, and must not change the report.
    ports = [port for port in draft.ports[link.name] if port.kind]
    if ports:
        status["groupedLinks"] = [{"deviceMAC": port.mac, "type": port.kind} for port in ports]
    return status


def _pci_status(device: Device) -> Body:
    status: Body = {"address": device.address, "vendor": device.vendor, "product": device.product}
    if device.driver:
        status["driver"] = device.driver
    if device.parent:
        return status | {"type": "VF", "vf": {"index": device.vf_index}}
    counts = {"totalVFs": device.total_vfs, "numVFs": device.num_vfs}
    return status | {"type": "PF", "pf": {"sriov": {"supported": device.total_vfs > 0, **counts}}}


def _conditions(draft: Draft, interface: Interface) -> list[Condition]:
    exists = bool(interface.link or interface.device)
    conditions = [
        Condition.of("Exists", exists, "Created" if exists else "NotFound"),
        _operational(interface),
    ]
    return [*conditions, _configured(draft, interface)] if interface.manifest else conditions


def _operational(interface: Interface) -> Condition:
    link = interface.link
    if link is None:
        return Condition("Operational", "Unknown" if interface.device else "False", "NoLink")
    is_up = link.is_up and link.operational_state in ("up", "unknown")
    return Condition.of("Operational", is_up, "Up" if is_up else "Down")


def _configured(draft: Draft, interface: Interface) -> Condition:
    if problems := draft.problems.get(interface.key):
        return Condition("Configured", "False", problems[0].reason, draft.message(interface.key))
    if interface.is_paused:
        return Condition("Configured", "Unknown", "Paused")
    if interface.is_discovered and interface.type != "NIC":
        message = "someone else made this link, so its members or parent are left as they are."
        return Condition("Configured", "True", "Foreign", message)
    return Condition("Configured", "True", "Accepted")
