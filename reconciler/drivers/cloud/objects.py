"""Cloud objects: as they are wanted, as they are found, and as the state remembers them."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from reconciler.core.resource import Body, Key

PART_FOR = " for "

Write = Literal["create", "update"]
WRITES: frozenset[Write] = frozenset(["create", "update"])


class Ref(NamedTuple):
    """Names an object before the cloud has given it an id."""

    owner: Key
    type: str
    part: str = ""
    """Tells apart the objects of one type that a resource has. It must not change on a rename."""

    def __str__(self) -> str:
        return f"{self.type} {self.part}".strip()


def part_for(other: Key, part: str) -> str:
    """Spell the part of an object that is there for another resource, and follows its renames."""
    return f"{part}{PART_FOR}{other}"


@dataclass(frozen=True)
class Output:
    """Stands, anywhere in an object's fields, for a value of another. That orders the two."""

    ref: Ref
    name: str = "id"
    index: int | None = None
    """Picks one item, where the value is a list."""


class Account(NamedTuple):
    """Where credentials are. Both names are empty for the operator's own."""

    provider: str
    namespace: str = ""
    secret: str = ""
    entry: str = ""
    """Of the Secret, where the provider has no fixed name for it."""


class Bounds(NamedTuple):
    """How far a set may stray from its wanted size while its members are replaced."""

    surge: int
    unavailable: int


class Operation(NamedTuple):
    """Work that a write has begun, and that may yet fail."""

    id: str
    object_id: str | None = None
    """Of the object that it makes, if that is known already."""


@dataclass(frozen=True)
class Desired:
    ref: Ref
    account: Account
    name: str | Output
    """What the cloud calls it. Someone else's object of this name stops us, unless adopted."""
    fields: Body = field(default_factory=dict)
    """Kept as they are here: compared, shown in plans and stored. So JSON, and never a secret."""
    initial: Body = field(default_factory=dict)
    """Given to `create` and `update`, and never compared, shown or stored."""
    parent: Ref | None = None
    """What it is listed under, as a disk is under its instance."""
    scope: Any = None
    """What else its listing and deletion need, such as a DNS zone. JSON; may hold Outputs."""
    after: tuple[Ref, ...] = ()
    """Must be ready before it, and outlast it, though no field says so."""
    outlived_by: tuple[Ref, ...] = ()
    """Needed only to delete it, so they outlast it but may come after it."""
    adopt: str | None = None
    """The id of an existing object to take over."""
    keep: bool = False
    """When it is no longer wanted, let it go and do not delete it."""
    allows: frozenset[Write] = WRITES
    """Without `create` it must exist, and without `update` it is taken as it is."""
    bounds: Bounds | None = None
    """Puts it in a set with those whose part is the same up to a `/`. It must have no parent."""

    @property
    def is_only_observed(self) -> bool:
        return self.keep and not self.allows

    @property
    def needs(self) -> set[Ref]:
        outputs = outputs_in([self.name, self.fields, self.initial, self.scope])
        return {*(output.ref for output in outputs), *self.after, *filter(None, [self.parent])}


class Found(NamedTuple):
    id: str
    name: str
    fields: Body
    """Spelt as `Desired.fields` is. Only the fields that are desired are compared."""
    outputs: Mapping[str, Any] = {}
    """For other objects and for the status. Stored, so nothing secret and nothing that ticks."""
    marks: frozenset[str] = frozenset()
    """Its tags, or whatever else `create` wrote the mark in."""
    busy: str = ""
    """What it is doing, while it can be neither used nor changed."""
    live: Mapping[str, Any] = {}
    """Never stored. It saves those that are listed under it a request."""
    fault: str = ""
    """What is wrong with it by the cloud's own account, though its fields may match."""

    def output(self, name: str) -> Any:
        return self.id if name == "id" else {**self.fields, **self.outputs}.get(name)


class Record(NamedTuple):
    """An object of ours, or the intent to make one. It is all that is needed to delete it."""

    ref: Ref
    account: Account
    mark: str
    name: str
    parent: Ref | None = None
    scope: Any = None
    needs: tuple[Ref, ...] = ()
    keep: bool = False
    keep_with_owner: bool = False
    """Let it go if its resource is removed."""
    was_stopped: bool = False
    """Its resource was paused or refused, so `keep` may be out of date."""
    is_approved: bool = False
    """Its deletion has been approved."""
    id: str | None = None
    """None while it is only an intent."""
    parent_id: str | None = None
    tenant: str | None = None
    """Whose account it is in. Credentials can be swapped, and it must not then seem lost."""
    observed: Mapping[str, Any] = {}
    outputs: Mapping[str, Any] = {}
    applied: Mapping[str, Any] = {}
    """The fields with which it last matched. A difference in one that is still wanted is drift."""
    operation: str | None = None
    """The last write's, until its end is seen, so that a later pass can tell of its failure."""

    @property
    def identity(self) -> tuple[str, str | None, str | None]:
        """What two records of one object have in common."""
        return self.ref.type, self.id, self.parent_id

    def last_seen(self) -> Found | None:
        if self.id is None:
            return None
        return Found(self.id, self.name, dict(self.observed), self.outputs, frozenset([self.mark]))


def known_id(output: Output, records: Mapping[Ref, Record], adopted: str | None) -> str | Output:
    """Tell an object's id with no call to a cloud, if it is on record or is to be adopted."""
    record = records.get(output.ref)
    return (record and record.id) or adopted or output


def given(fields: Body) -> Body:
    """Leave out what is unset, so that it is neither sent nor compared."""
    return {name: value for name, value in fields.items() if value is not None}


def outputs_in(value: object) -> Iterator[Output]:
    if isinstance(value, Output):
        yield value
    elif isinstance(value, Mapping | list):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from outputs_in(item)


def resolved(value: Any, look_up: Callable[[Output], Any]) -> Any:
    if isinstance(value, Output):
        return look_up(value)
    if isinstance(value, Mapping):
        return {name: resolved(item, look_up) for name, item in value.items()}
    return [resolved(item, look_up) for item in value] if isinstance(value, list) else value
