"""What a policy sees of a change: `object`, `oldObject` and `request`."""

from typing import NamedTuple

from reconciler.core.resource import Body, Resource
from reconciler.validation.policy.definition import Target

VARIABLES = ("object", "oldObject", "request")


class Request(NamedTuple):
    resource: Resource
    old: Resource | None
    target: Target

    def values(self, with_details: bool = True) -> dict[str, Body | None]:
        """Few policies read `request`, so the path that every resource takes may leave it out."""
        values = {"object": self.resource.body, "oldObject": self.old.body if self.old else None}
        if with_details:
            values["request"] = self._details()
        return values

    @property
    def holds_secret(self) -> bool:
        return self.resource.key.kind == "Secret" or "'rootPass':" in repr(self.values())

    def _details(self) -> Body:
        key, target = self.resource.key, self.target
        kind = {"group": key.group, "version": target.version, "kind": key.kind}
        resource = {"group": key.group, "version": target.version, "resource": target.plural}
        return {
            "operation": target.operation,
            "name": key.name,
            **({"namespace": key.namespace} if key.namespace else {}),
            "kind": kind,
            "resource": resource,
            "requestKind": kind,
            "requestResource": resource,
        }
