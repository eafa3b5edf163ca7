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
        """Return the operations that change. Those of the stage in hand say what they wait for."""
        queue = sorted((each for each in active if not each.approved), key=self._place)
        if running := next((each for each in active if each.approved), None):
            return [each.waiting("") for each in queue] + self._rescue(running, queue)
        candidates = _candidates(queue)
        objections = {each.name: self._objection(each) for each in candidates}
        chosen = next((each for each in candidates if not objections[each.name]), None)
        if chosen:
            return [*(each.waiting("") for each in queue), self._approved(chosen)]
        return [each.waiting(objections.get(each.name) or "") for each in queue]

    def _rescue(self, running: Operation, queue: list[Operation]) -> list[Operation]:
        """What has failed may need an earlier component of its own node to be mended first."""
        repairs = [
            each
            for each in queue
            if each.node == running.node
            and each.component.stage < running.component.stage
            and not each.is_defragmentation
            and not self._objection(each)
        ]
        if running.completed.reason != "Failed" or not repairs:
            return []
        interrupted = running._replace(approved=False, is_interrupted=True).waiting("")
        return [interrupted, self._approved(repairs[0])]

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
        down = [
            other.name
            for other in self._nodes.values()
            if other is not node and component in other.wanted and other.is_down(component)
        ]
        if component is ETCD:
            view = node.report.etcd
            view = view.model_copy(
                update={"healthy": [each for each in view.healthy if each not in down]}
            )
            return (
                None
                if self._is_vacant
                else objection(view, node.name, operation.is_defragmentation)
            )
        down = [name for name in down if not self._nodes[name].is_paused]
        if down and not node.observed(component).complaint:
            return f"{component.pod} is down on {', '.join(down)}"
        return None


def _candidates(queue: list[Operation]) -> list[Operation]:
    """An interrupted node is finished first. Otherwise a stage ends before the next begins."""
    if interrupted := next((each for each in queue if each.is_interrupted), None):
        return [
            each
            for each in queue
            if each.node == interrupted.node
            and not each.is_defragmentation
            and each.component.stage <= interrupted.component.stage
        ]
    first = queue[0] if queue else None
    return [
        each
        for each in queue
        if first
        and (each.component, each.is_defragmentation) == (first.component, first.is_defragmentation)
    ]
