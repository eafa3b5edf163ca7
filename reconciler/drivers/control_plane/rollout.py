"""One turn of the controller: take in the reports, plan, approve. It reads and writes nothing."""

from collections.abc import Iterator, Mapping

from reconciler.core.condition import Condition
from reconciler.core.resource import Body
from reconciler.drivers.control_plane.approver import approve
from reconciler.drivers.control_plane.components import COMPONENTS
from reconciler.drivers.control_plane.desired import Desired
from reconciler.drivers.control_plane.node_documents import node_document
from reconciler.drivers.control_plane.nodes import Node, known_nodes
from reconciler.drivers.control_plane.operation import Operation
from reconciler.drivers.control_plane.planner import Planner
from reconciler.state.control_plane_files import ControlPlaneState


def advance(
    desired: Desired, before: ControlPlaneState, statuses: Mapping[str, Body], now: int, nonce: str
) -> ControlPlaneState:
    nodes = known_nodes(desired, before.nodes, statuses, now)
    operations = [
        _with_news(Operation.from_body(each), nodes) for each in before.operations.values()
    ]
    operations = approve(Planner(desired, nodes, now, nonce).plan(operations), nodes)
    return ControlPlaneState(
        {
            node.name: node_document(node, desired, before.nodes.get(node.name, {}), now)
            for node in nodes
        },
        {each.name: each.to_body(before.operations.get(each.name, {}), now) for each in operations},
    )


def _with_news(operation: Operation, nodes: list[Node]) -> Operation:
    """Only the approved operation can have any, and only from its own node."""
    report = next((node.report for node in nodes if node.name == operation.node), None)
    news = report and report.operation
    if not (operation.approved and report and news and news.name == operation.name):
        return operation
    *progress, completed = (Condition(**each.model_dump()) for each in news.conditions)
    has_observed = completed.reason == "Succeeded" and "CertObserve" in operation.steps
    observed = report.components.get(operation.component.pod)
    return operation._replace(
        approved=completed.status != "True",
        completed=completed,
        progress=tuple(progress),
        expiries=observed.expiries if has_observed and observed else None,
    )


def preview(desired: Desired | None, before: ControlPlaneState, now: int) -> Iterator[str]:
    """Say which components a revision would roll, and which nodes it would let go."""
    nodes = known_nodes(desired, before.nodes, {}, now) if desired else []
    for component in COMPONENTS:
        names = [
            node.name
            for node in nodes
            if component in node.wanted
            and _checksums(before.nodes.get(node.name), component.pod) != node.wanted[component][:2]
        ]
        if names:
            yield f"{component.pod} would be rolled on {', '.join(names)}."
    for name in sorted(before.nodes.keys() - {node.name for node in nodes}):
        yield f"The control plane of {name} would be let go, still running and an etcd member."


def _checksums(node: Body | None, pod: str) -> tuple[str, str] | None:
    component = node and node["spec"]["components"].get(pod)
    return (component["checksums"]["config"], component["checksums"]["pki"]) if component else None
