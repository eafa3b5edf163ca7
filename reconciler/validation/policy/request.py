"""One resource being added, changed or removed, as an API server would be asked about it."""

from typing import Literal, NamedTuple

from reconciler.core.resource import Body, Origin, Resource
from reconciler.manifests.secrecy import holds_secret

Operation = Literal["CREATE", "UPDATE", "DELETE"]

NAMESPACE = "", "Namespace"

_USER = {"username": "reconciler", "groups": ["system:authenticated"]}


class Target(NamedTuple):
    """What all requests of one type share, and so all that most match rules look at."""

    group: str
    version: str
    kind: str
    plural: str
    is_namespaced: bool
    operation: Operation
    served: tuple[str, ...] = ()
    """Every version of the kind that we know."""


class Request(NamedTuple):
    resource: Resource
    """For a removal, the resource as it was."""
    old: Resource | None
    target: Target

    @property
    def is_removal(self) -> bool:
        return self.target.operation == "DELETE"

    @property
    def namespace(self) -> str:
        """The API server takes a Namespace to be in itself."""
        key = self.resource.key
        return key.name if key[:2] == NAMESPACE else key.namespace

    @property
    def place(self) -> Origin | None:
        """Where the resource is written, unless it no longer is."""
        return None if self.is_removal else self.resource.origin

    @property
    def holds_secret(self) -> bool:
        return any(holds_secret(each.body) for each in (self.resource, self.old) if each)

    def objects(self, version: str) -> dict[str, Body | None]:
        """`object` and `oldObject`, for a policy that was written for the given version."""
        return {
            "object": None if self.is_removal else _as_version(self.resource, version),
            "oldObject": _as_version(self.old, version) if self.old else None,
        }

    def details(self, version: str) -> Body:
        """The variable `request`."""
        key, target = self.resource.key, self.target
        kind = {"group": key.group, "version": target.version, "kind": key.kind}
        resource = {"group": key.group, "version": target.version, "resource": target.plural}
        options = f"{target.operation.title()}Options"
        return {
            "operation": target.operation,
            "name": key.name,
            **({"namespace": self.namespace} if self.namespace else {}),
            "kind": kind | {"version": version},
            "resource": resource | {"version": version},
            "requestKind": kind,
            "requestResource": resource,
            "userInfo": _USER,
            "dryRun": False,
            "options": {"apiVersion": "meta.k8s.io/v1", "kind": options},
        }


def labels_of(body: Body) -> dict[str, str]:
    """A resource that broke its schema can still be an old object, a Namespace or a parameter."""
    labels = body["metadata"].get("labels")
    if not isinstance(labels, dict):
        return {}
    return {name: value for name, value in labels.items() if isinstance(value, str)}


def with_name_label(namespace: Body) -> Body:
    """Add the label that the API server gives to every Namespace."""
    metadata = namespace["metadata"]
    labels = labels_of(namespace) | {"kubernetes.io/metadata.name": metadata["name"]}
    return namespace | {"metadata": metadata | {"labels": labels}}


def _as_version(resource: Resource, version: str) -> Body:
    """Convert as a CRD without a conversion webhook does: only apiVersion changes."""
    key = resource.key
    if key[:2] == NAMESPACE:
        return with_name_label(resource.body)
    if version == resource.version:
        return resource.body
    return resource.body | {"apiVersion": f"{key.group}/{version}"}
