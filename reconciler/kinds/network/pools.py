"""The addresses that networks give out."""

from typing import Annotated

from pydantic import Field

from reconciler.kinds.base import Model, NamedManifest, Status
from reconciler.kinds.network.api import served_as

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


class PoolStatus(Status):
    """How full the pool is."""

    size: int | None = None
    """How many addresses it can lease, gateways included."""
    leased: int | None = None
    """How many of them claims hold."""
    orphaned: int | None = None
    """How many are held for claims that have gone."""
    free: int | None = None
    """How many are left for Auto claims."""


class IPAddressPool(NamedManifest):
    """IPv4 addresses for the Networks of one namespace."""

    api = served_as(plural="ipaddresspools", namespaced=True)

    spec: PoolSpec | None = None
    """The addresses on offer."""
    status: PoolStatus | None = None


class ClusterIPAddressPool(NamedManifest):
    """IPv4 addresses for ClusterNetworks."""

    api = served_as(plural="clusteripaddresspools", namespaced=False)

    spec: PoolSpec | None = None
    """The addresses on offer."""
    status: PoolStatus | None = None
