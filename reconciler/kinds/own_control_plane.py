"""The control plane as people declare it, with the configuration that kubeadm takes."""

from typing import Annotated, ClassVar, Literal

from pydantic import Field

from reconciler.kinds.base import Api, ListMap, Model, NamedManifest, OpenModel, Rule
from reconciler.kinds.own import own_api

_LABEL = "[a-z0-9]([-a-z0-9]*[a-z0-9])?"

Lifetime = Annotated[
    str,
    Field(pattern=r"^([0-9]{1,6}[hms])+$"),
    Rule("duration(self) >= duration('1h')", "must be at least 1h, since renewal restarts pods"),
]
AbsolutePath = Annotated[str, Field(pattern="^/")]
Subnets = Annotated[
    str,
    Rule(
        "self == '' || self.split(',').all(part, isCIDR(part.trim()))",
        "must be CIDRs, with commas between",
    ),
]
Address = Annotated[
    str,
    Rule(
        "isIP(self) && ip.isCanonical(self) && ip(self).isGlobalUnicast()",
        "must be an IP address that other nodes can reach, in its shortest form",
    ),
]
Version = Annotated[
    str,
    Rule(
        "self.matches('^v?1[.][0-9]{1,3}[.][0-9]+([-+][-+.0-9A-Za-z]+)?$')",
        "must be a full version, such as v1.34.3",
    ),
]
AlternativeName = Annotated[str, Field(pattern=r"^(\*\.)?[-A-Za-z0-9.:]+$")]


class Argument(Model):
    name: str = Field(pattern="^[A-Za-z0-9][^= ]*$")
    """The flag, without its dashes."""
    value: str
    """What follows the equals sign. Quote numbers and booleans."""


class Variable(OpenModel):
    name: str
    """The name, beside a `value` or a `valueFrom` as in a container."""


class Volume(Model):
    name: str
    """Its name in the pod."""
    host_path: AbsolutePath
    """The file or folder on the node."""
    mount_path: AbsolutePath
    """Where the container sees it."""
    read_only: bool | None = None
    """Keeps the container from writing to it."""
    path_type: str | None = None
    """The type of the hostPath volume, such as File or DirectoryOrCreate."""


class Extras(Model):
    extra_args: list[Argument] | None = None
    """Flags to add, or to put in place of kubeadm's."""
    extra_envs: list[Variable] | None = None
    """Environment variables to add."""


class Server(Extras):
    extra_volumes: list[Volume] | None = None
    """Files of the node to mount. Putting them there is up to you."""


class ApiServer(Server):
    cert_sans: list[AlternativeName] | None = Field(None, alias="certSANs")
    """More names and addresses for its certificate."""


class Image(Model):
    image_repository: str | None = None
    """Where the image comes from, if not from the cluster's repository."""
    image_tag: str | None = None
    """The image's tag, if not the one that kubeadm picks."""


class LocalEtcd(Extras, Image):
    data_dir: AbsolutePath = "/var/lib/etcd"
    """Where a member keeps its data. It cannot change."""
    server_cert_sans: list[AlternativeName] | None = Field(None, alias="serverCertSANs")
    """More names and addresses for the certificate that clients see."""
    peer_cert_sans: list[AlternativeName] | None = Field(None, alias="peerCertSANs")
    """More names and addresses for the certificate that other members see."""


class Etcd(Model):
    marks = (Rule("!has(self.external)", "the driver runs etcd on the nodes; use local"),)

    local: LocalEtcd | None = None
    """The members, one on each node."""
    external: dict[str, object] | None = None
    """Refused: an etcd that runs elsewhere is not supported."""


class Networking(Model):
    service_subnet: Subnets = "10.96.0.0/12"
    """The addresses of Services."""
    pod_subnet: Subnets | None = None
    """The addresses of pods, if the controller manager is to share them out."""
    dns_domain: str = "cluster.local"
    """Ends the names of Services."""


class Addon(Model):
    disabled: bool | None = None
    """Only for kubeadm's own commands: the driver installs no add-on."""


class Dns(Addon, Image):
    pass


class ClusterConfiguration(Model):
    """What kubeadm renders the manifests and the certificates from."""

    api_version: Literal["kubeadm.k8s.io/v1beta4"] = "kubeadm.k8s.io/v1beta4"
    """`kubeadm config migrate` converts an older version."""
    kind: Literal["ClusterConfiguration"] = "ClusterConfiguration"
    """May be left out."""
    kubernetes_version: Version
    """The release to run. It may move by one minor version at a time."""
    control_plane_endpoint: str | None = None
    """The host, and perhaps the port, at which all the API servers are reached."""
    cluster_name: str | None = None
    """The name in kubeconfigs."""
    image_repository: str | None = None
    """Where the images come from."""
    feature_gates: dict[str, bool] | None = None
    """Those of kubeadm itself."""
    networking: Networking | None = None
    """The cluster's addresses and domain."""
    etcd: Etcd | None = None
    """How etcd runs."""
    api_server: ApiServer | None = None
    """How the API servers run."""
    controller_manager: Server | None = None
    """How the controller managers run."""
    scheduler: Server | None = None
    """How the schedulers run."""
    certificates_dir: Literal["/etc/kubernetes/pki"] | None = None
    """Only this folder: a manifest does not choose where the agent writes."""
    encryption_algorithm: Literal[
        "RSA-2048", "RSA-3072", "RSA-4096", "ECDSA-P256", "ECDSA-P384"
    ] = "RSA-2048"
    """The type of the components' keys."""
    certificate_validity_period: Lifetime = "8760h"
    """How long a new certificate lasts."""
    ca_certificate_validity_period: Lifetime | None = None
    """Only for kubeadm's own commands: the authorities come from the Secret."""
    dns: Dns | None = None
    """The DNS add-on."""
    proxy: Addon | None = None
    """The kube-proxy add-on."""


class Member(Model):
    name: str = Field(pattern=rf"^{_LABEL}(\.{_LABEL})*$", max_length=63)
    """The name that its agent has in `--node`, and its kubelet in the cluster."""
    address: Address
    """Where its etcd member and its API server listen. It cannot change."""
    arbiter: bool = False
    """Runs etcd alone. It cannot change."""
    paused: bool = False
    """Ends the work on this node, and lets the others go on without it."""


class PkiSecret(Model):
    namespace: str = "kube-system"
    """Its namespace."""
    name: str
    """Its name."""


class Defragmentation(Model):
    enabled: bool | None = None
    """If left out, it is on when there are three nodes or more."""
    schedule: str = "0 1 * * *"
    """When to look for waste, as five cron fields in UTC."""


class Signature(Model):
    validity_period: Lifetime = "8760h"
    """How long a node signs with one key, from when its agent first saw that key."""
    distrusted_keys: list[Annotated[str, Field(pattern="^[-_A-Za-z0-9]{43}$")]] = []
    """The `kid` of each retired key whose tokens are to stop working."""


class ControlPlaneSpec(Model):
    """What runs, and where."""

    nodes: Annotated[list[Member], ListMap("name")] = Field(min_length=1, max_length=9)
    """The machines. One that leaves the list is let go as it is."""
    pki_secret_ref: PkiSecret
    """The Secret with the certificate authorities. Only the agents read it."""
    cluster_configuration: ClusterConfiguration
    api_server_port: int = Field(6443, ge=1, le=65535)
    """The port of each API server."""
    adoption: Literal["Unchanged", "Overwrite"] = "Unchanged"
    """Whether a component that runs already is taken over only if nothing about it must change."""
    defragmentation: Defragmentation | None = None
    """When etcd gives back unused space."""
    signature: Signature | None = None
    """The keys that sign service-account tokens."""


class ControlPlane(NamedManifest):
    """The nodes of a Kubernetes control plane, and how they are configured. A state has one."""

    api: ClassVar[Api] = own_api("controlplanes")

    spec: ControlPlaneSpec
