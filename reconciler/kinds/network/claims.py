"""Claims on addresses."""

from typing import Annotated, Literal

from pydantic import Field

from reconciler.kinds.base import Model, NamedManifest, OpenModel, Reference, Status
from reconciler.kinds.network.api import served_as
from reconciler.kinds.network.references import (
    ClusterNetworkReference,
    NetworkReference,
)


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
    node_name: str | None = None
    """The node that may hand the address to a container."""


class IPAddress(NamedManifest):
    """A namespace's claim on one IPv4 address."""

    api = served_as(plural="ipaddresses", namespaced=True)

    spec: AddressSpec | None = None
    """The address that is wanted."""
    status: AddressStatus | None = None


class ClusterIPAddress(NamedManifest):
    """A claim on one IPv4 address of a ClusterNetwork, made outside any namespace."""

    api = served_as(plural="clusteripaddresses", namespaced=False)

    spec: ClusterAddressSpec | None = None
    """The address that is wanted."""
    status: AddressStatus | None = None
