"""The control plane: what each node should run, the steps that get it there, and extenders."""

from functools import partial
from typing import Annotated, Generic, Literal, TypeVar

from pydantic import Field

from reconciler.kinds.base import Api, DateTime, Int64, ListMap, Model, NamedManifest

_api = partial(Api, group="control-plane.deckhouse.io", version="v1alpha1", namespaced=True)

_DNS_LABEL = r"[a-z0-9]([-a-z0-9]*[a-z0-9])?"
_CONDITION_TYPE = rf"^({_DNS_LABEL}(\.{_DNS_LABEL})*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$"
_DIGIT = r"[A-Za-z0-9+\/]"
_BASE64 = rf"^(?:{_DIGIT}{{4}})*(?:{_DIGIT}{{4}}|{_DIGIT}{{3}}=|{_DIGIT}{{2}}={{2}})$"

Component = Literal["Etcd", "KubeAPIServer", "KubeControllerManager", "KubeScheduler"]
Step = Literal[
    "Backup",
    "SyncCA",
    "RenewPKICerts",
    "RenewKubeconfigs",
    "SyncManifests",
    "JoinEtcdCluster",
    "DefragEtcd",
    "WaitPodReady",
    "CertObserve",
    "RenewSignature",
]


class Condition(Model):
    type: str = Field(pattern=_CONDITION_TYPE, max_length=316)
    """The aspect of health, as a CamelCase word, perhaps after a domain and a slash."""
    status: Literal["True", "False", "Unknown"]
    """Whether it holds."""
    reason: str = Field(
        pattern=r"^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$", min_length=1, max_length=1024
    )
    """One word for the cause."""
    message: str = Field(max_length=32768)
    """The cause, for people."""
    last_transition_time: DateTime
    """When the status last changed."""
    observed_generation: Int64 | None = Field(None, ge=0)
    """Never set, since these resources have no generation."""


Conditions = Annotated[list[Condition], ListMap("type")]


class Certificates(Model):
    certificates_expiration_time: dict[str, DateTime] | None = None
    """When each certificate runs out, by the name of its file."""


# Nodes


class Checksums(Model):
    config: str | None = None
    """Covers the static pod's manifest and the files that go with it."""
    pki: str | None = None
    """Covers what shapes its certificates: the key algorithm and the alternative names."""
    ca: str | None = None
    """Covers the authorities that its pod started with. Only a status has it."""


class DesiredComponent(Model):
    checksums: Checksums | None = None
    """What the component should run with."""


class ObservedComponent(Certificates):
    checksums: Checksums | None = None
    """What the component runs with."""
    last_cert_observe_time: DateTime | None = None
    """When its certificates were last read."""


State = TypeVar("State", DesiredComponent, ObservedComponent)


class Components(Model, Generic[State]):
    etcd: State | None = None
    """The node's member of the etcd cluster."""
    kube_apiserver: State | None = Field(None, alias="kube-apiserver")
    """The node's API server."""
    kube_controller_manager: State | None = Field(None, alias="kube-controller-manager")
    """The node's controller manager."""
    kube_scheduler: State | None = Field(None, alias="kube-scheduler")
    """The node's scheduler."""


class NodeSpec(Model):
    """What the node should run."""

    ca_checksum: str | None = None
    """Covers the certificate authorities that every component should trust."""
    components: Components[DesiredComponent] | None = None
    """The checksums to reach. One that differs from the status starts an operation."""


class NodeStatus(Model):
    """What the node runs."""

    ca_checksum: str | None = None
    """Covers the certificate authorities that every component has taken up."""
    components: Components[ObservedComponent] | None = None
    """The checksums that were reached, and how long the certificates last."""
    conditions: Conditions | None = None
    """EtcdReady, APIServerReady, ControllerManagerReady, SchedulerReady, CertificatesHealthy."""


class ControlPlaneNode(NamedManifest):
    """The control plane components of the node of the same name."""

    api = _api(plural="controlplanenodes", short_names=("cpn",))

    spec: NodeSpec | None = None
    status: NodeStatus | None = None


# Operations


class OperationSpec(Model):
    """What to do, and where."""

    node_name: str
    """The node to work on."""
    component: Component
    """The component to work on."""
    steps: list[Step] = Field(min_length=1)
    """The steps, in the order in which they run."""
    approved: bool = False
    """Lets the operation start. It is set when the rest of the control plane can bear it."""
    desired_config_checksum: str | None = None
    """The component's `config` checksum when the work is done."""
    desired_pki_checksum: str | None = None
    """The component's `pki` checksum when the work is done, if certificates are renewed."""
    desired_ca_checksum: str | None = None
    """The component's `ca` checksum when the work is done, if the authorities are copied."""


class OperationStatus(Model):
    """How far the operation got."""

    conditions: Conditions | None = None
    """Completed, whose reason is InProgress, Succeeded or Failed, and one for each step run."""
    observed_state: Certificates | None = None
    """What the step CertObserve found."""


class ControlPlaneOperation(NamedManifest):
    """One piece of work on one component of one node, such as renewing its certificates."""

    api = _api(plural="controlplaneoperations", short_names=("cpo",))

    spec: OperationSpec | None = None
    status: OperationStatus | None = None


# Scheduler extenders

ServiceName = Annotated[str, Field(pattern=r"^[0-9a-z\-]+$", min_length=1, max_length=255)]


class Service(Model):
    name: ServiceName
    """The name of the Service."""
    namespace: ServiceName
    """The namespace of the Service."""
    port: int = Field(ge=1, le=65535)
    """The port that serves HTTPS."""
    path: str = Field(pattern=r"^[0-9a-zA-Z._\/-]+$", min_length=1, max_length=255)
    """The part of the URL between the port and the verb."""


class ClientConfig(Model):
    service: Service
    """Where the extender listens."""
    ca_bundle: str = Field(pattern=_BASE64)
    """Give the PEM file of the extender's CA in padded base64, as `base64 -w0 ca.crt` prints it."""


class Webhook(Model):
    client_config: ClientConfig
    """How the scheduler reaches the extender."""
    weight: int = Field(ge=1)
    """What the extender's scores for nodes are multiplied by."""
    failure_policy: Literal["Fail", "Ignore"] = "Fail"
    """Whether a pod waits or is placed anyway when the extender gives no answer."""
    timeout_seconds: int = Field(10, ge=1, le=60)
    """How long to wait for an answer."""
    filter_verb: str | None = None
    """Ends the URL of the call that rules nodes out. `filter` if left out; empty for no call."""
    prioritize_verb: str | None = None
    """Ends the URL of the call that scores nodes. `prioritize` if left out; empty for no call."""
    preempt_verb: str | None = None
    """Ends the URL of the call that picks pods to evict. Left out or empty, there is no call."""


class KubeSchedulerWebhookConfiguration(NamedManifest):
    """Outside services that have a say in where pods are placed."""

    api = Api(
        group="deckhouse.io",
        version="v1alpha1",
        plural="kubeschedulerwebhookconfigurations",
        namespaced=False,
    )

    webhooks: list[Webhook]
    """The extenders, each of which becomes an entry in the scheduler's configuration."""
