"""Runs an operation's steps in order, noting each, so that it can resume after a crash."""

import time
from collections.abc import Callable
from typing import Literal

from reconciler.drivers.control_plane.agent import credentials, layout, membership
from reconciler.drivers.control_plane.agent.archive import back_up
from reconciler.drivers.control_plane.agent.journal import Applied
from reconciler.drivers.control_plane.agent.manifests import sync_manifests
from reconciler.drivers.control_plane.agent.pods import complaint
from reconciler.drivers.control_plane.agent.setbacks import GiveUpError, NotYetError, StepError
from reconciler.drivers.control_plane.agent.signature import renew_signature
from reconciler.drivers.control_plane.agent.site import Site
from reconciler.drivers.control_plane.components import ETCD, Component
from reconciler.drivers.control_plane.operation import Operation
from reconciler.kinds.control_plane import Step
from reconciler.kinds.own_nodes import EtcdView, OperationReport, StepReport
from reconciler.reports.words import clipped

Reason = Literal["InProgress", "Succeeded", "Failed"]

DEADLINE = 300
"""Seconds after which a step that is still waiting counts as failed. It goes on being tried."""

_HARMLESS = ("WaitPodReady", "CertObserve")


def wait_until_ready(site: Site, operation: Operation) -> str:
    view = site.etcd.view(has_etcd=True) if operation.component is ETCD else EtcdView()
    if why := complaint(operation.component, site.node, view):
        raise NotYetError(why)
    return "ready"


STEPS: dict[Step, Callable[[Site, Operation], str]] = {
    "Backup": back_up,
    "SyncCA": credentials.sync_ca,
    "RenewPKICerts": credentials.renew_certificates,
    "RenewKubeconfigs": credentials.renew_kubeconfigs,
    "RenewSignature": renew_signature,
    "SyncManifests": sync_manifests,
    "JoinEtcdCluster": membership.join_cluster,
    "DefragEtcd": membership.defragment,
    "WaitPodReady": wait_until_ready,
    "CertObserve": credentials.observe_certificates,
}


def files_of(component: Component) -> str:
    return layout.fingerprint([layout.manifest_file(component), *layout.inputs_of(component)])


class Run:
    def __init__(self, site: Site, operation: Operation, noted: Callable[[], None]) -> None:
        """`noted` makes the journal last."""
        self._site, self._operation, self._noted = site, operation, noted
        earlier = site.journal.operation
        conditions = earlier.conditions if earlier and earlier.name == operation.name else []
        self._is_over = bool(conditions) and conditions[-1].status == "True"
        self._steps = {each.type: each for each in conditions[:-1]}
        self.log: list[str] = []

    def carry_out(self, patience: float) -> None:
        """Go as far as possible, giving each step `patience` seconds to stop waiting."""
        site, operation = self._site, self._operation
        for step in () if self._is_over else operation.steps:
            if step not in self._steps:
                site.journal.step_began = time.time()
                self._note(step, "InProgress", "")
            if self._steps[step].status != "True" and not self._take(step, patience):
                return

    def _take(self, step: Step, patience: float) -> bool:
        site, operation = self._site, self._operation
        try:
            outcome = self._persist(step, time.monotonic() + patience)
        except NotYetError as why:
            is_late = time.time() - site.journal.step_began > DEADLINE
            self._note(step, "Failed" if is_late else "InProgress", str(why))
        except (StepError, OSError) as error:
            self._note(step, "Failed", str(error))
        except GiveUpError as error:
            self._note(step, "Failed", str(error), is_over=True)
        else:
            is_last = step == operation.steps[-1]
            if is_last and not operation.is_defragmentation:
                applied = Applied(
                    checksums=operation.checksums, files=files_of(operation.component)
                )
                site.journal.applied[operation.component.pod] = applied
            self._note(step, "Succeeded", outcome, is_over=is_last)
            self.log.append(f"{operation.component.pod}: {step}: {outcome}")
        return self._steps[step].status == "True"

    def _persist(self, step: Step, deadline: float) -> str:
        while True:
            try:
                if self._operation.component is ETCD and step not in _HARMLESS:
                    membership.check_quorum(self._site, self._operation)
                return STEPS[step](self._site, self._operation)
            except NotYetError:
                if time.monotonic() >= deadline:
                    raise
                time.sleep(0.5)

    def _note(self, step: Step, reason: Reason, message: str, is_over: bool = False) -> None:
        is_done, message = reason == "Succeeded", clipped(message, 2000)
        self._steps[step] = StepReport(
            type=step, status="True" if is_done else "False", reason=reason, message=message
        )
        completed = StepReport(
            type="Completed",
            status="True" if is_over else "False",
            reason="InProgress" if is_done and not is_over else reason,
            message="" if is_done else message,
        )
        conditions = [*self._steps.values(), completed]
        self._site.journal.operation = OperationReport(
            name=self._operation.name, conditions=conditions
        )
        self._noted()
