"""One aspect of a resource's health, as every driver reports it."""

from typing import Literal, NamedTuple

from reconciler.core.resource import Body


class Condition(NamedTuple):
    """It has no timestamp, so that a report on what has not changed is the same bytes."""

    type: str
    status: Literal["True", "False", "Unknown"]
    reason: str
    message: str = ""

    @classmethod
    def of(cls, type: str, holds: bool, reason: str, message: str = "") -> "Condition":
        return cls(type, "True" if holds else "False", reason, message)

    def to_body(self) -> Body:
        return self._asdict()
