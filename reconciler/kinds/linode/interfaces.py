"""The two generations of a machine's network interfaces."""

from typing import Annotated

from pydantic import Field

from reconciler.kinds.base import ListMap, ListSet, Model


class LegacyIPv4(Model):
    vpc: str | None = None
    """The interface's address in the subnet."""
    nat_1_to_1: str | None = Field(None, alias="nat1to1")
    """The public address that is translated to it, or `any` to let Linode choose."""


class LegacyInterface(Model):
    purpose: str | None = None
    """What the interface connects to: `public`, `vlan` or `vpc`."""
    primary: bool | None = None
    """Whether the default route leaves through this interface."""
    label: str | None = Field(None, min_length=3, max_length=63)
    """The name of the VLAN to join."""
    ipam_address: str | None = None
    """The address on that VLAN, with its prefix length."""
    subnet_id: int | None = None
    """The id of the VPC subnet to join."""
    ipv4: LegacyIPv4 | None = None
    """The addresses in that subnet."""
    ip_ranges: Annotated[list[str], ListSet] | None = None
    """Blocks of that subnet which are routed to the interface."""


class Range(Model):
    range: str = Field(min_length=1)
    """A block in CIDR notation, or only its length to let Linode choose."""


Ranges = Annotated[list[Range], ListMap("range")]


class InterfaceAddress(Model):
    address: str = Field(min_length=1)
    """An IPv4 address, or `auto` to let Linode choose."""
    primary: bool | None = None
    """Whether outgoing traffic comes from this address."""


class PublicIPv4(Model):
    addresses: Annotated[list[InterfaceAddress], ListMap("address")] | None = None
    """The public addresses of the interface."""


class PublicIPv6(Model):
    ranges: Ranges | None = None
    """The public blocks that are routed to the interface."""


class PublicInterface(Model):
    ipv4: PublicIPv4 | None = None
    """Its IPv4 addressing."""
    ipv6: PublicIPv6 | None = None
    """Its IPv6 addressing."""


class VpcAddress(InterfaceAddress):
    nat_1_to_1_address: str | None = Field(None, alias="nat1to1Address")
    """The public address that is translated to this one, or `auto` to let Linode choose."""


class VpcIPv4(Model):
    addresses: Annotated[list[VpcAddress], ListMap("address")] | None = None
    """The interface's addresses in the subnet."""
    ranges: Ranges | None = None
    """Blocks of the subnet that are routed to the interface."""


class VpcIPv6(Model):
    is_public: bool
    """Whether the internet can reach these addresses."""
    slaac: Ranges | None = None
    """Blocks in which the machine picks its own address."""
    ranges: Ranges | None = None
    """Blocks of the subnet that are routed to the interface."""


class VpcInterface(Model):
    subnet_id: int | None = None
    """The id of the subnet to join."""
    ipv4: VpcIPv4 | None = None
    """Its IPv4 addressing."""
    ipv6: VpcIPv6 | None = None
    """Its IPv6 addressing."""


class VlanInterface(Model):
    vlan_label: str = Field(min_length=1)
    """The name of the VLAN to join."""
    ipam_address: str | None = None
    """The address on that VLAN, with its prefix length."""


class DefaultRoute(Model):
    ipv4: bool | None = None
    """Whether the IPv4 default route leaves through this interface."""
    ipv6: bool | None = None
    """Whether the IPv6 default route leaves through this interface."""


class LinodeInterface(Model):
    public: PublicInterface | None = None
    """Connects the interface to the internet."""
    vpc: VpcInterface | None = None
    """Connects the interface to a VPC."""
    vlan: VlanInterface | None = None
    """Connects the interface to a VLAN."""
    default_route: DefaultRoute | None = None
    """Which default routes leave through this interface."""
    firewall_id: int | None = Field(None, alias="firewallID")
    """The id of an existing firewall to put this interface behind."""
