"""Applies a manifest's settings to what was discovered, and reports those that cannot apply."""

from typing import Literal

from reconciler.drivers.node.host import Device, VfSettings
from reconciler.drivers.node.resolve.blueprint import Manifest
from reconciler.drivers.node.resolve.draft import Draft
from reconciler.drivers.node.resolve.interface import Interface
from reconciler.drivers.node.wanted import WantedDevice

_MELLANOX = "15b3"
"""Its DPDK driver works beside mlx5_core, and not through vfio-pci."""


def configure_hardware(draft: Draft) -> None:
    for interface in draft.interfaces:
        manifest = interface.manifest
        if manifest is None:
            continue
        if interface.is_discovered:
            _report_misfits(draft, interface, manifest)
        elif manifest.type == "NIC":
            advice = "Name the manifest after one of the NICs that the node reports."
            draft.report(interface.key, "NotFound", f"{draft.node} has no such NIC. {advice}")
        if interface.device and manifest.is_paused:
            draft.frozen.add(interface.device.address)
        elif interface.device:
            _configure(draft, interface, interface.device, manifest)


def _report_misfits(draft: Draft, interface: Interface, manifest: Manifest) -> None:
    link, device = interface.link, interface.device
    pf = draft.by_address.get(device.parent or "") if device else None
    misfits = {
        f"spec.type is {manifest.type}, but this is a {interface.type}": (
            manifest.type != interface.type
        ),
        "bindingMode needs a PCI device": not device and manifest.binding not in (None, "NetDev"),
        "spec.nic.pf needs a card that supports SR-IOV": (
            manifest.num_vfs and not (device and device.total_vfs)
        ),
        "spec.nic.vf needs a virtual function": (
            not interface.is_vf and (manifest.vf != VfSettings() or manifest.vf_mtu)
        ),
        f"{manifest.pf_name} is not the physical function of this NIC": (
            manifest.pf_name not in (None, pf and pf.name)
        ),
        "someone else made this link, with another name, VLAN id or bond mode": link
        and (
            manifest.link_name not in (None, link.name)
            or manifest.vlan not in (None, link.vlan)
            or manifest.bond_mode not in (None, link.bond_mode)
        ),
    }
    for cause, applies in misfits.items():
        if applies:
            draft.report(interface.key, "NotApplicable", f"{cause}. Correct or remove the setting.")


def _configure(draft: Draft, nic: Interface, device: Device, manifest: Manifest) -> None:
    binding = _binding(draft, nic, device, manifest)
    if binding == "VFIO-PCI":
        nic.link_name = None
        if nic.own_mtu or manifest.num_vfs:
            message = "a device bound to vfio-pci has no MTU and no VFs. Use bindingMode: NetDev."
            draft.report(nic.key, "NotApplicable", message)
    vf = manifest.vf if nic.is_vf else VfSettings()
    if binding or vf != VfSettings():
        draft.devices[device.address] = WantedDevice(device.address, binding=binding, vf=vf)
    if manifest.num_vfs is not None and device.total_vfs and binding != "VFIO-PCI":
        shortfall = want_vfs(draft, nic, device, manifest.num_vfs)
        if shortfall:
            draft.report(nic.key, "LimitedByHardware", shortfall)


def _binding(
    draft: Draft, nic: Interface, device: Device, manifest: Manifest
) -> Literal["NetDev", "VFIO-PCI"] | None:
    if manifest.binding is None:
        return None
    if manifest.binding == "NetDev" or (manifest.binding, device.vendor) == ("DPDK", _MELLANOX):
        return "NetDev"
    if nic.link and (nic.link.master or draft.vlans_on[nic.link.name]):
        message = f"{nic.link.name} is a port or carries VLANs. Free it, to bind it to vfio-pci."
        draft.report(nic.key, "InUse", message)
        return None
    return "VFIO-PCI"


def want_vfs(draft: Draft, pf: Interface, device: Device, count: int) -> str | None:
    """Ask for as many of the VFs as the card can have, and say so if that is fewer."""
    wanted = draft.devices.get(device.address, WantedDevice(device.address))
    draft.devices[device.address] = wanted._replace(num_vfs=min(count, device.total_vfs))
    if count and pf.link_name:
        draft.use(pf.link_name)  # VFs have no carrier while their card is down.
    if count > device.total_vfs:
        return f"{pf.name} gets {device.total_vfs} VFs, its most, and not {count}. Lower numVFs."
    return None
