"""Virtual machines."""

from typing import Annotated, Literal

from pydantic import Field

from reconciler.kinds.base import Immutable, ListAtomic, ListMap, ListSet, Model, NamedManifest
from reconciler.kinds.linode.api import served_as
from reconciler.kinds.linode.disks import DataDisks, Disk
from reconciler.kinds.linode.interfaces import LegacyInterface, LinodeInterface
from reconciler.kinds.linode.references import CloudSpec, FirewallRef, PlacementGroupRef, VpcRef
from reconciler.kinds.linode.status import CloudStatus, ConditionStatus

StringSet = Annotated[list[str], ListSet]


class BootConfiguration(Model):
    kernel: str | None = None
    """The kernel to boot, such as `linode/grub2`."""


class IPv6Options(Model):
    enable_slaac: Annotated[bool, Immutable] | None = Field(None, alias="enableSLAAC")
    """Let the machine pick its own address from the prefix that the router announces."""
    enable_ranges: Annotated[bool, Immutable] | None = None
    """Route a whole block to the machine."""
    is_public_ipv6: Annotated[bool, Immutable] | None = Field(None, alias="isPublicIPv6")
    """Let the internet reach these addresses. They are private if left out."""


class LinodeMachineSpec(CloudSpec):
    region: Annotated[str, Immutable] = Field(min_length=1)
    """The region of the machine, such as `us-ord`."""
    type: Annotated[str, Immutable] = Field(min_length=1)
    """The plan, which sets cores, memory and storage, such as `g6-standard-2`."""
    instance_id: int | None = Field(None, alias="instanceID")
    """The id of an instance that already exists."""
    provider_id: str | None = Field(None, alias="providerID")
    """The instance as Kubernetes names it: `linode://` and its id."""
    tags: StringSet | None = None
    """Words by which the instance can be found in Linode."""
    group: Annotated[str, Immutable] | None = None
    """The heading under which Linode lists the instance. Tags have replaced it."""
    placement_group_ref: Annotated[PlacementGroupRef, Immutable] | None = None
    """The LinodePlacementGroup that the machine joins."""

    image: Annotated[str, Immutable] | None = None
    """The operating system to install, such as `linode/debian12`."""
    backup_id: Annotated[int, Immutable] | None = Field(None, alias="backupID")
    """The id of a backup to start from."""
    backups_enabled: Annotated[bool, Immutable] | None = None
    """Subscribe the machine to Linode's backup service."""
    configuration: BootConfiguration | None = None
    """How the machine boots, where that differs from what its image says."""
    os_disk: Disk | None = None
    """The root disk. By default it takes all the storage that the data disks leave."""
    data_disks: DataDisks | None = None
    """More disks, by device. With the root disk, they must fit in the plan's storage."""
    disk_encryption: Annotated[Literal["enabled", "disabled"], Immutable] | None = None
    """Whether Linode encrypts the disks at rest."""

    root_pass: Annotated[str, Immutable] | None = None
    """The password of root. Anyone who reads the repository would see it, so use keys."""
    authorized_keys: Annotated[StringSet, Immutable] | None = None
    """The public SSH keys that may log in as root."""
    authorized_users: Annotated[StringSet, Immutable] | None = None
    """The Linode users whose SSH keys may log in as root."""

    interfaces: Annotated[list[LegacyInterface], ListAtomic, Immutable] | None = None
    """Network interfaces of the older generation, which belong to the boot configuration."""
    linode_interfaces: Annotated[list[LinodeInterface], ListAtomic, Immutable] | None = None
    """Network interfaces of the newer generation, which belong to the instance."""
    interface_generation: Literal["legacy_config", "linode"] = "legacy_config"
    """The generation to use when neither list of interfaces is given."""
    private_ip: Annotated[bool, Immutable] | None = Field(None, alias="privateIP")
    """Give the machine an address on the region's shared private network."""
    ipv6_options: Annotated[IPv6Options, Immutable] | None = None
    """The machine's IPv6 addressing in its VPC. It has none there if left out."""
    network_helper: Annotated[bool, Immutable] | None = None
    """Whether Linode writes the network settings at each boot. By default, as the account says."""
    vpc_ref: Annotated[VpcRef, Immutable] | None = None
    """The LinodeVPC to join, in place of the cluster's `vpcRef`."""
    vpc_id: Annotated[int, Immutable] | None = Field(None, alias="vpcID")
    """The id of an existing VPC to join, in place of `vpcRef`."""
    firewall_ref: Annotated[FirewallRef, Immutable] | None = None
    """The LinodeFirewall to put the machine behind."""
    firewall_id: int | None = Field(None, alias="firewallID")
    """The id of an existing firewall to put the machine behind, in place of `firewallRef`."""


class MachineAddress(Model):
    address: str = Field(min_length=1, max_length=256)
    """An IP address or a name."""
    type: Literal["Hostname", "ExternalIP", "InternalIP", "ExternalDNS", "InternalDNS"]
    """Which of those it is, and from where it can be reached."""


class LinodeMachineStatus(CloudStatus):
    instance_state: str | None = None
    """What Linode says the instance is doing, such as `running`."""
    addresses: Annotated[list[MachineAddress], ListMap("address")] | None = None
    """Where the machine can be reached."""
    tags: StringSet | None = None
    """The tags that the instance has."""
    cloudinit_metadata_support: bool = True
    """Obsolete: nothing reads it."""


class LinodeMachine(NamedManifest):
    """A virtual machine."""

    api = served_as("linodemachines", "lm")

    spec: LinodeMachineSpec
    """The machine that is wanted."""
    status: LinodeMachineStatus | None = None
    """The machine as it was last seen."""


class MachineTemplate(Model):
    spec: LinodeMachineSpec
    """The spec of each LinodeMachine made from the template."""


class LinodeMachineTemplateSpec(Model):
    template: MachineTemplate
    """The LinodeMachine to copy."""


class LinodeMachineTemplateStatus(ConditionStatus):
    tags: StringSet | None = None
    """The tags that the template passes on to its machines."""
    firewall_id: int | None = Field(None, alias="firewallID")
    """The id of the firewall that it passes on to them."""


class LinodeMachineTemplate(NamedManifest):
    """A pattern for LinodeMachines. It creates nothing by itself."""

    api = served_as("linodemachinetemplates", "lmt")

    spec: LinodeMachineTemplateSpec | None = None
    """The pattern."""
    status: LinodeMachineTemplateStatus | None = None
    """What the template's machines were last given."""
