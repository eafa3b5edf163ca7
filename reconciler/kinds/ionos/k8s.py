"""The kinds of k8s.ionoscloud.crossplane.io: managed clusters and their node pools."""

from functools import partial
from typing import Annotated, Literal

from pydantic import Field

from reconciler.kinds.base import Api, Immutable, Int32, Model, NamedManifest, Nullable, Uuid
from reconciler.kinds.ionos.compute import DatacenterConfig, IPBlockConfig, LanConfig
from reconciler.kinds.ionos.crossplane import (
    K8S_GROUP,
    ByLabels,
    ByName,
    ManagedSpec,
    ManagedStatus,
    Observation,
    target,
)

_api = partial(Api, group=K8S_GROUP, version="v1alpha1", namespaced=False)


class MaintenanceWindow(Model):
    day_of_the_week: str | None = Field(None, examples=["Sunday"])
    """The day, by its English name."""
    time: str | None = Field(None, examples=["03:00:00Z"])
    """When it starts, as hours, minutes and seconds in UTC."""


class KubernetesParameters(Model):
    """What a cluster and a node pool both have."""

    name: str
    """What it is called in the cloud, in at most 63 characters."""
    k8s_version: str | None = Field(None, alias="k8sVersion")
    """The release of Kubernetes to run. If left out, the cloud chooses."""
    maintenance_window: MaintenanceWindow | None = None
    """When the cloud may install updates each week. If left out, the cloud chooses."""


class KubernetesObservation(Observation):
    k8s_version: str | None = Field(None, alias="k8sVersion")
    """The release of Kubernetes that runs now."""
    available_upgrade_versions: list[str] | None = None
    """The releases that it can move to."""


# Clusters


class Bucket(Model):
    name: str
    """The name of the bucket."""


class BlockAddress(IPBlockConfig):
    index: int
    """Which address of the block, counting from 0."""


class NatGatewayIp(Model):
    ip: str | None = None
    """A reserved address. It wins over the block."""
    ip_block_config: BlockAddress | None = None
    """One address out of a block."""


class ClusterParameters(KubernetesParameters):
    public: Annotated[bool, Immutable] = True
    """Gives the nodes public addresses. If false, they reach out through a NAT gateway."""
    location: Annotated[str, Immutable] | None = None
    """The site of a private cluster."""
    node_subnet: Annotated[str, Immutable] | None = None
    """The IPv4 /16 that the nodes of a private cluster are in."""
    nat_gateway_ip_config: NatGatewayIp | None = None
    """The address that a private cluster's traffic leaves from, reserved at the same site."""
    api_subnet_allow_list: list[str] | None = None
    """The addresses and subnets that may reach the API server. If left out, any may."""
    s3_buckets: list[Bucket] | None = Field(None, alias="s3Buckets", max_length=1)
    """The bucket that receives the audit log of the API server."""


class ClusterSpec(ManagedSpec):
    for_provider: ClusterParameters
    """The cluster to have."""


class ClusterObservation(KubernetesObservation):
    cluster_id: str | None = None
    """Its id in the cloud."""
    viable_node_pool_versions: list[str] | None = None
    """The releases that its node pools may run."""


class ClusterStatus(ManagedStatus):
    at_provider: ClusterObservation | None = None
    """What the cloud reports."""


class Cluster(NamedManifest):
    """A Kubernetes control plane that IONOS runs."""

    api = _api(plural="clusters", short_names=("k8sc", "k8scluster"))

    spec: ClusterSpec
    """What should exist in the cloud, and how it is looked after."""
    status: ClusterStatus | None = None
    """What was observed."""


# Node pools


class ClusterConfig(Model):
    cluster_id: Uuid | None = None
    """The cluster's id in the cloud. It wins over the reference and the selector."""
    cluster_id_ref: Annotated[ByName, target("Cluster", K8S_GROUP, "clusterId")] | None = None
    """Names a Cluster. It wins over the selector."""
    cluster_id_selector: ByLabels | None = None
    """Chooses a Cluster by its labels."""


class AutoScaling(Model):
    min_node_count: Int32 | None = Field(None, ge=1)
    """The fewest nodes to shrink to."""
    max_node_count: Int32 | None = Field(None, ge=1)
    """The most nodes to grow to."""


class Route(Model):
    network: str | None = None
    """The destination, as an IPv4 or IPv6 CIDR."""
    gateway_ip: str | None = None
    """The router on the LAN that leads there."""


class PoolLan(Model):
    lan_config: LanConfig | None = None
    """A private LAN in the pool's datacenter."""
    datacenter_id: str | None = Field(None, alias="datacenterID")
    """The id of the datacenter that the LAN is in."""
    dhcp: bool | None = None
    """Has the nodes ask the LAN for their addresses. Off if left out."""
    routes: list[Route] | None = None
    """What the nodes reach through this LAN."""


class BlockAddresses(IPBlockConfig):
    indexes: list[int] | None = None
    """Which addresses of the block, counting from 0. If there are none, all of them."""


class PublicIps(Model):
    ips: list[str] | None = None
    """Reserved addresses. If there are any, the blocks are ignored."""
    ips_block_configs: list[BlockAddresses] | None = None
    """Addresses out of blocks."""


class NodePoolParameters(KubernetesParameters):
    cluster_config: ClusterConfig
    """The cluster that the nodes join."""
    datacenter_config: DatacenterConfig
    """The datacenter that the nodes run in."""
    node_count: Int32
    """How many nodes to have. With autoscaling, how many to start with."""
    auto_scaling: AutoScaling | None = None
    """Lets the cloud add and remove nodes, within these bounds."""
    cores_count: Int32
    """How many cores each node has. It cannot change."""
    ram_size: Int32 = Field(ge=2048, multiple_of=1024)
    """The RAM of each node, in MB. It cannot change."""
    storage_size: Int32 = Field(ge=10)
    """The disk of each node, in GB. It cannot change."""
    storage_type: Literal["HDD", "SSD"]
    """The hardware behind the disks. It cannot change."""
    availability_zone: Literal["AUTO", "ZONE_1", "ZONE_2"]
    """The part of the site that the nodes run in. It cannot change."""
    cpu_family: str | None = None
    """The processor, or if left out the first that the datacenter offers. It cannot change."""
    server_type: str | None = None
    """DedicatedCore for cores of their own, or VCPU for shared ones."""
    labels: dict[str, str] | None = None
    """Kubernetes labels for each node."""
    annotations: dict[str, str] | None = None
    """Kubernetes annotations for each node."""
    lans: list[PoolLan] | None = None
    """Further networks for each node."""
    public_ips_configs: Annotated[PublicIps, Nullable] | None = None
    """Fixed addresses: one for each node there can be, and a spare for rebuilding a node."""


class NodePoolSpec(ManagedSpec):
    for_provider: NodePoolParameters
    """The node pool to have."""


class NodePoolObservation(KubernetesObservation):
    node_pool_id: str | None = None
    """Its id in the cloud."""
    node_count: Int32 | None = None
    """How many nodes it has now."""
    cpu_family: str | None = None
    """The processor that its nodes got."""
    server_type: str | None = None
    """Whether its nodes have dedicated or shared cores."""
    public_ips: list[str] | None = None
    """The fixed addresses that its nodes draw on."""


class NodePoolStatus(ManagedStatus):
    at_provider: NodePoolObservation | None = None
    """What the cloud reports."""


class NodePool(NamedManifest):
    """A set of identical worker nodes in a Cluster."""

    api = _api(plural="nodepools", short_names=("k8sn", "k8snp"))

    spec: NodePoolSpec
    """What should exist in the cloud, and how it is looked after."""
    status: NodePoolStatus | None = None
    """What was observed."""
