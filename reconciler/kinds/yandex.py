"""Machines in Yandex Cloud: the class that shapes them, and the node group that counts them."""

from functools import partial
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from reconciler.kinds.base import Api, Model, NamedManifest, OpenModel, Reference, Status
from reconciler.kinds.own import own_api

_api = partial(Api, group="deckhouse.io", namespaced=False)
_class_api = partial(_api, kind="YandexInstanceClass", plural="yandexinstanceclasses")
_group_api = partial(_api, kind="NodeGroup", plural="nodegroups", short_names=("ng",))

DiskType = Literal["network-hdd", "network-ssd", "network-ssd-nonreplicated", "network-ssd-io-m3"]


# The place that node groups share


class YandexCredentials(Model):
    """A Secret with `token`, an IAM token, or `serviceAccountJSON`, an authorized key."""

    namespace: str = Field(min_length=1)
    """The namespace of the Secret."""
    name: str = Field(min_length=1)
    """The name of the Secret."""


class YandexCloudSpec(Model):
    """A folder, and what its machines get unless their group or class says otherwise."""

    folder_id: str = Field(alias="folderID", min_length=1)
    """The folder that holds the machines."""
    zones: list[str] = Field(min_length=1, examples=[["ru-central1-a"]])
    """The zones that groups may use. A group that names none uses them all."""
    subnets: dict[str, str]
    """The id of each zone's subnet, for classes without a `mainSubnet`."""
    default_image_id: str = Field(alias="defaultImageID", min_length=1)
    """The image for classes without an `imageID`."""
    ssh_public_key: str | None = None
    """Lets its holder log in to each machine as `user`."""
    labels: dict[str, str] | None = None
    """Cloud labels for every machine."""
    credentials_ref: YandexCredentials | None = None
    """If left out, the IAM token in YC_TOKEN is used."""


class YandexCloud(NamedManifest):
    """Where NodeGroups get their machines. They use the one named `default`, unless annotated."""

    api: ClassVar[Api] = own_api("yandexclouds")

    spec: YandexCloudSpec


# Instance classes


class Machine(Model):
    """What both versions of a class share.

    The API server fills in `networkType` alone, so any other field that is left out stays None.
    """

    cores: int = Field(examples=[4])
    """How many virtual CPUs each machine has."""
    memory: int = Field(examples=[8192])
    """The RAM of each machine, in MiB."""
    core_fraction: Literal[5, 20, 50, 100] | None = None
    """The share of each core that is guaranteed, in percent. 100 if left out."""
    gpus: int | None = None
    """How many GPUs each machine has: 1, 2 or 4, or 0 as when left out."""
    platform_id: str | None = Field(None, alias="platformID")
    """The hardware generation. If left out, standard-v3 in v1 and standard-v2 in v1alpha1."""
    preemptible: bool | None = None
    """Makes the machines cheaper, and lets the cloud stop them at any time. Off if left out."""
    image_id: str | None = Field(None, alias="imageID")
    """The image that the boot disk starts from. If left out, the cluster's default image."""
    disk_type: DiskType | None = None
    """The storage behind the boot disk. If left out, network-ssd in v1, network-hdd in v1alpha1."""
    disk_size_gb: int | None = Field(None, alias="diskSizeGB")
    """The size of the boot disk, in GiB. Non-replicated and io-m3 disks come in steps of 93."""
    main_subnet: str | None = None
    """The id of the subnet for the first interface. If left out, the subnet of the zone."""
    additional_subnets: list[str] | None = None
    """Subnet ids, each of which gives the machine one more interface."""
    assign_public_ip_address: bool | None = Field(None, alias="assignPublicIPAddress")
    """Gives the first interface a public IPv4 address. Off if left out."""
    additional_labels: dict[str, str] | None = None
    """Cloud labels for each machine. They win over the cluster's labels of the same key."""


class InstanceClassSpec(Machine):
    """The shape of a machine."""

    network_type: Literal["Standard", "SoftwareAccelerated"] = "Standard"
    """Whether the host sets cores aside to handle the machine's traffic."""


class InstanceClassSpecV1Alpha1(Machine):
    """The shape of a machine."""

    network_type: Literal["STANDARD", "SOFTWARE_ACCELERATED"] = "STANDARD"
    """Whether the host sets cores aside to handle the machine's traffic."""


class InstanceClassStatus(Status):
    node_group_consumers: list[str] | None = None
    """The node groups that use this class."""


class YandexInstanceClass(NamedManifest):
    """A template for the machines of a NodeGroup. Changing it replaces them."""

    api = _class_api(version="v1")

    spec: InstanceClassSpec
    status: InstanceClassStatus | None = None
    """What was observed."""


class YandexInstanceClassV1Alpha1(NamedManifest):
    """A template for the machines of a NodeGroup. Changing it replaces them."""

    api = _class_api(version="v1alpha1")

    spec: InstanceClassSpecV1Alpha1
    status: InstanceClassStatus | None = None
    """What was observed."""


# Node groups. They also configure the kubelet, the runtime and more, which get a warning.


class ClassReference(Model):
    kind: str = Field(examples=["YandexInstanceClass"])
    """The kind of the class, which tells the cloud."""
    name: str
    """The name of the class."""


class CloudInstances(OpenModel):
    class_reference: Annotated[
        ClassReference, Reference("YandexInstanceClass", only_if={"kind": "YandexInstanceClass"})
    ]
    """The instance class that the machines are made from."""
    min_per_zone: int = Field(ge=0)
    """The fewest machines to keep in each zone."""
    max_per_zone: int = Field(ge=0)
    """The most machines to keep in each zone."""
    max_surge_per_zone: int = Field(1, ge=0)
    """How many extra machines a zone may have while its machines are replaced."""
    max_unavailable_per_zone: int = Field(0, ge=0)
    """How many machines a zone may be short of while its machines are replaced."""
    zones: list[str] | None = None
    """Where the machines run. If left out, every zone that the cluster uses."""


class Nodes(OpenModel):
    """What every version of a node group shares."""

    cloud_instances: CloudInstances | None = None
    """The machines to order from the cloud."""


class NodeGroupSpec(Nodes):
    """The nodes that the group should have."""

    node_type: Literal["CloudEphemeral", "CloudPermanent", "CloudStatic", "Static"]
    """Where the nodes come from. Only CloudEphemeral ones are made from `cloudInstances`."""


class NodeGroupSpecV1Alpha1(Nodes):
    """The nodes that the group should have."""

    node_type: Literal["Cloud", "Hybrid", "Static"]
    """Where the nodes come from. Only Cloud ones are made from `cloudInstances`."""


class NodeGroupStatus(Status):
    instances: int | None = None
    """How many machines the group has."""
    ready: int | None = None
    """How many of them run."""
    machines: list[OpenModel] | None = None
    """The name, `providerID`, zone, status and addresses of each."""


class NodeGroup(NamedManifest):
    """A set of nodes that are configured alike."""

    api = _group_api(version="v1")

    spec: NodeGroupSpec
    status: NodeGroupStatus | None = None
    """What was observed."""


class NodeGroupV1Alpha1(NamedManifest):
    """A set of nodes that are configured alike."""

    api = _group_api(version="v1alpha1")

    spec: NodeGroupSpecV1Alpha1
    status: NodeGroupStatus | None = None
    """What was observed."""


class NodeGroupV1Alpha2(NodeGroupV1Alpha1):
    """A set of nodes that are configured alike."""

    api = _group_api(version="v1alpha2")
