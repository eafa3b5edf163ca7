"""An object of the cloud, and the rules that each kind of object sets for itself."""

from collections.abc import Callable
from dataclasses import dataclass


class ApiError(Exception):
    def __init__(self, status, message):
        super().__init__(message)
        self.status = status


def require(condition, message):
    if not condition:
        raise ApiError(422, message)


@dataclass
class Row:
    kind: str
    id: str
    path: str
    parent: "Row | None"
    properties: dict
    state: str = "BUSY"
    polls_left: float = 0
    finish: Callable[[], object] | None = None
    """Ends the slow state that it is in."""


class Kind:
    type: str
    parent = None
    required = ()
    mutable = ()
    page_sizes = None
    """The default and the largest. None where a list is not paged."""
    verbs = ("PUT", "PATCH")
    ready, creating, updating, deleting = "AVAILABLE", "BUSY", "BUSY", "BUSY"
    has_requests = True
    """A change names, in `Location`, a request that can be followed."""

    def defaults(self, cloud, parent, given):
        return {}

    def check(self, cloud, row, before):
        """Refuse the properties that a row would have. `before` is None if it is new."""

    def check_deletion(self, cloud, row):
        """Refuse while something is in the way."""

    def derived(self, cloud, row):
        """Properties that follow from the others."""
        return {}
