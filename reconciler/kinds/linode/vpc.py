"""Private networks."""

from typing import Annotated

from pydantic import Field

from reconciler.kinds.base import Immutable, ListAtomic, ListMap, Model, NamedManifest
from reconciler.kinds.linode.api import served_as
from reconciler.kinds.linode.references import CloudSpec
from reconciler.kinds.linode.status import CloudStatus


class AllocatedRange(Model):
    range: str
    """An IPv6 block in CIDR notation."""


class RangeRequest(Model):
    range: str | None = None
    """The IPv6 block to ask for, or only its length, such as `/52`."""


class VpcRangeRequest(RangeRequest):
    allocation_class: str | None = None
    """The stock of IPv6 addresses that Linode takes the block from."""


class Subnet(Model):
    label: str | None = Field(None, min_length=3, max_length=63)
    """The name of the subnet, by which a cluster chooses it."""
    subnet_id: int | None = Field(None, alias="subnetID")
    """The id of a subnet that already exists."""
    ipv4: str | None = None
    """Its private IPv4 block, in CIDR notation."""
    ipv6_range: Annotated[list[RangeRequest], ListAtomic] | None = None
    """The IPv6 blocks to ask for. Without any, the subnet has IPv4 only."""
    ipv6: Annotated[list[AllocatedRange], ListMap("range")] | None = None
    """The IPv6 blocks that Linode gave the subnet."""
    retain: bool = False
    """Leave the subnet in place when the LinodeVPC is removed. The VPC must be retained too."""


class LinodeVPCSpec(CloudSpec):
    region: Annotated[str, Immutable] = Field(min_length=1)
    """The region of the VPC, such as `us-ord`."""
    vpc_id: int | None = Field(None, alias="vpcID")
    """The id of a VPC that already exists."""
    description: str | None = None
    """A note on what the VPC is for."""
    subnets: Annotated[list[Subnet], ListAtomic] | None = None
    """The parts that the VPC is divided into."""
    ipv6_range: Annotated[list[VpcRangeRequest], ListAtomic] | None = None
    """The IPv6 blocks to ask for. Without any, the VPC has IPv4 only."""
    ipv6: Annotated[list[AllocatedRange], ListMap("range")] | None = None
    """The IPv6 blocks that Linode gave the VPC."""
    retain: bool = False
    """Leave the VPC in place when this resource is removed."""


class LinodeVPC(NamedManifest):
    """A private network in one region."""

    api = served_as("linodevpcs", "lvpc")

    spec: LinodeVPCSpec
    """The VPC that is wanted."""
    status: CloudStatus | None = None
    """The VPC as it was last seen."""
