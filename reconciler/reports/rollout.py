"""How a rollout of the control plane stands, read from its documents."""

from collections.abc import Iterator
from typing import NamedTuple

from reconciler.core.resource import Body
from reconciler.state.control_plane_files import ControlPlaneState


class Rollout(NamedTuple):
    waiting: int = 0
    """How many operations are not over."""
    news: tuple[str, ...] = ()
    """What runs, what is held up, and what is unwell."""
    has_failure: bool = False

    @classmethod
    def of(cls, state: ControlPlaneState) -> "Rollout":
        active = [each for each in state.operations.values() if completed(each)["status"] != "True"]
        told = [each for each in active if each["spec"]["approved"] or completed(each)["message"]]
        news = [*sorted(map(operation_line, told)), *_troubles(state)]
        has_failure = any(completed(each)["reason"] == "Failed" for each in active)
        return cls(len(active), tuple(news), has_failure)


def completed(operation: Body) -> Body:
    condition: Body = operation["status"]["conditions"][-1]
    return condition


def current_step(operation: Body) -> str | None:
    steps = operation["status"]["conditions"][:-1]
    return next((step["type"] for step in steps if step["status"] != "True"), None)


def operation_line(operation: Body) -> str:
    spec, condition = operation["spec"], completed(operation)
    phase = (
        "Approved" if spec["approved"] and condition["reason"] == "Pending" else condition["reason"]
    )
    words = [f"{spec['component']} on {spec['nodeName']}", phase, current_step(operation)]
    return ": ".join(filter(None, [*words, condition["message"]]))


def rollout_commit_message(before: ControlPlaneState, after: ControlPlaneState) -> str:
    changed = (
        each for name, each in after.operations.items() if each != before.operations.get(name)
    )
    lines = sorted(f"{each['metadata']['name']}: {completed(each)['reason']}" for each in changed)
    return "\n".join(["Advance the control plane", "", *lines]).strip()


def _troubles(state: ControlPlaneState) -> Iterator[str]:
    """A cause that several conditions of a node share is told once."""
    for name, node in sorted(state.nodes.items()):
        unwell = [
            each for each in reversed(node["status"]["conditions"]) if each["status"] != "True"
        ]
        causes = {each["message"]: each["type"] for each in unwell}
        yield from (f"{name}: {aspect}: {cause}" for cause, aspect in reversed(causes.items()))
