"""What the steps work with."""

from dataclasses import dataclass
from pathlib import Path

from reconciler.core.files import write_atomically
from reconciler.drivers.control_plane.agent.authorities import Authorities
from reconciler.drivers.control_plane.agent.etcd import Etcd
from reconciler.drivers.control_plane.agent.journal import Journal
from reconciler.drivers.control_plane.agent.kubeadm import Kubeadm
from reconciler.drivers.control_plane.agent.layout import manifest_file
from reconciler.drivers.control_plane.agent.pods import installed_pod, mark_of
from reconciler.drivers.control_plane.agent.setbacks import StepError
from reconciler.drivers.control_plane.components import Component
from reconciler.drivers.control_plane.desired import Desired
from reconciler.kinds.own_control_plane import Member


@dataclass(frozen=True)
class Site:
    desired: Desired
    node: Member
    authorities: Authorities
    kubeadm: Kubeadm
    etcd: Etcd
    journal: Journal
    folder: Path
    """The agent's own, which outlasts reboots."""

    def check_may_change(self, component: Component, what: str) -> None:
        """What runs already may have settings that Git does not know of, and that must not go."""
        is_theirs = (
            component.pod not in self.journal.applied
            and manifest_file(component).exists()
            and not mark_of(installed_pod(component))
        )
        if is_theirs and self.desired.spec.adoption == "Unchanged":
            raise StepError(
                f"adopting {component.pod} would change {what}. "
                "Make the ControlPlane match what runs, or set adoption: Overwrite"
            )


def write(path: Path, data: bytes) -> None:
    """With kubeadm's modes: only certificates and public keys are for others to read."""
    write_atomically(path, data, 0o644 if path.suffix in (".crt", ".pub") else 0o600)
