"""Networks, with the classes that give them their VLANs."""

from typing import Annotated, Literal

from pydantic import Field

from reconciler.kinds.base import Model, NamedManifest, Reference, Status
from reconciler.kinds.network.api import served_as
from reconciler.kinds.network.references import (
    ClassParents,
    ClusterPoolReference,
    Parents,
    PoolReference,
)

VlanRange = Annotated[
    str,
    Field(
        pattern=r"^\d+(-\d+)?$",
        description="One VLAN id, or a first and last id joined by a dash.",
        examples=["600-800"],
    ),
]
VlanId = Annotated[int, Field(ge=1, le=4094)]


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

    api = served_as(plural="networkclasses", namespaced=False)

    spec: NetworkClassSpec | None = None
    """What a network of the class gets."""
    status: Status | None = None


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
    """Never set, since resources in Git have no generation."""
    node_attachements_count: int | None = None
    """How many node interfaces should carry the network. The spelling is Deckhouse's."""
    ready_node_attachements_count: int | None = None
    """How many of them do."""


class Network(NamedManifest):
    """A VLAN that belongs to one namespace."""

    api = served_as(plural="networks", namespaced=True)

    spec: NetworkSpec | None = None
    """The network that the team wants."""
    status: NetworkStatus | None = None


class ClusterNetwork(NamedManifest):
    """A network that every namespace may use."""

    api = served_as(plural="clusternetworks", namespaced=False)

    spec: ClusterNetworkSpec | None = None
    """The network that the nodes should carry."""
    status: NetworkStatus | None = None
