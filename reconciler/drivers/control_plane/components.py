"""The four static pods, in the order in which they are rolled, and what each is made of."""

from typing import NamedTuple

from reconciler.kinds.control_plane import Step


class Component(NamedTuple):
    name: str
    pod: str
    condition: str
    phase: tuple[str, str]
    """The phase of `kubeadm init` that renders its manifest."""
    authorities: tuple[str, ...]
    """Those that it trusts, by their path in the PKI folder."""
    certificates: tuple[str, ...]
    kubeconfigs: tuple[str, ...]
    renewal: tuple[Step, ...]
    """The steps that bring its credentials up to date."""
    sync: Step = "SyncManifests"

    @property
    def stage(self) -> int:
        return COMPONENTS.index(self)


ETCD = Component(
    "Etcd",
    "etcd",
    "EtcdReady",
    phase=("etcd", "local"),
    authorities=("etcd/ca",),
    certificates=("etcd/server", "etcd/peer", "etcd/healthcheck-client"),
    kubeconfigs=(),
    renewal=("SyncCA", "RenewPKICerts"),
    sync="JoinEtcdCluster",
)
API_SERVER = Component(
    "KubeAPIServer",
    "kube-apiserver",
    "APIServerReady",
    phase=("control-plane", "apiserver"),
    authorities=("ca", "front-proxy-ca", "etcd/ca"),
    certificates=(
        "apiserver",
        "apiserver-kubelet-client",
        "apiserver-etcd-client",
        "front-proxy-client",
    ),
    kubeconfigs=("super-admin", "admin"),
    renewal=("SyncCA", "RenewPKICerts", "RenewKubeconfigs"),
)
CONTROLLER_MANAGER = Component(
    "KubeControllerManager",
    "kube-controller-manager",
    "ControllerManagerReady",
    phase=("control-plane", "controller-manager"),
    authorities=("ca", "front-proxy-ca"),
    certificates=(),
    kubeconfigs=("controller-manager",),
    renewal=("SyncCA", "RenewKubeconfigs"),
)
SCHEDULER = Component(
    "KubeScheduler",
    "kube-scheduler",
    "SchedulerReady",
    phase=("control-plane", "scheduler"),
    authorities=("ca",),
    certificates=(),
    kubeconfigs=("scheduler",),
    renewal=("SyncCA", "RenewKubeconfigs"),
)
COMPONENTS = (ETCD, API_SERVER, CONTROLLER_MANAGER, SCHEDULER)
BY_NAME = {component.name: component for component in COMPONENTS}
