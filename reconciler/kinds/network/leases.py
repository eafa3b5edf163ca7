"""The leases that hold addresses for claims."""

from typing import Annotated, Literal

from pydantic import Field

from reconciler.kinds.base import Model, NamedManifest, Reference, Status
from reconciler.kinds.network.api import served_as
from reconciler.kinds.network.references import (
    NamedReference,
    NetworkReference,
)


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

    api = served_as(plural="ipaddressleases", namespaced=False)

    spec: LeaseSpec | None = None
    """What is held, and for whom."""
    status: LeaseStatus | None = None
