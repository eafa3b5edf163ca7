"""The kinds of compute.ionoscloud.crossplane.io: datacenters, LANs and blocks of addresses."""

from functools import partial
from typing import Annotated

from pydantic import Field

from reconciler.kinds.base import Api, Int32, Model, NamedManifest, Uuid
from reconciler.kinds.ionos.crossplane import (
    COMPUTE_GROUP,
    ByLabels,
    ByName,
    ManagedSpec,
    ManagedStatus,
    Observation,
    target,
)

_api = partial(Api, group=COMPUTE_GROUP, version="v1alpha1", namespaced=False)


# How other resources point at these


class DatacenterConfig(Model):
    datacenter_id: Uuid | None = None
    """The datacenter's id in the cloud. It wins over the reference and the selector."""
    datacenter_id_ref: (
        Annotated[ByName, target("Datacenter", COMPUTE_GROUP, "datacenterId")] | None
    ) = None
    """Names a Datacenter. It wins over the selector."""
    datacenter_id_selector: ByLabels | None = None
    """Chooses a Datacenter by its labels."""


class LanConfig(Model):
    lan_id: str | None = None
    """The LAN's number in its datacenter. It wins over the reference and the selector."""
    lan_id_ref: Annotated[ByName, target("Lan", COMPUTE_GROUP, "lanId")] | None = None
    """Names a Lan. It wins over the selector."""
    lan_id_selector: ByLabels | None = None
    """Chooses a Lan by its labels."""


class IPBlockConfig(Model):
    ip_block_id: Uuid | None = None
    """The block's id in the cloud. It wins over the reference and the selector."""
    ip_block_id_ref: Annotated[ByName, target("IPBlock", COMPUTE_GROUP, "ipBlockId")] | None = None
    """Names an IPBlock. It wins over the selector."""
    ip_block_id_selector: ByLabels | None = None
    """Chooses an IPBlock by its labels."""


# Datacenters


class DatacenterParameters(Model):
    location: str = Field(examples=["de/fra"])
    """The site that hosts it. It cannot change."""
    name: str | None = None
    """What it is called in the cloud."""
    description: str | None = None
    """A note for people."""
    sec_auth_protection: bool | None = None
    """Asks for a second factor before the datacenter is accessed."""


class DatacenterSpec(ManagedSpec):
    for_provider: DatacenterParameters
    """The datacenter to have."""


class DatacenterObservation(Observation):
    datacenter_id: str | None = None
    """Its id in the cloud."""
    available_cpu_families: list[str] | None = None
    """The processors on offer at its site."""


class DatacenterStatus(ManagedStatus):
    at_provider: DatacenterObservation | None = None
    """What the cloud reports."""


class Datacenter(NamedManifest):
    """A virtual datacenter, which holds servers and LANs at one site."""

    api = _api(plural="datacenters", short_names=("dc",))

    spec: DatacenterSpec
    """What should exist in the cloud, and how it is looked after."""
    status: DatacenterStatus | None = None
    """What was observed."""


# LANs


class CrossConnectConfig(Model):
    id: Uuid | None = Field(None, alias="PrivateCrossConnectId")
    """The cross connect's id in the cloud. It wins over the reference and the selector."""
    id_ref: ByName | None = Field(None, alias="PrivateCrossConnectIdRef")
    """Names a cross connect. It wins over the selector."""
    id_selector: ByLabels | None = Field(None, alias="PrivateCrossConnectIdSelector")
    """Chooses a cross connect by its labels."""


class LanParameters(Model):
    datacenter_config: DatacenterConfig
    """The datacenter that the LAN is in."""
    public: bool
    """Connects the LAN to the internet."""
    name: str | None = None
    """What it is called in the cloud."""
    ipv6_cidr: str = Field("", alias="ipv6Cidr")
    """A /64 out of the datacenter's IPv6 block, AUTO to be given one, or empty for no IPv6."""
    pcc: CrossConnectConfig | None = None
    """The private cross connect that joins it to LANs of other datacenters."""


class LanSpec(ManagedSpec):
    for_provider: LanParameters
    """The LAN to have."""


class LanObservation(Observation):
    lan_id: str | None = None
    """Its number in the datacenter."""
    name: str | None = None
    """What it is called in the cloud."""
    ipv4_cidr: str | None = Field(None, alias="ipv4Cidr")
    """The IPv4 subnet that it was given."""
    ip_failovers: list[str] | None = None
    """The addresses that can move between its servers."""


class LanStatus(ManagedStatus):
    at_provider: LanObservation | None = None
    """What the cloud reports."""


class Lan(NamedManifest):
    """A layer 2 network in a datacenter."""

    api = _api(plural="lans")

    spec: LanSpec
    """What should exist in the cloud, and how it is looked after."""
    status: LanStatus | None = None
    """What was observed."""


# Blocks of addresses


class IPBlockParameters(Model):
    location: str = Field(examples=["de/fra"])
    """The site where the addresses can be used. It cannot change."""
    size: Int32
    """How many addresses to reserve. It cannot change."""
    name: str | None = None
    """What it is called in the cloud."""


class IPBlockSpec(ManagedSpec):
    for_provider: IPBlockParameters
    """The block to have."""


class IPBlockObservation(Observation):
    ip_block_id: str | None = None
    """Its id in the cloud."""
    ips: list[str] | None = None
    """The reserved addresses, in the order that indexes count them."""


class IPBlockStatus(ManagedStatus):
    at_provider: IPBlockObservation | None = None
    """What the cloud reports."""


class IPBlock(NamedManifest):
    """A reservation of public IPv4 addresses."""

    api = _api(plural="ipblocks")

    spec: IPBlockSpec
    """What should exist in the cloud, and how it is looked after."""
    status: IPBlockStatus | None = None
    """What was observed."""
