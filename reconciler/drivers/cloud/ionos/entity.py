"""What all objects of the Cloud API share: an id, properties and a state, in a collection."""

import json
from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar
from urllib.parse import quote

from reconciler.core.resource import Body
from reconciler.drivers.cloud.calls import BusyError
from reconciler.drivers.cloud.ionos.client import Ionos, NotFoundError
from reconciler.drivers.cloud.ionos.managed import Managed
from reconciler.drivers.cloud.objects import Desired, Found, Operation, given
from reconciler.drivers.cloud.provider import ObjectType, Place, Request
from reconciler.kinds.ionos.crossplane import ManagedSpec

_AT_REST = ("ACTIVE", "AVAILABLE", "INACTIVE")


class Entity(ObjectType[Ionos]):
    """Fields are spelt as the API's properties are. Outputs are the status's `atProvider`."""

    spec: ClassVar[type[ManagedSpec]]
    collection: ClassVar[str]
    """A path, with `{}` for the id of what it is in, which is its scope."""
    id_field: ClassVar[str]
    reported: ClassVar[tuple[str, ...]] = ()
    """The properties that are outputs as they are."""

    @abstractmethod
    def desired(self, managed: Managed, spec: Any) -> Desired:
        """Pure. `spec` is an instance of the type's `spec`."""

    @abstractmethod
    def fields(self, properties: Body) -> Body:
        """Return what `desired` may ask for, as the object has it."""

    def list(self, client: Ionos, place: Place) -> Sequence[Found]:
        try:
            items = client.all(self.path(place))
        except NotFoundError:
            if place.scope is None or self._has_container(client, place):
                raise
            return []
        return [self.found(item) for item in items if state_of(item) != "TERMINATED"]

    def _has_container(self, client: Ionos, place: Place) -> bool:
        """A 404 alone does not show that what held the objects is gone."""
        containers = client.all(self.collection.partition("/{}")[0])
        return any(
            each["id"] == place.scope and state_of(each) != "TERMINATED" for each in containers
        )

    def found(self, item: Body) -> Found:
        properties, state = item["properties"], state_of(item)
        has_failed = state.startswith("FAILED")
        return Found(
            str(item["id"]),
            properties.get("name") or "",
            self.fields(properties),
            {"state": state, **given({name: properties.get(name) for name in self.reported})},
            busy="" if has_failed or state in _AT_REST else state,
            fault=f"is {state} at IONOS" if has_failed else "",
        )

    def create(self, client: Ionos, request: Request) -> Found | Operation:
        return self.post(client, request, request.fields)

    def post(self, client: Ionos, request: Request, properties: Body) -> Found | Operation:
        """What is empty is left out, since the API refuses some empty values."""
        filled = {name: value for name, value in properties.items() if value not in ("", [], {})}
        body = given(filled) | {"name": request.name}
        reply = client.create(self.path(request.place), body)
        item = json.loads(reply.body)
        return reply.operation(str(item["id"])) or self.found(item)

    def update(self, client: Ionos, found: Found, request: Request) -> Operation | None:
        return client.patch(self.path(request.place, found), self.changes(found, request))

    def changes(self, found: Found, request: Request) -> Body:
        return {
            name: wanted
            for name, wanted in request.fields.items()
            if not self.matches(name, wanted, found.fields.get(name))
        }

    def delete(self, client: Ionos, found: Found, place: Place) -> Operation | None:
        if found.busy:
            raise BusyError(found.busy)
        self.await_clearance(client, found, place)
        return client.delete(self.path(place, found))

    def failure_of(self, client: Ionos, operation: str) -> str | None:
        try:
            request = client.get(f"/requests/{operation}/status")["metadata"]
        except NotFoundError:
            return None  # too old to be remembered, so the listing tells what came of it
        if request["status"] in ("QUEUED", "RUNNING"):
            raise BusyError(request["status"])
        if request["status"] == "FAILED":
            return f"IONOS could not carry out the request: {request.get('message', operation)}"
        return None

    def await_clearance(self, client: Ionos, found: Found, place: Place) -> None:
        """Raise `BusyError` while something is in the way of its deletion."""

    def path(self, place: Place, found: Found | None = None) -> str:
        collection = self.collection.format(quote(place.scope or "", safe=""))
        return f"{collection}/{found.id}" if found else collection


def state_of(item: Body) -> str:
    return str(item.get("metadata", {}).get("state") or "BUSY")


def picked(properties: Body, *names: str) -> Body:
    return {name: properties.get(name) for name in names}
