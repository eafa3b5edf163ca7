"""Where kubeadm keeps a control plane on a node."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from reconciler.drivers.control_plane.components import (
    API_SERVER,
    CONTROLLER_MANAGER,
    SCHEDULER,
    Component,
)
from reconciler.drivers.control_plane.desired import EXTRA_FILES

HOME = Path("/etc/kubernetes")
PKI = HOME / "pki"
SIGNING_KEY, TRUSTED_KEYS = PKI / "sa.key", PKI / "sa.pub"
SCHEDULER_CONFIG = Path(EXTRA_FILES, "scheduler-config.yaml")
SCHEDULER_CA = Path(EXTRA_FILES, "ca.crt")

_OTHER_INPUTS = {
    API_SERVER: [SIGNING_KEY, TRUSTED_KEYS],
    CONTROLLER_MANAGER: [SIGNING_KEY, PKI / "ca.key", HOME / "controller-manager.conf"],
    SCHEDULER: [SCHEDULER_CONFIG, SCHEDULER_CA, HOME / "scheduler.conf"],
}


def manifest_file(component: Component) -> Path:
    return HOME / "manifests" / f"{component.pod}.yaml"


def kubeconfig_file(name: str) -> Path:
    return HOME / f"{name}.conf"


def inputs_of(component: Component) -> list[Path]:
    """The files of ours that its pod reads. When one changes, the pod is restarted."""
    return [
        *(PKI / f"{name}.crt" for name in component.authorities),
        *(PKI / f"{name}.{part}" for name in component.certificates for part in ("crt", "key")),
        *_OTHER_INPUTS.get(component, ()),
    ]


def contents(path: Path) -> bytes:
    return path.read_bytes() if path.exists() else b""


def fingerprint(paths: Iterable[Path]) -> str:
    digests = (hashlib.sha256(contents(path)).digest() for path in paths)
    return hashlib.sha256(b"".join(digests)).hexdigest()[:16]
