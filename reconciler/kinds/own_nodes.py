"""The kinds by which the controller and the nodes talk to each other."""

from typing import Annotated, ClassVar, Literal

from pydantic import Field

from reconciler.kinds.base import Api, DateTime, Model, NamedManifest, OpenModel
from reconciler.kinds.control_plane import Checksums, Step
from reconciler.kinds.own import Object, ResourceName, own_api

_OCTET = "(25[0-5]|2[0-4][0-9]|1[0-9]{2}|[1-9]?[0-9])"

Address = Annotated[str, Field(pattern=rf"^({_OCTET}\.){{3}}{_OCTET}$")]
Moment = Annotated[DateTime, Field(pattern="^[12][-0-9]{9}T[0-9:]{8}Z$")]


class AssignmentSpec(Model):
    """An address, and the one node that may hand it out."""

    ip: Address
    """The address."""
    node_name: str
    """The node."""
    ip_address_ref: ResourceName
    network_ref: ResourceName
    release: str | None = None
    """Asks the node to give the address up, and then to list this token in its report."""


class AddressAssignment(NamedManifest):
    """The node of a claim, on the state branch. Only the reconciler writes it."""

    api: ClassVar[Api] = own_api("addressassignments")

    spec: AssignmentSpec


class OnNode(OpenModel):
    """The spec of its kind."""

    node_name: str
    """Unless this is the reporting node, the document is ignored."""


class Labelled(OpenModel):
    """The metadata of a reported resource."""

    name: str
    """Its name."""
    labels: dict[str, str] | None = None
    """What selectors match."""


class NodeDocument(OpenModel):
    """A whole resource that exists on a node."""

    metadata: Labelled
    spec: OnNode
    status: Object | None = None
    """The status of its kind."""


class NetworkOnNode(ResourceName):
    """A network that selects an interface of the node."""

    ready: bool
    """Whether workloads can use it there."""
    bridge: str | None = None
    """The name of its bridge."""
    message: str | None = None
    """What is wrong."""


class UnderlayOnNode(Model):
    """An underlay network that selects an interface of the node."""

    name: str
    """Its name."""
    ready: bool
    """Whether its devices are as it asks."""
    supported_nics: list[str] = Field([], alias="supportedNICs")
    """Those of its NICs that are capable of SR-IOV."""
    enabled_nics: list[str] = Field([], alias="enabledNICs")
    """Those of them that have it turned on."""
    message: str | None = None
    """What is wrong."""


class AddressInUse(Model):
    """An address that a container has."""

    network: ResourceName
    address: Address
    """The address, without a prefix length."""


class EtcdView(Model):
    """The etcd cluster as one node sees it. A member goes by the name of its node."""

    voters: list[str] = []
    """The members that count for a quorum."""
    healthy: list[str] = []
    """Those of them that answered a read which needs a quorum."""
    leader: str | None = None
    """The one that leads."""


class ComponentReport(Model):
    """One static pod."""

    is_installed: bool = False
    """Whether it has a manifest."""
    complaint: str | None = None
    """Why it is not ready."""
    checksums: Checksums | None = None
    """What it was last brought to. Absent if its files have changed since."""
    expiries: dict[str, Moment] = {}
    """When each of its certificates runs out."""
    observed: Moment | None = None
    """When they were read."""


class StepReport(Model):
    """A condition of an operation."""

    type: Literal[Step, "Completed"]
    """The step, or Completed for the whole."""
    status: Literal["True", "False"]
    """Whether it is over."""
    reason: Literal["InProgress", "Succeeded", "Failed"]
    """How it stands."""
    message: str = Field("", max_length=2000)
    """What it did, or what is wrong."""


class OperationReport(Model):
    """The operation that the agent last worked on."""

    name: str
    """Its name."""
    conditions: list[StepReport] = Field(min_length=1, max_length=11)
    """Those of the steps that have begun, and then Completed."""


class ControlPlaneReport(Model):
    """The part that an agent with `--control-plane` adds."""

    problem: str | None = None
    """Why it can take no operation."""
    offered_ca: str | None = None
    """The checksum of the authorities in its Secret."""
    ca_expiry: Moment | None = None
    """When the first of them runs out."""
    has_etcd: bool = False
    """Whether etcd has a manifest or data here."""
    etcd: EtcdView = Field(default_factory=EtcdView)
    components: dict[str, ComponentReport] = {}
    """By the name of the pod."""
    signing_key: str | None = None
    """The `kid` of the key with which its API server signs tokens."""
    signing_since: Moment | None = None
    """When the agent first saw that key."""
    next_signing_key: str | None = None
    """The `kid` of a key that is to follow it, once every API server trusts it."""
    operation: OperationReport | None = None


class NodeStatus(Model):
    """What the agent found and did."""

    time: Moment
    """When it was published, in UTC by the node's clock."""
    blueprint: str | None = None
    """The digest of the blueprint that the phase is about."""
    healthy: str | None = None
    """The digest of the last blueprint that passed the health checks."""
    phase: Literal["Applied", "RolledBack", "Failed", "Waiting", "Paused", "Starting"] | None = None
    """How far the node has got."""
    message: str | None = None
    """Why it is in that phase."""
    interfaces: list[NodeDocument] | None = None
    """Its NodeNetworkInterfaces."""
    resource_slices: list[NodeDocument] | None = None
    """The ResourceSlices of its underlay networks."""
    networks: list[NetworkOnNode] | None = None
    """The networks that it should carry."""
    underlay_networks: list[UnderlayOnNode] | None = None
    """The underlay networks that it should provide."""
    in_use: list[AddressInUse] | None = None
    """The addresses that must not be freed."""
    released: list[str] | None = None
    """The tokens of the assignments that it has given up."""
    control_plane: ControlPlaneReport | None = None


class NodeReport(NamedManifest):
    """What a node says of itself, on its own branch. Only its agent writes it."""

    api: ClassVar[Api] = own_api("nodereports")

    status: NodeStatus
