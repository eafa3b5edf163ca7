"""Has kubeadm render manifests and issue credentials, in a scratch folder. It changes no node."""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import yaml

from reconciler.core.resource import Body
from reconciler.drivers.control_plane.agent import pem
from reconciler.drivers.control_plane.agent.authorities import Authorities
from reconciler.drivers.control_plane.agent.setbacks import StepError
from reconciler.drivers.control_plane.components import Component
from reconciler.drivers.control_plane.desired import Desired
from reconciler.kinds.own_control_plane import Member
from reconciler.reports.documents import as_yaml

_TIMEOUT = 120


class Kubeadm:
    def __init__(self, desired: Desired, node: Member, folder: Path) -> None:
        """The folder is for scratch, and must be one that only the agent reads."""
        self._spec, self._node, self._folder = desired.spec, node, folder

    def manifest(self, component: Component) -> Body:
        with self._scratch() as scratch:
            self._run(scratch, {}, *component.phase, "--dry-run")
            pod: Body = yaml.safe_load((scratch / f"{component.pod}.yaml").read_bytes())
            return pod

    def certificate(self, name: str, issuer: str, authorities: Authorities) -> tuple[bytes, bytes]:
        with self._scratch() as scratch:
            self._issue(scratch, issuer, authorities, "certs", name.replace("/", "-"))
            return (scratch / f"{name}.crt").read_bytes(), (scratch / f"{name}.key").read_bytes()

    def kubeconfig(self, name: str, authorities: Authorities) -> Body:
        with self._scratch() as scratch:
            self._issue(
                scratch, "ca", authorities, "kubeconfig", name, f"--kubeconfig-dir={scratch}"
            )
            kubeconfig: Body = yaml.safe_load((scratch / f"{name}.conf").read_bytes())
            return kubeconfig

    def signing_key(self) -> bytes:
        with self._scratch() as scratch:
            self._run(scratch, {"certificatesDir": str(scratch)}, "certs", "sa")
            return (scratch / "sa.key").read_bytes()

    def _configuration(self, changes: Body) -> bytes:
        cluster = self._spec.cluster_configuration.model_dump(exclude_none=True) | changes
        node = {
            "apiVersion": cluster["apiVersion"],
            "kind": "InitConfiguration",
            "localAPIEndpoint": {
                "advertiseAddress": self._node.address,
                "bindPort": self._spec.api_server_port,
            },
            # No phase that is run here calls the runtime. Naming one stops kubeadm from looking.
            "nodeRegistration": {"name": self._node.name, "criSocket": "unix:///dev/null"},
        }
        return as_yaml([node, cluster]).encode()

    def _issue(self, scratch: Path, issuer: str, authorities: Authorities, *phase: str) -> None:
        (scratch / "etcd").mkdir()
        (scratch / f"{issuer}.crt").write_bytes(pem.bundle([authorities.signer(issuer)]))
        (scratch / f"{issuer}.key").write_bytes(authorities.key(issuer))
        self._run(scratch, {"certificatesDir": str(scratch)}, *phase)

    def _run(self, scratch: Path, changes: Body, *phase: str) -> None:
        config = scratch / "kubeadm.yaml"
        config.write_bytes(self._configuration(changes))
        # kubeadm would copy the agent's proxy, and any password in it, into each pod.
        variables = {
            name: each for name, each in os.environ.items() if "_proxy" not in name.lower()
        }
        try:
            done = subprocess.run(
                ["kubeadm", "init", "phase", *phase, f"--config={config}"],
                env=variables | {"KUBEADM_INIT_DRYRUN_DIR": str(scratch)},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                timeout=_TIMEOUT,
            )
        except FileNotFoundError:
            raise StepError("kubeadm is not on the agent's PATH") from None
        except subprocess.TimeoutExpired:
            raise StepError(f"kubeadm did not finish within {_TIMEOUT} seconds") from None
        if done.returncode:
            complaint = done.stderr.partition("To see the stack trace")[0]
            raise StepError(f"kubeadm said: {' '.join(complaint.split())}")

    @contextmanager
    def _scratch(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(dir=self._folder) as scratch:
            yield Path(scratch)
