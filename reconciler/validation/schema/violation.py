"""An error of the engine, traced back to the value and the schema node that it is about."""

from typing import Any, NamedTuple

from jsonschema_rs import ValidationError

from reconciler.core.finding import Finding
from reconciler.core.resource import FieldPath, Resource, format_path
from reconciler.validation.schema import wording
from reconciler.validation.schema.translate import Node


class Violation(NamedTuple):
    """One keyword of one schema node, which one value did not satisfy."""

    resource: Resource
    path: FieldPath
    value: Any
    node: Node
    keyword: str
    at_key: bool
    in_secret: bool = False
    """The resource holds a secret, which a typo or an alias could have put in any field."""

    @property
    def setting(self) -> Any:
        return self.node[self.keyword]

    @property
    def field(self) -> str:
        if self.at_key:
            return f"a key of {format_path(self.path[:-1])}"
        return format_path(self.path) or "the resource"

    @property
    def secret(self) -> bool:
        is_near_secret = self.in_secret and self.path[:1] != ("metadata",)
        return is_near_secret or "rootPass" in self.path or self.node.get("format") == "password"

    @property
    def holds_secret(self) -> bool:
        return self.secret or "'rootPass':" in repr(self.value) or "'password'" in repr(self.node)

    @property
    def subject(self) -> str:
        """The start of a sentence that goes on to say what is wrong with the value."""
        if self.secret or isinstance(self.value, list | dict):
            return self.field
        return f"{self.field} is {wording.show(self.value)}, which"

    def finding(self, rule: str, message: str, hint: str, *below: str | int) -> Finding:
        finding = Finding.on(self.resource, f"schema/{rule}", (*self.path, *below), message, hint)
        at_key = self.at_key or rule == "unknown-field"
        return finding._replace(at_key=at_key, is_secret=self.secret)


def trace(error: ValidationError, root: Node, resource: Resource) -> Violation:
    path: list[str | int] = []
    value: Any = resource.body
    for step in error.instance_path:  # The engine gives a key such as "0" as a number.
        path.append(str(step) if isinstance(value, dict) else step)
        value = value[path[-1]]
    if at_key := error.kind.name == "propertyNames":
        error = error.kind.as_dict()["error"]
        value = error.instance
        path.append(value)
    node: Any = root
    for step in error.schema_path[:-1]:
        node = node[str(step) if isinstance(node, dict) else int(step)]
    return Violation(resource, tuple(path), value, node, str(error.schema_path[-1]), at_key)
