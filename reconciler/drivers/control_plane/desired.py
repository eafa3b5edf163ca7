"""What Git asks of each component on each node, and the checksums that stand for it."""

import hashlib
import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from reconciler.core.duration import parse_duration
from reconciler.core.resource import CONTROL_PLANE, Body, Key, Resource, is_flagged
from reconciler.drivers.control_plane.components import COMPONENTS, ETCD, Component
from reconciler.drivers.control_plane.extenders import extenders
from reconciler.kinds import own_control_plane as declared
from reconciler.kinds.control_plane import KubeSchedulerWebhookConfiguration

EXTRA_FILES = "/etc/kubernetes/deckhouse/extra-files"
"""The folder that a scheduler with extenders mounts."""

_WEBHOOKS = ("deckhouse.io", "KubeSchedulerWebhookConfiguration")
_DAY = 86400


class Checksums(NamedTuple):
    config: str = ""
    pki: str = ""
    ca: str = ""


class Lifetime(NamedTuple):
    seconds: int
    longest_notice: int

    def is_due(self, expiry: int, now: int) -> bool:
        """The notice is never above a third of a life, or what is new would be due at once."""
        return expiry - now < min(self.longest_notice, self.seconds / 3)


@dataclass(frozen=True)
class Desired:
    spec: declared.ControlPlaneSpec
    extenders: list[Body]

    @classmethod
    def of(cls, resources: Mapping[Key, Resource]) -> "Desired | None":
        keys = sorted(key for key in resources if key[:2] in (CONTROL_PLANE, _WEBHOOKS))
        found = next((resources[key] for key in keys if key[:2] == CONTROL_PLANE), None)
        if found is None:
            return None
        spec = declared.ControlPlane.model_validate(found.body).spec
        if is_flagged(found, "paused"):
            paused = [node.model_copy(update={"paused": True}) for node in spec.nodes]
            spec = spec.model_copy(update={"nodes": paused})
        webhooks = [
            webhook
            for key in keys
            if key[:2] == _WEBHOOKS
            for webhook in KubeSchedulerWebhookConfiguration.model_validate(
                resources[key].body
            ).webhooks
        ]
        domain = (spec.cluster_configuration.networking or declared.Networking()).dns_domain
        return cls(spec, extenders(webhooks, domain, f"{EXTRA_FILES}/ca.crt"))

    def node(self, name: str) -> declared.Member | None:
        return next((node for node in self.spec.nodes if node.name == name), None)

    @property
    def etcd(self) -> declared.LocalEtcd:
        return (
            self.spec.cluster_configuration.etcd or declared.Etcd()
        ).local or declared.LocalEtcd.model_validate({})

    @property
    def signature(self) -> declared.Signature:
        return self.spec.signature or declared.Signature()

    @property
    def certificate_life(self) -> Lifetime:
        period = self.spec.cluster_configuration.certificate_validity_period
        return Lifetime(int(parse_duration(period)), 30 * _DAY)

    @property
    def signature_life(self) -> Lifetime:
        return Lifetime(int(parse_duration(self.signature.validity_period)), 60 * _DAY)

    @property
    def defragmentation_schedule(self) -> str | None:
        wish = self.spec.defragmentation or declared.Defragmentation()
        is_on = len(self.spec.nodes) >= 3 if wish.enabled is None else wish.enabled
        return wish.schedule if is_on else None

    def checksums(
        self, node: declared.Member, component: Component, ca: str, signing_keys: Collection[str]
    ) -> Checksums:
        """A checksum may change where the rendered files do not. Then nothing is restarted."""
        cluster = self.spec.cluster_configuration.model_dump(exclude_defaults=True)
        etcd = self.etcd.model_dump(exclude_defaults=True)
        api_server = cluster.get("apiServer", {})
        etcd_names = [etcd.pop(field, []) for field in ("serverCertSANs", "peerCertSANs")]
        api_names = api_server.pop("certSANs", [])
        networking, port = cluster.get("networking", {}), self.spec.api_server_port
        keys = [sorted(signing_keys), sorted(self.signature.distrusted_keys)]
        algorithm = cluster.get("encryptionAlgorithm")
        config = {
            "Etcd": [etcd],
            "KubeAPIServer": [api_server, networking, port, keys],
            "KubeControllerManager": [
                cluster.get("controllerManager", {}),
                networking,
                cluster.get("clusterName"),
            ],
            "KubeScheduler": [cluster.get("scheduler", {}), self.extenders],
        }
        pki = {
            "Etcd": [etcd_names],
            "KubeAPIServer": [api_names, networking, cluster.get("controlPlaneEndpoint")],
        }
        shared = [
            cluster.get(name) for name in ("kubernetesVersion", "imageRepository", "featureGates")
        ]
        return Checksums(
            _digest([*config[component.name], *shared, node.name, node.address]),
            _digest([*pki.get(component.name, []), algorithm, None if component is ETCD else port]),
            ca,
        )


def components_of(node: declared.Member) -> tuple[Component, ...]:
    return (ETCD,) if node.arbiter else COMPONENTS


def _digest(inputs: list[object]) -> str:
    return hashlib.sha256(json.dumps(inputs, sort_keys=True).encode()).hexdigest()
