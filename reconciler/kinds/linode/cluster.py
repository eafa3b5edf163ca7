"""What the machines of a cluster share: a region, a network and the way to the API server."""

from typing import Annotated, Literal

from pydantic import Field

from reconciler.kinds.base import Immutable, Int32, ListMap, Model, NamedManifest, NotEmpty
from reconciler.kinds.linode.api import served_as
from reconciler.kinds.linode.references import CloudSpec, FirewallRef, SecretRef, VpcRef
from reconciler.kinds.linode.status import FailureStatus

Port = Annotated[int, Field(ge=1, le=65535)]


class Endpoint(Model):
    host: str | None = Field(None, min_length=1, max_length=512)
    """A DNS name or an IP address."""
    port: Int32 | None = Field(None, ge=1, le=65535)
    """A TCP port."""


class AdditionalPort(Model):
    port: Port
    """The port to listen on."""
    node_balancer_config_id: int | None = Field(None, alias="nodeBalancerConfigID")
    """The id of the NodeBalancer configuration that already serves this port."""


class ClusterNetworking(Model):
    load_balancer_type: Literal["NodeBalancer", "dns", "external"] = "NodeBalancer"
    """What spreads requests over the API servers. With `external`, you provide it yourself."""
    apiserver_load_balancer_port: Port | None = None
    """The port on which the API server is reached; 6443 if left out."""
    additional_ports: Annotated[list[AdditionalPort], ListMap("port")] | None = None
    """Other ports that the NodeBalancer forwards."""
    node_balancer_id: int | None = Field(None, alias="nodeBalancerID")
    """The id of a NodeBalancer that already exists."""
    apiserver_node_balancer_config_id: int | None = Field(
        None, alias="apiserverNodeBalancerConfigID"
    )
    """The id of the NodeBalancer configuration that already serves the API server's port."""
    node_balancer_firewall_id: int | None = Field(None, alias="nodeBalancerFirewallID")
    """The id of an existing firewall to put the NodeBalancer behind."""
    enable_vpc_backends: Annotated[bool, Immutable] = Field(False, alias="enableVPCBackends")
    """Put the NodeBalancer in the VPC, to reach machines by their addresses there."""
    node_balancer_backend_ipv4_range: str | None = Field(None, alias="nodeBalancerBackendIPv4Range")
    """The block of the VPC from which the NodeBalancer talks to machines, such as `10.0.9.0/30`."""
    dns_provider: Literal["linode", "akamai"] | None = None
    """Who hosts the zone, for the `dns` type; Linode if left out."""
    dns_root_domain: str | None = None
    """The zone that gets the API server's records, for the `dns` type."""
    dns_unique_identifier: str | None = None
    """Follows the cluster's name in those records, to tell clusters of one name apart."""
    dns_sub_domain_override: str | None = None
    """The name of those records within the zone, in place of the cluster's name and identifier."""
    dns_ttl_sec: int | None = Field(None, alias="dnsTTLsec")
    """For how many seconds those records may be cached; 30 if left out."""
    subnet_name: str | None = None
    """The label of the VPC's subnet that the cluster lives in."""
    use_vlan: Annotated[bool, Immutable] | None = None
    """Join the machines with a VLAN rather than a VPC."""


class ObjectStore(Model):
    credentials_ref: SecretRef | None = None
    """The Secret that names the bucket and holds a key to it."""
    presigned_url_duration: str | None = Field(None, alias="presignedURLDuration")
    """How long a link from which a machine fetches its bootstrap data works, such as `15m`."""


class LinodeClusterSpec(CloudSpec):
    region: str = Field(min_length=1)
    """The region of the cluster, such as `us-ord`."""
    control_plane_endpoint: Annotated[Endpoint, NotEmpty] | None = None
    """Where clients reach the API server. By default, at the NodeBalancer's address."""
    network: ClusterNetworking | None = None
    """The load balancer, and the network between the machines."""
    vpc_ref: Annotated[VpcRef, Immutable] | None = None
    """The LinodeVPC that the machines join."""
    vpc_id: Annotated[int, Immutable] | None = Field(None, alias="vpcID")
    """The id of an existing VPC that the machines join, in place of `vpcRef`."""
    node_balancer_firewall_ref: Annotated[FirewallRef, Immutable] | None = None
    """The LinodeFirewall to put the NodeBalancer behind."""
    object_store: ObjectStore | None = None
    """A bucket through which machines get their bootstrap data."""


class LinodeClusterStatus(FailureStatus):
    ready: bool | None = None
    """Whether everything that the machines share is in place."""
    control_plane_endpoint: Endpoint | None = None
    """Where clients reach the API server. Cluster API writes this to the spec, which is in Git."""


class LinodeCluster(NamedManifest):
    """The infrastructure that the machines of one Kubernetes cluster share."""

    api = served_as("linodeclusters", "lc")

    spec: LinodeClusterSpec
    """The infrastructure that is wanted."""
    status: LinodeClusterStatus | None = None
    """The infrastructure as it was last seen."""


class ClusterTemplate(Model):
    spec: LinodeClusterSpec
    """The spec of each LinodeCluster made from the template."""


class LinodeClusterTemplateSpec(Model):
    template: ClusterTemplate
    """The LinodeCluster to copy."""


class LinodeClusterTemplate(NamedManifest):
    """A pattern for LinodeClusters. It creates nothing by itself."""

    api = served_as("linodeclustertemplates", "lct")

    spec: LinodeClusterTemplateSpec | None = None
    """The pattern."""
