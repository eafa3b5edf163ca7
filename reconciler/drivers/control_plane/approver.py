"""Which operation may run. In the whole control plane there is one at a time.

So a change that breaks a component breaks it on one node, and stops there.
"""

from collections.abc import Sequence

from reconciler.drivers.control_plane.components import ETCD
from reconciler.drivers.control_plane.nodes import Node
from reconciler.drivers.control_plane.operation import Operation
from reconciler.drivers.control_plane.quorum import objection


def approve(operations: Sequence[Operation], nodes: Sequence[Node]) -> list[Operation]:
    approver = _Approver({node.name: node for node in nodes})
    active = [each for each in operations if not each.is_over]
    changed = {each.name: each for each in approver.decide(active)}
    return [changed.get(each.name, each) for each in operations]


class _Approver:
    def __init__(self, nodes: dict[str, Node]) -> None:
        self._nodes = nodes

    def decide(self, active: list[Operation]) -> list[Operation]:
        """Return the operations that change. If none can run, the next say what they wait for."""
        queue = sorted((each for each in active if not each.approved), key=self._place)
        waiting = [each.waiting("") for each in queue]
        if running := next((each for each in active if each.approved), None):
            repair = self._repair_for(running, queue)
            interrupted = running._replace(approved=False, is_interrupted=True).waiting("")
            return [*waiting, interrupted, self._approved(repair)] if repair else waiting
        in_turn = _in_turn(queue)
        if chosen := self._first_allowed([*in_turn, *filter(self._cannot_wait, queue)]):
            return [*waiting, self._approved(chosen)]
        return [*waiting, *(each.waiting(self._objection(each) or "") for each in in_turn)]

    def _repair_for(self, running: Operation, queue: list[Operation]) -> Operation | None:
        """What has failed may depend on something else that must be mended first.

        That is an earlier component of its node or, when etcd has no quorum, the next member.
        """
        if running.completed.reason != "Failed":
            return None
        changes = [each for each in queue if not each.is_defragmentation]
        report = self._nodes[running.node].report
        if running.component is ETCD and report and not report.etcd.healthy:
            members = (each for each in changes if self._is_for_lost_member(each))
            return self._first_allowed(
                sorted(members, key=lambda it: (it.node < running.node, it.node))
            )
        earlier = (each for each in changes if each.component.stage < running.component.stage)
        return self._first_allowed([each for each in earlier if each.node == running.node])

    def _cannot_wait(self, operation: Operation) -> bool:
        """A stage that is held up must not let certificates run out, or keep a member down."""
        is_renewal = self._nodes[operation.node].applied(operation.component) == operation.checksums
        return not operation.is_defragmentation and (
            is_renewal or self._is_for_lost_member(operation)
        )

    def _is_for_lost_member(self, operation: Operation) -> bool:
        return operation.component is ETCD and self._nodes[operation.node].is_down(ETCD)

    def _first_allowed(self, operations: list[Operation]) -> Operation | None:
        return next((each for each in operations if not self._objection(each)), None)

    def _approved(self, operation: Operation) -> Operation:
        founds = operation.component is ETCD and self._is_vacant
        return operation._replace(approved=True, is_interrupted=False, founds=founds).waiting("")

    @property
    def _is_vacant(self) -> bool:
        """Every node must say so: the one that has not reported may be the cluster."""
        return not any(node.had_etcd or node.obstacle for node in self._nodes.values())

    def _place(self, operation: Operation) -> tuple[object, ...]:
        """What is down or absent goes first, and the leader of etcd last."""
        node, component = self._nodes[operation.node], operation.component
        is_up = not node.observed(component).complaint
        leads = component is ETCD and node.report and node.report.etcd.leader == node.name
        return operation.is_defragmentation, component.stage, is_up, bool(leads), node.name

    def _objection(self, operation: Operation) -> str | None:
        node, component = self._nodes[operation.node], operation.component
        if node.obstacle or node.report is None:
            return node.obstacle
        peers = (each for each in self._nodes.values() if each is not node)
        down = [each for each in peers if component in each.wanted and each.is_down(component)]
        if component is ETCD:
            healthy = {*node.report.etcd.healthy} - {each.name for each in down}
            view = node.report.etcd.model_copy(update={"healthy": sorted(healthy)})
            why = objection(view, node.name, operation.is_defragmentation)
            return None if self._is_vacant else why
        names = ", ".join(each.name for each in down if not each.is_paused)
        is_up = not node.observed(component).complaint
        return f"{component.pod} is down on {names}" if names and is_up else None


def _in_turn(queue: list[Operation]) -> list[Operation]:
    """An interrupted node is finished first. Otherwise a stage ends before the next begins."""
    changes = [each for each in queue if not each.is_defragmentation]
    if resumed := next((each for each in changes if each.is_interrupted), None):
        own = [each for each in changes if each.node == resumed.node]
        return own[: own.index(resumed) + 1]
    return [each for each in changes if each.component is changes[0].component] or queue
