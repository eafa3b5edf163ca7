"""One piece of work on one component of one node, and its form as a ControlPlaneOperation."""

from typing import NamedTuple

from reconciler.core.condition import Condition
from reconciler.core.resource import CONTROL_PLANE_GROUP, OWN_GROUP, Body
from reconciler.core.times import format_time, parse_time
from reconciler.drivers.control_plane.checksums import Checksums
from reconciler.drivers.control_plane.components import BY_NAME, Component
from reconciler.drivers.control_plane.documents import document, timed
from reconciler.kinds.control_plane import Step

COMPLETED = "Completed"

_MARKS = {"founds": f"{OWN_GROUP}/founds-etcd", "is_interrupted": f"{OWN_GROUP}/interrupted"}
_CHECKSUMS = ("desiredConfigChecksum", "desiredPkiChecksum", "desiredCaChecksum")


class Operation(NamedTuple):
    name: str
    node: str
    component: Component
    steps: tuple[Step, ...]
    checksums: Checksums
    created: int
    approved: bool = False
    founds: bool = False
    """No etcd has ever run, so this one may start a new cluster."""
    is_interrupted: bool = False
    """It gave its approval to a repair on the same node, and is next after that."""
    completed: Condition = Condition(COMPLETED, "False", "Pending")
    """True once it is over. While it is False, a failed operation is tried on every pass."""
    progress: tuple[Condition, ...] = ()
    """One condition for each step that has begun."""
    expiries: dict[str, str] | None = None

    @property
    def is_over(self) -> bool:
        return self.completed.status == "True"

    @property
    def has_begun(self) -> bool:
        return self.approved or self.is_interrupted

    @property
    def is_defragmentation(self) -> bool:
        return "DefragEtcd" in self.steps

    def waiting(self, why: str) -> "Operation":
        return self._replace(completed=Condition(COMPLETED, "False", "Pending", why))

    def given_up(self, why: str) -> "Operation":
        """Its approval is taken back, so that `approved` marks the one that may run."""
        over = Condition(COMPLETED, "True", "Failed", why)
        return self._replace(completed=over, approved=False, is_interrupted=False)

    @classmethod
    def from_body(cls, body: Body) -> "Operation":
        metadata, spec, status = body["metadata"], body["spec"], body["status"]
        *progress, completed = (
            Condition(*(each[field] for field in Condition._fields))
            for each in status["conditions"]
        )
        return cls(
            metadata["name"],
            spec["nodeName"],
            BY_NAME[spec["component"]],
            tuple(spec["steps"]),
            Checksums(*(spec.get(field, "") for field in _CHECKSUMS)),
            parse_time(metadata["creationTimestamp"]),
            spec["approved"],
            completed=completed,
            progress=tuple(progress),
            expiries=status.get("observedState", {}).get("certificatesExpirationTime"),
            **{field: mark in metadata.get("annotations", {}) for field, mark in _MARKS.items()},
        )

    def to_body(self, before: Body, now: int) -> Body:
        metadata = {
            "name": self.name,
            "creationTimestamp": format_time(self.created),
            "labels": {
                f"{CONTROL_PLANE_GROUP}/node": self.node,
                f"{CONTROL_PLANE_GROUP}/component": self.component.pod,
            },
            "annotations": {mark: "true" for field, mark in _MARKS.items() if getattr(self, field)},
        }
        spec = {
            "nodeName": self.node,
            "component": self.component.name,
            "steps": list(self.steps),
            "approved": self.approved,
            **{
                field: value
                for field, value in zip(_CHECKSUMS, self.checksums, strict=True)
                if value
            },
        }
        status: Body = {"conditions": timed([*self.progress, self.completed], before, now)}
        if self.expiries:
            status["observedState"] = {"certificatesExpirationTime": self.expiries}
        return document("ControlPlaneOperation", metadata, spec, status)
