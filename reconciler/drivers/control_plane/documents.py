"""What the documents of nodes and of operations have in common."""

from collections.abc import Iterable

from reconciler.core.condition import Condition
from reconciler.core.resource import CONTROL_PLANE_GROUP, Body
from reconciler.core.times import format_time
from reconciler.state.control_plane_files import NAMESPACE


def document(kind: str, metadata: Body, spec: Body, status: Body) -> Body:
    return {
        "apiVersion": f"{CONTROL_PLANE_GROUP}/v1alpha1",
        "kind": kind,
        "metadata": {"namespace": NAMESPACE}
        | {name: each for name, each in metadata.items() if each},
        "spec": spec,
        "status": status,
    }


def timed(conditions: Iterable[Condition], before: Body, now: int) -> list[Body]:
    """A condition keeps its time from the document before, as long as its status holds."""
    since = {
        (each["type"], each["status"]): each["lastTransitionTime"]
        for each in before.get("status", {}).get("conditions", ())
    }
    return [
        each.to_body() | {"lastTransitionTime": since.get(each[:2], format_time(now))}
        for each in conditions
    ]
