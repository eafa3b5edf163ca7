"""The kinds of network.deckhouse.io: interfaces, networks, pools, claims and leases."""

from functools import partial
from typing import Annotated, Literal

from pydantic import Field

from reconciler.core.resource import NETWORK_GROUP
from reconciler.kinds.base import Api, Model, NamedManifest, OpenModel, Reference, Status

_api = partial(Api, group=NETWORK_GROUP, version="v1alpha1")

_OCTET = r"(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)"
_ADDRESS = rf"(?:{_OCTET}\.){{3}}{_OCTET}"

AddressRange = Annotated[
    str,
    Field(
        pattern=rf"^{_ADDRESS}(?:-{_ADDRESS}|\/(?:3[0-2]|[12]?\d))?$",
        description="One IPv4 address, a CIDR block, or a first and last address joined by a dash.",
        examples=["10.0.0.10-10.0.0.99"],
    ),
]
VlanRange = Annotated[
    str,
    Field(
        pattern=r"^\d+(-\d+)?$",
        description="One VLAN id, or a first and last id joined by a dash.",
        examples=["600-800"],
    ),
]
VlanId = Annotated[int, Field(ge=1, le=4094)]


# Choosing interfaces


class LabelSelector(Model):
    match_labels: dict[str, str]
    """An interface is chosen if it has all of these labels."""


class OptionalLabelSelector(Model):
    match_labels: dict[str, str] | None = None
    """An interface is chosen if it has all of these labels."""


class Parents(Model):
    label_selector: LabelSelector
    """Chooses NodeNetworkInterfaces by their labels."""


class ClassParents(Model):
    label_selector: OptionalLabelSelector
    """Chooses NodeNetworkInterfaces by their labels."""


class Members(Model):
    label_selector: LabelSelector | None = None
    """Chooses NodeNetworkInterfaces by their labels."""


# Interfaces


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
    """Deprecated. Records who made the resource."""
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
    managed_by: str | None = None
    """Who configures the interface."""
    grouped_links: list[OpenModel] | None = None
    """The members of a bond or bridge."""
    nic: OpenModel | None = None
    """What the hardware can do."""


class NodeNetworkInterface(NamedManifest):
    """A card, VLAN link, bond or bridge on one node."""

    api = _api(plural="nodenetworkinterfaces", namespaced=False, short_names=("nni",))

    spec: InterfaceSpec | None = None
    """The interface that the node should have."""
    status: InterfaceStatus | None = None


class SharedSriov(Model):
    enabled: bool
    """Splits each chosen card into virtual functions."""
    num_vfs: int | None = Field(None, alias="numVFs", ge=0)
    """How many virtual functions to make on each card."""


class Sharing(Model):
    sriov: SharedSriov | None = None
    """How the cards are shared through SR-IOV."""


class UnderlaySpec(Model):
    member_node_network_interfaces: list[Members]
    """The cards to offer; not their virtual functions."""
    mode: Literal["Dedicated", "Shared"] = "Shared"
    """A workload gets a whole card if Dedicated, or a virtual function if Shared."""
    auto_bonding: bool = True
    """Offers a node's cards, or one function of each, as one device. Makes no kernel bond."""
    shared: Sharing | None = None
    """Applies if the mode is Shared."""


class UnderlayStatus(Status):
    """What the nodes report about the chosen cards."""

    sriov: OpenModel | None = None
    """How many cards support SR-IOV, and how many have it on."""


class UnderlayNetwork(NamedManifest):
    """Cards that workloads use directly, with no bridge between."""

    api = _api(plural="underlaynetworks", namespaced=False)

    spec: UnderlaySpec | None = None
    """Which cards, and how they are handed out."""
    status: UnderlayStatus | None = None


# Networks


class ClassVlan(Model):
    id_pool: list[VlanRange]
    """The ids that networks of the class may have."""
    parent_node_network_interfaces: ClassParents
    """The interfaces that carry those networks."""


class NetworkClassSpec(Model):
    vlan: ClassVlan
    """The VLANs on offer."""


class NetworkClass(NamedManifest):
    """VLAN ids and interfaces that an administrator sets aside for teams' Networks."""

    api = _api(plural="networkclasses", namespaced=False)

    spec: NetworkClassSpec | None = None
    """What a network of the class gets."""
    status: Status | None = None


class NamedReference(Model):
    name: str
    """The name of the target."""


class PoolReference(NamedReference):
    kind: Literal["IPAddressPool"]
    """The kind of the target."""


class ClusterPoolReference(NamedReference):
    kind: Literal["ClusterIPAddressPool"]
    """The kind of the target."""


class Ipam(Model):
    ip_address_pool_ref: Annotated[PoolReference, Reference("IPAddressPool")] | None = None
    """The pool that addresses come from, in the network's own namespace."""


class ClusterIpam(Model):
    ip_address_pool_ref: (
        Annotated[ClusterPoolReference, Reference("ClusterIPAddressPool")] | None
    ) = None
    """The pool that addresses come from."""


class NetworkVlan(Model):
    id: VlanId | None = None
    """An id from the class. If left out, the lowest free one is taken and kept."""


class ClusterVlan(Model):
    id: VlanId
    """The 802.1Q tag."""


class NetworkSpec(Model):
    network_class: Annotated[str, Reference("NetworkClass")] = Field(
        min_length=1, pattern=r"^[a-z0-9]([-a-z0-9]*[a-z0-9])?$", examples=["team-vlans"]
    )
    """The name of the NetworkClass that supplies the VLAN id and the interfaces."""
    type: Literal["VLAN"] = "VLAN"
    """How the network is kept apart from others."""
    vlan: NetworkVlan | None = None
    """Asks for a particular VLAN."""
    ipam: Ipam | None = None
    """Gives the network addresses. Without it, the network is layer 2 only."""


class ClusterNetworkSpec(Model):
    type: Literal["Vlan", "VLAN", "Access"]
    """VLAN, also spelt Vlan, tags frames; Access takes the parent interfaces for itself."""
    parent_node_network_interfaces: Parents
    """The interfaces that carry the network."""
    vlan: ClusterVlan | None = None
    """Applies if the type is VLAN."""
    ipam: ClusterIpam | None = None
    """Gives the network addresses. Without it, the network is layer 2 only."""


class NetworkStatus(Status):
    """The VLAN that the network got, and how far the nodes are with it."""

    vlan_id: int | None = Field(None, alias="vlanID")
    """The tag that the network has."""
    bridge_name: str | None = None
    """The bridge that stands for the network on each node."""
    observed_generation: int | None = None
    """The generation of the spec that this status describes."""
    node_attachements_count: int | None = None
    """How many node interfaces should carry the network. The spelling is Deckhouse's."""
    ready_node_attachements_count: int | None = None
    """How many of them do."""


class Network(NamedManifest):
    """A VLAN that belongs to one namespace."""

    api = _api(plural="networks", namespaced=True)

    spec: NetworkSpec | None = None
    """The network that the team wants."""
    status: NetworkStatus | None = None


class ClusterNetwork(NamedManifest):
    """A network that every namespace may use."""

    api = _api(plural="clusternetworks", namespaced=False)

    spec: ClusterNetworkSpec | None = None
    """The network that the nodes should carry."""
    status: NetworkStatus | None = None


# Pools


class Route(Model):
    destination: str | None = Field(None, examples=["0.0.0.0/0"])
    """The CIDR block that the route leads to."""
    via: str | None = Field(None, examples=["10.0.0.1"])
    """The address of the gateway."""


class PoolEntry(Model):
    network: str | None = Field(None, examples=["10.0.0.0/24"])
    """The IPv4 subnet, as a CIDR block."""
    ranges: list[AddressRange] | None = None
    """The parts of the subnet that may be leased. If left out, all of it."""
    routes: list[Route] | None = None
    """The routes that come with each address."""


class PoolSpec(Model):
    pools: list[PoolEntry]
    """The subnets, in the order in which they are used."""
    lease_ttl: str = Field("1h", alias="leaseTTL")
    """How long an address is held after its claim has gone, such as 30s or 24h."""


class IPAddressPool(NamedManifest):
    """IPv4 addresses for the Networks of one namespace."""

    api = _api(plural="ipaddresspools", namespaced=True)

    spec: PoolSpec | None = None
    """The addresses on offer."""
    status: Status | None = None


class ClusterIPAddressPool(NamedManifest):
    """IPv4 addresses for ClusterNetworks."""

    api = _api(plural="clusteripaddresspools", namespaced=False)

    spec: PoolSpec | None = None
    """The addresses on offer."""
    status: Status | None = None


# Claims


class NetworkReference(NamedReference):
    kind: Literal["Network", "ClusterNetwork"]
    """The kind of the target."""


class ClusterNetworkReference(NamedReference):
    kind: Literal["ClusterNetwork"]
    """The kind of the target."""


class ClusterStatic(Model):
    ip: str = Field(examples=["10.0.0.7"])
    """The IPv4 address to lease."""


class Static(ClusterStatic):
    ignore_lease_ttl_on_allocation: bool | None = Field(None, alias="ignoreLeaseTTLOnAllocation")
    """Takes the address at once, even if an orphaned lease still holds it."""


class ClaimSpec(Model):
    type: Literal["Static", "Auto"]
    """Auto takes the lowest free address; Static takes the one in static.ip."""


class AddressSpec(ClaimSpec):
    network_ref: Annotated[NetworkReference, Reference("Network", "ClusterNetwork")]
    """The network whose pool supplies the address."""
    static: Static | None = None
    """Applies if the type is Static."""


class ClusterAddressSpec(ClaimSpec):
    network_ref: Annotated[ClusterNetworkReference, Reference("ClusterNetwork")]
    """The network whose pool supplies the address."""
    static: ClusterStatic | None = None
    """Applies if the type is Static."""


class AddressStatus(Status):
    """What the claim was given."""

    phase: str | None = None
    """Allocated, or Pending while the claim cannot be served."""
    address: str | None = None
    """The leased address, with no prefix length."""
    network: str | None = None
    """The subnet that the address is in."""
    routes: list[OpenModel] | None = None
    """The routes that come with the address."""


class IPAddress(NamedManifest):
    """A namespace's claim on one IPv4 address."""

    api = _api(plural="ipaddresses", namespaced=True)

    spec: AddressSpec | None = None
    """The address that is wanted."""
    status: AddressStatus | None = None


class ClusterIPAddress(NamedManifest):
    """A claim on one IPv4 address of a ClusterNetwork, made outside any namespace."""

    api = _api(plural="clusteripaddresses", namespaced=False)

    spec: ClusterAddressSpec | None = None
    """The address that is wanted."""
    status: AddressStatus | None = None


# Leases


class LeaseClaim(NamedReference):
    kind: Literal["IPAddress", "ClusterIPAddress"]
    """The kind of the target."""
    namespace: str
    """The namespace of an IPAddress; empty for a ClusterIPAddress."""


class LeaseNetwork(NetworkReference):
    namespace: str
    """The namespace of a Network; empty for a ClusterNetwork."""


class LeaseSpec(Model):
    ip: str | None = Field(None, examples=["10.0.0.7"])
    """The IPv4 address that is held."""
    ip_address_ref: Annotated[LeaseClaim, Reference("IPAddress", "ClusterIPAddress", optional=True)]
    """The claim that the address is held for, which need not exist."""
    network_ref: Annotated[LeaseNetwork, Reference("Network", "ClusterNetwork")]
    """The network that the address is in."""
    ttl: str | None = Field(None, examples=["1h"])
    """How long the address is held after its claim has gone."""


class LeaseStatus(Status):
    """Whether the lease has lost its claim."""

    orphaning_timestamp: str | None = None
    """When the claim went."""


class IPAddressLease(NamedManifest):
    """Holds one address for one claim, so that no other claim gets it."""

    api = _api(plural="ipaddressleases", namespaced=False)

    spec: LeaseSpec | None = None
    """What is held, and for whom."""
    status: LeaseStatus | None = None
