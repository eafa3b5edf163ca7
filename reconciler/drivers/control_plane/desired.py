"""What Git asks of the control plane, with its defaults."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from pydantic import ValidationError

from reconciler.core.duration import parse_duration
from reconciler.core.failure import CannotRunError
from reconciler.core.resource import CONTROL_PLANE, Body, Key, Resource, is_flagged
from reconciler.drivers.control_plane.components import COMPONENTS, ETCD, Component
from reconciler.drivers.control_plane.extenders import extenders
from reconciler.kinds import own_control_plane as declared
from reconciler.kinds.base import Manifest
from reconciler.kinds.control_plane import KubeSchedulerWebhookConfiguration

EXTRA_FILES = "/etc/kubernetes/deckhouse/extra-files"
"""The folder that a scheduler with extenders mounts."""

Typed = TypeVar("Typed", bound=Manifest)

_WEBHOOKS = ("deckhouse.io", "KubeSchedulerWebhookConfiguration")
_DAY = 86400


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
        spec = _typed(declared.ControlPlane, found).spec
        if is_flagged(found, "paused"):
            paused = [node.model_copy(update={"paused": True}) for node in spec.nodes]
            spec = spec.model_copy(update={"nodes": paused})
        configurations = (
            _typed(KubeSchedulerWebhookConfiguration, resources[key])
            for key in keys
            if key[:2] == _WEBHOOKS
        )
        webhooks = [webhook for each in configurations for webhook in each.webhooks]
        domain = (spec.cluster_configuration.networking or declared.Networking()).dns_domain
        return cls(spec, extenders(webhooks, domain, f"{EXTRA_FILES}/ca.crt"))

    def node(self, name: str) -> declared.Member | None:
        return next((node for node in self.spec.nodes if node.name == name), None)

    @property
    def etcd(self) -> declared.LocalEtcd:
        etcd = self.spec.cluster_configuration.etcd
        return (etcd and etcd.local) or declared.LocalEtcd.model_validate({})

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


def components_of(node: declared.Member) -> tuple[Component, ...]:
    return (ETCD,) if node.arbiter else COMPONENTS


def _typed(model: type[Typed], resource: Resource) -> Typed:
    """It fails only for what an earlier, laxer release accepted."""
    try:
        return model.model_validate(resource.body)
    except ValidationError:
        raise CannotRunError(
            f"the accepted {resource.key} is not valid; see `reconciler plan`"
        ) from None
