"""One pass of the control-plane agent: fetch, carry out what is approved, report."""

import shutil
import socket
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from reconciler.core.failure import CannotRunError
from reconciler.core.nodes import PAUSE_FILE, turn_on_node
from reconciler.drivers.control_plane.agent import manifests
from reconciler.drivers.control_plane.agent.authorities import Authorities
from reconciler.drivers.control_plane.agent.etcd import Etcd
from reconciler.drivers.control_plane.agent.journal import Journal
from reconciler.drivers.control_plane.agent.kubeadm import Kubeadm
from reconciler.drivers.control_plane.agent.observation import note_what_runs, observe
from reconciler.drivers.control_plane.agent.setbacks import StepError
from reconciler.drivers.control_plane.agent.site import Site
from reconciler.drivers.control_plane.agent.steps import Run
from reconciler.drivers.control_plane.checksums import checksums_of
from reconciler.drivers.control_plane.desired import Desired, components_of
from reconciler.drivers.control_plane.nodes import signing_keys_in
from reconciler.drivers.control_plane.operation import Operation
from reconciler.drivers.secrets import SecretError, Secrets
from reconciler.kinds.own_control_plane import Member
from reconciler.kinds.own_nodes import ControlPlaneReport
from reconciler.loader import Loader
from reconciler.revision import Revision
from reconciler.state.node_reports import NodeReports
from reconciler.state.snapshot import State
from reconciler.state.store import Store


class Outcome(NamedTuple):
    steps: Sequence[str] = ()
    trouble: str | None = None


class ControlPlaneAgent:
    def __init__(
        self,
        store: Store,
        node: str,
        state_dir: Path,
        secrets_dir: Path | None,
        patience: float,
        loader: Loader,
    ) -> None:
        self._store, self._node, self._state_dir = store, node, state_dir
        self._secrets_dir, self._patience = secrets_dir, patience
        self._folder = state_dir / "control-plane"
        self._journal_file = self._folder / "journal.json"
        self._loader = loader

    def plan(self) -> Outcome:
        try:
            with self._site(self._store.fetch_state()) as site:
                components = components_of(site.node) if site else ()
                diffs = "".join(manifests.preview(site, each) for each in components if site)
        except (StepError, SecretError) as error:
            return Outcome(trouble=str(error))
        return Outcome(diffs.splitlines())

    def run_pass(self) -> Outcome:
        state = self._store.fetch_state()
        try:
            with self._site(state) as site:
                if site is None:
                    self._publish(None)
                    return Outcome()
                return self._serve(site, state)
        except (StepError, SecretError) as error:
            with turn_on_node(self._state_dir):
                self._amend(problem=str(error), offered_ca=None)
            return Outcome(trouble=str(error))

    def _serve(self, site: Site, state: State) -> Outcome:
        note_what_runs(site)
        is_paused = (self._state_dir / PAUSE_FILE).exists()
        operation = None if is_paused or site.node.paused else self._approved(site, state)
        steps: list[str] = []
        if operation:
            run = Run(site, operation, lambda: self._note(site))
            run.carry_out(self._patience)
            steps = run.log
        report = observe(site)
        site.journal.save(self._journal_file)
        self._publish(
            report.model_copy(update={"problem": "its agent is paused" if is_paused else None})
        )
        completed = report.operation.conditions[-1] if operation and report.operation else None
        if operation and completed and completed.reason != "Succeeded":
            return Outcome(steps, f"{operation.name}: {completed.reason}: {completed.message}")
        return Outcome(steps)

    def _approved(self, site: Site, state: State) -> Operation | None:
        """One that was planned for an earlier revision waits for the controller to replace it."""
        keys = signing_keys_in(state.control_plane.nodes)
        for operation in map(Operation.from_body, state.control_plane.operations.values()):
            if operation.approved and operation.node == self._node:
                component, ca = operation.component, operation.checksums.ca
                wanted = checksums_of(site.desired, site.node, component, ca, keys)
                if operation.is_defragmentation or operation.checksums == wanted:
                    return operation
        return None

    def _note(self, site: Site) -> None:
        """Show which step runs. The end is told only with what the node has become by it."""
        site.journal.save(self._journal_file)
        progress = site.journal.operation
        if progress and progress.conditions[-2].reason == "InProgress":
            with suppress(CannotRunError):  # a step that has begun is finished without the remote
                self._amend(operation=progress)

    @contextmanager
    def _site(self, state: State) -> Iterator[Site | None]:
        """There is none on a node that the ControlPlane does not list."""
        accepted = self._loader.in_force(state.accepted)
        desired = Desired.of(accepted.resources)
        node = desired and desired.node(self._node)
        with turn_on_node(self._state_dir):
            if not (desired and node):
                yield None
                return
            _check_address(node)
            authorities = self._authorities(desired, node, accepted)
            scratch = self._folder / "scratch"
            self._folder.mkdir(mode=0o700, exist_ok=True)
            shutil.rmtree(scratch, ignore_errors=True)  # a crash may have left keys there
            scratch.mkdir()
            journal, kubeadm = Journal.load(self._journal_file), Kubeadm(desired, node, scratch)
            with closing(Etcd(desired.spec.nodes, node, authorities, scratch)) as etcd:
                yield Site(desired, node, authorities, kubeadm, etcd, journal, self._folder)

    def _authorities(self, desired: Desired, node: Member, accepted: Revision) -> Authorities:
        reference = desired.spec.pki_secret_ref
        secret = f"{reference.namespace}/{reference.name}"
        entries = Secrets(self._secrets_dir, accepted).read(reference.namespace, reference.name)
        if entries is None:
            raise StepError(f"the Secret {secret} is neither in --secrets-dir nor in Git")
        return Authorities(secret, entries, node.arbiter)

    def _amend(self, **changes: object) -> None:
        status = NodeReports(self._store).published(self._node) or {}
        last = ControlPlaneReport.model_validate(status.get("controlPlane", {}))
        self._publish(last.model_copy(update=changes))

    def _publish(self, part: ControlPlaneReport | None) -> None:
        """The rest of the report is the network driver's, and says which addresses are in use."""
        reports = NodeReports(self._store)
        status = reports.published(self._node)
        if status is None:
            raise CannotRunError("the node has not been able to report yet")
        status.pop("controlPlane", None)
        own = {"controlPlane": part.model_dump(exclude_none=True)} if part else {}
        reports.publish(self._node, status | own, int(time.time()))


def _check_address(node: Member) -> None:
    family = socket.AF_INET6 if ":" in node.address else socket.AF_INET
    try:
        socket.create_server((node.address, 0), family=family).close()
    except OSError:
        raise StepError(f"{node.address} is not an address of this node") from None
