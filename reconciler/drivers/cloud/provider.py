"""What a cloud must supply. The engine does the diff, the order, concurrency and retries."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, Generic, NamedTuple, Protocol, TypeVar

from reconciler.allocation.ledger import Ledger
from reconciler.core.condition import Condition
from reconciler.core.resource import Body, Key, Resource
from reconciler.drivers.cloud.calls import Caller
from reconciler.drivers.cloud.objects import Account, Desired, Found, Operation, Record, Ref
from reconciler.drivers.secrets import Secrets

Client = TypeVar("Client")
Index = TypeVar("Index")


class RefusedError(Exception):
    """A resource cannot be carried out. Its objects stay as they are, and this is its condition."""


class PausedError(Exception):
    """A resource is paused in a way of its provider's own. Its objects stay as they are."""


class World(NamedTuple):
    """What `expand` and `status` may look at."""

    resources: Mapping[Key, Resource]
    ledger: Ledger
    memo: dict[object, Any]
    """For indexes that several resources share. It lasts as long as the world."""
    records: Mapping[Ref, Record] = {}
    """For `expand`: as the pass found them, so that an earlier choice can stand."""

    def shared(self, name: object, build: Callable[[], Index]) -> Index:
        """Build an index when it is first asked for."""
        if name not in self.memo:
            self.memo[name] = build()
        index: Index = self.memo[name]
        return index


class Place(NamedTuple):
    """One listing: where objects of a type are."""

    parent: Found | None
    scope: Any


class Request(NamedTuple):
    """An object to make or change, with every Output filled in."""

    place: Place
    name: str
    mark: str
    """Up to 32 of a-z, 0-9 and `-`. It tells the state and the object, so store it if you can."""
    fields: Body
    initial: Body
    is_repair: bool = False
    """For `create`: this replaces a lost one, which other objects of ours still need."""


class ObjectType(ABC, Generic[Client]):
    """Each call runs in a thread, makes its requests through a `Caller`, and does not wait."""

    name: ClassVar[str]
    is_marked: ClassVar[bool] = False
    """`create` stores the mark. If not, an object is ours by its name, once we meant to make it."""
    holds_data: ClassVar[bool] = False
    """Deleting it needs approval."""
    is_interchangeable: ClassVar[bool] = False
    """While its resource wants others of this type, it goes without approval all the same."""
    goes_with_parent: ClassVar[bool] = False
    """Deleting its parent deletes it."""
    comes_with_parent: ClassVar[bool] = False
    """It is an aspect of its parent, so whoever has the parent has the one of its name."""
    makes_way: ClassVar[bool] = False
    """One that is no longer wanted goes before its resource gets new ones of this type."""
    awaits_successor: ClassVar[bool] = False
    """One that is no longer wanted stays until its resource's others of this type are ready."""
    is_pointer: ClassVar[bool] = False
    """It leads to what it needs, so it is deleted while that is lost and not yet replaced."""
    awaits_removal_of: ClassVar[tuple[str, ...]] = ()
    """It waits for its resource's unwanted objects of these types to go."""
    is_watched: ClassVar[bool] = True
    """If not, one that has matched is not listed again until it, or its parent, is to change."""
    stays_in_scope: ClassVar[bool] = False
    """Its id means something only in its scope, which can change only once it is gone."""
    immutable: ClassVar[frozenset[str]] = frozenset()
    known_by: ClassVar[str | None] = None
    """A field that is unique in a resource. An object whose `part` changes is followed by it."""
    shared: ClassVar[frozenset[str]] = frozenset()
    """Sorted lists that others add to. Only an item that we once wanted is taken out."""

    @abstractmethod
    def list(self, client: Client, place: Place) -> Sequence[Found]:
        """Return all of them, whoever made them. Raise rather than return a part."""

    @abstractmethod
    def create(self, client: Client, request: Request) -> Found | Operation | None:
        """Return the object if the reply shows it as `list` would; else it is listed again."""

    @abstractmethod
    def update(self, client: Client, found: Found, request: Request) -> Found | Operation | None:
        """Take one step towards the request. It is called again while there is a difference."""

    @abstractmethod
    def delete(self, client: Client, found: Found, place: Place) -> Operation | None:
        """Start the deletion. Raise `BusyError` while something is in its way."""

    def sweep(self, client: Client, mark: str, place: Place) -> None:
        """Called in place of `delete` when there is no object, for what `create` left elsewhere."""

    def failure_of(self, client: Client, operation: str) -> str | None:
        """Say why an `Operation` failed, if it did. Raise `BusyError` until it ends."""

    def is_available(self, found: Found) -> bool:
        """Whether a rollout may count on it."""
        return not found.busy

    def listing_key(self, place: Place) -> object:
        """Places with the same key, which is JSON, share one listing."""
        return [place.parent and place.parent.id, place.scope]

    def matches(self, field: str, wanted: Any, found: Any) -> bool:
        """Override this where the cloud may add to a value, or round it."""
        return bool(wanted == found)


class Provider(Protocol):
    """A module. It imports its SDK only in `connect`, so that a preview needs none."""

    TYPES: Mapping[str, ObjectType[Any]]

    def expand(self, resource: Resource, world: World) -> Sequence[Desired]:
        """Pure. May raise `RefusedError` or `PausedError`."""

    def status(
        self, resource: Resource, world: World, records: Mapping[Ref, Record], ready: Condition
    ) -> Body:
        """Pure. The engine adds the Ready condition. `records` are those of every resource."""

    def connect(self, account: Account, secrets: Secrets, caller: Caller) -> object:
        """Make the client that object types are given. Raise `CloudError` if it cannot be."""
