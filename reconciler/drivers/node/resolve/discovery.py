"""Names and labels what a node has, and lays the manifests over it."""

import hashlib
from collections.abc import Iterator, Mapping

from reconciler.core.resource import NETWORK_GROUP
from reconciler.drivers.node.host import Host, Link
from reconciler.drivers.node.resolve.blueprint import Manifest
from reconciler.drivers.node.resolve.interface import Interface
from reconciler.drivers.node.resolve.names import dns_label, label_value


def discover(node: str, host: Host, manifests: Mapping[str, Manifest]) -> list[Interface]:
    """Every interface that the node has or is asked to have, sorted by name."""
    found = {each.name: each for each in (*_nics(node, host, manifests), *_foreign(node, host))}
    for name, manifest in manifests.items():
        found.setdefault(name, Interface(name, manifest.type, is_discovered=False))
        found[name].manifest = manifest
    for interface in found.values():
        if interface.link:
            interface.link_name = interface.link.name
        written = dict(interface.manifest.labels) if interface.manifest else {}
        interface.labels = written | automatic_labels(node, interface)
    return [found[name] for name in sorted(found)]


def automatic_labels(node: str, interface: Interface) -> dict[str, str]:
    """None of them changes with what we do to a link, so a selector cannot undo its own work."""
    device, link, manifest = interface.device, interface.link, interface.manifest
    facts = {
        "node-name": node,
        "interface-type": interface.type,
        "interface-name": interface.link_name or (manifest and manifest.link_name),
        "interface-mac-address": _own_mac(interface),
        "nic-pci-bus-info": device and device.address.replace(":", "-"),
        "nic-pci-type": device and ("VF" if device.parent else "PF"),
        "vlan-id": link.vlan if link else manifest and manifest.vlan,
    }
    return {f"{NETWORK_GROUP}/{key}": label_value(str(fact)) for key, fact in facts.items() if fact}


def _own_mac(interface: Interface) -> str:
    """Without colons. That of a VF is random unless a manifest sets it."""
    mac = None
    if interface.is_vf:
        mac = interface.manifest.vf.mac if interface.manifest else None
    elif interface.link and interface.type == "NIC":
        mac = interface.link.permanent_mac
    elif interface.device:
        mac = interface.device.permanent_mac
    return (mac or "").replace(":", "")


def _nics(node: str, host: Host, manifests: Mapping[str, Manifest]) -> Iterator[Interface]:
    links = [link for link in host.links.values() if link.kind == "NIC"]
    nics = [Interface("", "NIC", link, host.devices.get(link.device or "")) for link in links]
    nics += [Interface("", "NIC", None, each) for each in host.devices.values() if not each.link]
    taken = set()
    for nic in sorted(nics, key=_seniority):
        nic.name = next(name for name in _nic_names(node, nic, manifests) if name not in taken)
        taken.add(nic.name)
        yield nic


def _seniority(nic: Interface) -> tuple[bool, str, int]:
    address = nic.device.address if nic.device else ""
    return not address, address, nic.link.if_index if nic.link else 0


def _nic_names(node: str, nic: Interface, manifests: Mapping[str, Manifest]) -> Iterator[str]:
    """Best first. The last is one that no other NIC can have."""
    by_address = f"{node}-nic-{nic.device.address.replace(':', '-')}" if nic.device else None
    mac = _own_mac(nic)
    if mac.strip("0") and by_address not in manifests:
        yield f"{node}-nic-{mac}"
    if by_address:
        yield by_address
    if nic.link:
        yield f"{node}-nic-{mac or 'link'}-{dns_label(nic.link.name)}"


def _foreign(node: str, host: Host) -> Iterator[Interface]:
    for link in host.links.values():
        if link.kind and link.kind != "NIC" and not link.is_ours:
            yield Interface(foreign_name(node, link), link.kind, link)


def foreign_name(node: str, link: Link) -> str:
    if link.kind == "VLAN":
        return f"{node}-vlan-{link.vlan}-{hashlib.sha256(link.name.encode()).hexdigest()[:6]}"
    return f"{node}-{str(link.kind).lower()}-{dns_label(link.name)}"
