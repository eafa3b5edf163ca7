"""That an instance, or one of its newer interfaces, is behind a firewall."""

from collections.abc import Sequence
from contextlib import suppress

from reconciler.core.resource import Body
from reconciler.drivers.cloud.calls import CloudError
from reconciler.drivers.cloud.linode.client import Linode, NotFoundError
from reconciler.drivers.cloud.linode.machine.part import Part, path_of
from reconciler.drivers.cloud.objects import Found
from reconciler.drivers.cloud.provider import Place, Request


class Attachment(Part):
    """Named by the id of what is protected. Its scope is the `firewall` and the `entity` type.

    A firewall lists its own devices, so one listing serves all its machines.
    """

    name = "firewall-device"
    awaits_successor = True

    def listing_key(self, place: Place) -> object:
        return place.scope

    def list(self, client: Linode, place: Place) -> Sequence[Found]:
        firewall, wants_instances = place.scope["firewall"], place.scope["entity"] == "linode"
        rows = _devices(client, firewall) if firewall.isdecimal() else []  # a plan may not know it
        types = ("linode",) if wants_instances else ("linode_interface", "interface")
        return [_found(row) for row in rows if row["entity"]["type"] in types]

    def create(self, client: Linode, request: Request) -> Found | None:
        """Take the place of any other firewall: in one step, where Linode has a call for that."""
        path, firewall = path_of(request.place), request.place.scope["firewall"]
        if request.place.scope["entity"] == "linode":
            client.put(f"{path}/firewalls", {"firewall_ids": [int(firewall)]})
            return None
        client.get(f"/networking/firewalls/{firewall}")  # a wrong id must not cost the present one
        for other in client.all(f"{path}/interfaces/{request.name}/firewalls"):
            for found in self.list(client, _at(request.place, other["id"])):
                if found.name == request.name:
                    self.delete(client, found, _at(request.place, other["id"]))
        body = {"id": int(request.name), "type": "linode_interface"}
        return _found(client.create(_path(firewall), body))

    def update(self, client: Linode, found: Found, request: Request) -> Found | None:
        raise CloudError("a firewall's device has nothing to change")

    def delete(self, client: Linode, found: Found, place: Place) -> None:
        client.delete(f"{_path(place.scope['firewall'])}/{found.id}")


def _at(place: Place, firewall: int) -> Place:
    return place._replace(scope=place.scope | {"firewall": str(firewall)})


def _path(firewall: str) -> str:
    return f"/networking/firewalls/{firewall}/devices"


def _devices(client: Linode, firewall: str) -> list[Body]:
    with suppress(NotFoundError):
        return client.all(_path(firewall))
    return []


def _found(row: Body) -> Found:
    return Found(str(row["id"]), str(row["entity"]["id"]), {})
