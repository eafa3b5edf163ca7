"""Resources, their identity, and where they were written."""

from typing import Any, NamedTuple

OWN_GROUP = "reconciler.gitops"
NETWORK_GROUP = "network.deckhouse.io"
LINODE_GROUP = "infrastructure.cluster.x-k8s.io"
CONTROL_PLANE_GROUP = "control-plane.deckhouse.io"

CONTROL_PLANE = (OWN_GROUP, "ControlPlane")

Body = dict[str, Any]
"""A parsed document. Bodies are shared between revisions, so nothing ever changes one in place."""

FieldPath = tuple[str | int, ...]


class Key(NamedTuple):
    """What makes a resource itself, whichever file holds it."""

    group: str
    kind: str
    namespace: str
    """Empty for a cluster-wide resource."""
    name: str

    @property
    def qualified_name(self) -> str:
        return f"{self.namespace}/{self.name}" if self.namespace else self.name

    def __str__(self) -> str:
        return f"{self.kind} {self.qualified_name}"


class Origin(NamedTuple):
    """Where a document was written. Lines are worked out later, and only for findings."""

    file: str
    document: int = 0
    """Counts every YAML document of the file from zero, empty ones too."""
    path: FieldPath = ()
    """Leads to the item, when the document is a List."""


class Document(NamedTuple):
    """A mapping that has an apiVersion or a kind, exactly as it was written."""

    body: Body
    origin: Origin
    has_nulls: bool = True
    """False promises that no value in the body is null, which saves a walk over it."""


class Resource(NamedTuple):
    """An identified document, with its namespace and its defaults filled in."""

    key: Key
    version: str
    body: Body
    origin: Origin

    @property
    def labels(self) -> dict[str, str]:
        """Like the annotations, they are of this type only once the resource has been judged."""
        return dict(self.body["metadata"].get("labels", ()))

    @property
    def annotations(self) -> dict[str, str]:
        return dict(self.body["metadata"].get("annotations", ()))


def is_flagged(resource: Resource, flag: str) -> bool:
    """Read an annotation of ours that holds things back. To be safe, only `false` unsets it."""
    value = resource.annotations.get(f"{OWN_GROUP}/{flag}")
    return value is not None and value.lower() != "false"


def value_at(value: Any, path: FieldPath) -> Any:
    """Return None if nothing is there."""
    try:
        for step in path:
            value = None if isinstance(value, str) else value[step]
    except (LookupError, TypeError):
        return None
    return value


def format_path(path: FieldPath) -> str:
    """Spell a path as Kubernetes does: `spec.pools[0].network`."""
    steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in path)
    return "".join(steps).removeprefix(".")
