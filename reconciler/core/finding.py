"""Something that is wrong with a file or a resource."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from reconciler.core.resource import FieldPath, Key, Origin, Resource

Severity = Literal["error", "warning"]


class Place(NamedTuple):
    """A span on one line of a file. Lines and columns count from one."""

    line: int
    column: int
    width: int = 1
    text: str = ""
    """The whole line; empty when showing it could reveal a secret."""


class Finding(NamedTuple):
    rule: str
    """A stage, then a name: `schema/required`."""
    message: str
    """What is wrong, with the value. No full stop; no file or line, for those can move."""
    origin: Origin
    resource: Key | None = None
    path: FieldPath = ()
    """From the root of the resource. If the field is missing, its nearest parent is shown."""
    hint: str = ""
    """How to mend it, in whole sentences."""
    severity: Severity = "error"
    at_key: bool = False
    """Point at the name of the field, not at its value."""
    related: Origin | None = None
    """A second place, which locating the finding adds to the message."""
    place: Place | None = None
    is_secret: bool = False
    """The field's line must not be shown."""

    @classmethod
    def on(
        cls,
        resource: Resource,
        rule: str,
        path: FieldPath,
        message: str,
        hint: str = "",
        severity: Severity = "error",
    ) -> "Finding":
        return cls(rule, message, resource.origin, resource.key, path, hint, severity)

    def beside(self, other: Resource, path: FieldPath) -> "Finding":
        """Name a field of another resource as the second place."""
        return self._replace(related=other.origin._replace(path=(*other.origin.path, *path)))

    @property
    def where(self) -> Place:
        """The top of the file, if there is no better place."""
        return self.place or Place(1, 1)

    @property
    def stage(self) -> str:
        return self.rule.partition("/")[0]

    @property
    def identity(self) -> tuple[object, ...]:
        """What stays the same when the same mistake is found in another revision."""
        return self.rule, self.resource or self.origin.file, self.path, self.message


def errors(findings: Iterable[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.severity == "error"]
