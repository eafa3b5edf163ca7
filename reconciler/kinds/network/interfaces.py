"""The cards, VLAN links, bonds and bridges of a node."""

from typing import Annotated, Literal

from pydantic import Field

from reconciler.kinds.base import Model, NamedManifest, OpenModel, Reference, Status
from reconciler.kinds.network.api import served_as
from reconciler.kinds.network.references import (
    Members,
    Parents,
)


class Bond(Model):
    bond_name: str
    """What the kernel calls the bond."""
    member_network_interfaces: list[Members]
    """The interfaces to aggregate."""


class Bridge(Model):
    bridge_name: str
    """What the kernel calls the bridge."""
    member_network_interfaces: list[Members]
    """The interfaces that become its ports."""


class InterfaceVlan(Model):
    id: int
    """The 802.1Q tag."""
    parent_network_interface: Parents
    """The interface that carries the tagged frames."""


class FunctionSriov(Model):
    enabled: bool = False
    """Splits the card into virtual functions."""
    num_vfs: int = Field(alias="numVFs", ge=1)
    """How many virtual functions to make."""


class PhysicalFunction(Model):
    sriov: FunctionSriov | None = None
    """How the card is shared through SR-IOV."""


class VirtualFunction(Model):
    link_state: Literal["Auto", "Enable", "Disable"] | None = None
    """Auto follows the card's link; Enable holds the link up, and Disable holds it down."""
    mac: str | None = Field(
        None, pattern=r"^([0-9a-f]{2}:){5}[0-9a-f]{2}$", examples=["02:00:5e:10:00:0a"]
    )
    """The hardware address, in lower case with colons."""
    mtu: int | None = Field(None, ge=68, le=9978)
    """The largest packet, in bytes."""
    query_rss: bool | None = Field(None, alias="queryRSS")
    """Lets the function read the card's receive-side scaling settings."""
    spoof_check: bool | None = None
    """Drops frames sent from any other hardware address."""
    trust: bool | None = None
    """Allows privileged requests, such as for promiscuous mode."""
    vlan: int | None = Field(None, ge=0, le=4094)
    """The tag that the card puts on the function's frames; 0 for none."""


class Nic(Model):
    binding_mode: Literal["NetDev", "VFIO-PCI", "DPDK"] | None = None
    """Which driver holds the device: the kernel's, vfio-pci, or the one that suits DPDK."""
    pf: PhysicalFunction | None = None
    """Applies if the device is a whole card."""
    pf_node_network_interface_name: (
        Annotated[str, Reference("NodeNetworkInterface", optional=True)] | None
    ) = None
    """The card that this virtual function is part of, which may be a discovered one."""
    vf: VirtualFunction | None = None
    """Applies if the device is a virtual function."""


class InterfaceSpec(Model):
    node_name: str
    """The node that has the interface."""
    type: Literal["NIC", "VLAN", "Bond", "Bridge"]
    """NIC is hardware; the others are built on top of other interfaces."""
    heritage: Literal["SDNDiscovered", "NetworkController", "Manual"] | None = None
    """Deprecated. A manifest is always Manual, and another value gets a warning."""
    bond: Bond | None = None
    """Applies if the type is Bond."""
    bridge: Bridge | None = None
    """Applies if the type is Bridge."""
    nic: Nic | None = None
    """Applies if the type is NIC."""
    vlan: InterfaceVlan | None = None
    """Applies if the type is VLAN."""


class InterfaceStatus(Status):
    """What the node reports about the interface."""

    if_name: str | None = None
    """What the kernel calls the interface."""
    if_index: int | None = None
    """The kernel's number for the interface."""
    device_mac: str | None = Field(None, alias="deviceMAC")
    """The hardware address in use."""
    permanent_mac: str | None = Field(None, alias="permanentMAC")
    """The hardware address that the card came with."""
    operational_state: str | None = None
    """Whether the link is up."""
    mtu: int | None = None
    """The largest packet, in bytes."""
    managed_by: str | None = None
    """Who configures the interface."""
    grouped_links: list[OpenModel] | None = None
    """The members of a bond or bridge."""
    nic: OpenModel | None = None
    """What the hardware can do."""


class NodeNetworkInterface(NamedManifest):
    """A card, VLAN link, bond or bridge on one node."""

    api = served_as(plural="nodenetworkinterfaces", namespaced=False, short_names=("nni",))

    spec: InterfaceSpec | None = None
    """The interface that the node should have."""
    status: InterfaceStatus | None = None
