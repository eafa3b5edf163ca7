"""What the kernel of a node has, as frozen values."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

LinkKind = Literal["NIC", "VLAN", "Bond", "Bridge"]
"""Spelt as the `type` of a NodeNetworkInterface."""


class VfSettings(NamedTuple):
    """What a physical function enforces on one of its VFs. None is unknown, or not asked for."""

    mac: str | None = None
    vlan: int | None = None
    spoof_check: bool | None = None
    trust: bool | None = None
    link_state: Literal["Auto", "Enable", "Disable"] | None = None
    query_rss: bool | None = None


class Device(NamedTuple):
    """A PCI function. It is still known while it has no link, as when it is bound to vfio-pci."""

    address: str
    """Such as `0000:17:00.0`."""
    vendor: str
    """Four hex digits, as is the product."""
    product: str
    driver: str | None
    link: str | None
    """The name of its link, while it has one in this namespace."""
    permanent_mac: str | None
    """As last seen."""
    total_vfs: int = 0
    num_vfs: int = 0
    parent: str | None = None
    """For a VF, the address of its physical function."""
    vf_index: int | None = None
    vf: VfSettings | None = None
    has_own_mac: bool = False
    """Its link's MAC address is random or set by hand, and not one that the hardware gave it."""


class Link(NamedTuple):
    name: str
    if_index: int
    kind: LinkKind | None
    """None for what is neither a NIC that we may use nor of a kind that we know."""
    mac: str
    permanent_mac: str
    """The MAC address that a NIC has of itself, whatever a bond has made of it."""
    mtu: int
    is_up: bool
    operational_state: str
    """As the kernel has it: `up`, `down`, `lowerlayerdown`, `unknown`."""
    master: str | None = None
    parent: str | None = None
    """What a VLAN is on."""
    vlan: int | None = None
    bond_mode: str | None = None
    """Spelt as `ip link` does: `active-backup`, `802.3ad`."""
    is_ours: bool = False
    """This agent made it."""
    device: str | None = None
    """Its PCI address."""


class Host(NamedTuple):
    links: Mapping[str, Link]
    """Every link of the namespace, by name."""
    devices: Mapping[str, Device]
    """By address: the functions of its NICs, and their VFs."""
