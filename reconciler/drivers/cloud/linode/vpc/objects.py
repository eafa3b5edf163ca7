"""VPCs and subnets in Linode's API."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from reconciler.core.resource import Body
from reconciler.drivers.cloud.calls import BusyError, CloudError
from reconciler.drivers.cloud.linode.client import Linode, NotFoundError
from reconciler.drivers.cloud.linode.vpc import ipv6
from reconciler.drivers.cloud.objects import Found
from reconciler.drivers.cloud.provider import ObjectType, Place, Request

LONGEST_DESCRIPTION = 220
"""Linode takes 255 characters, and the mark needs the rest: a VPC has no tags."""

_MARK = re.compile(r" ?\[(rc-[a-z0-9-]+)\]$")
_OCCUPANTS = ("linodes", "nodebalancers", "databases")


class _Network(ObjectType[Linode]):
    def matches(self, field: str, wanted: Any, found: Any) -> bool:
        return ipv6.satisfies(found, wanted) if field == "ipv6" else bool(wanted == found)


class Vpc(_Network):
    name = "vpc"
    is_marked = True
    immutable = frozenset({"region", "ipv6"})

    def list(self, client: Linode, place: Place) -> Sequence[Found]:
        return [_vpc(client, vpc) for vpc in client.all("/vpcs")]

    def create(self, client: Linode, request: Request) -> Found:
        body = _mutable(request) | {"region": request.fields["region"]} | request.initial
        return _vpc(client, client.create("/vpcs", body))

    def update(self, client: Linode, found: Found, request: Request) -> Found:
        return _vpc(client, client.put(f"/vpcs/{found.id}", _mutable(request)))

    def delete(self, client: Linode, found: Found, place: Place) -> None:
        """Our subnets are gone by now, and Linode would delete any others along with it."""
        with suppress(NotFoundError):
            if subnets := client.get(f"/vpcs/{found.id}")["subnets"]:
                labels = ", ".join(subnet["label"] for subnet in subnets)
                raise CloudError(
                    f"the vpc {found.name} has subnets that are not this resource's: {labels}. "
                    "Delete them, or bring the resource back with retain: true and remove it again"
                )
            client.delete(f"/vpcs/{found.id}")


class Subnet(_Network):
    name = "subnet"
    makes_way = True  # a new subnet may overlap one that is going
    immutable = frozenset({"ipv4", "ipv6"})
    known_by = "ipv4"

    def list(self, client: Linode, place: Place) -> Sequence[Found]:
        return [_subnet(subnet) for subnet in client.all(_subnets(place))]

    def create(self, client: Linode, request: Request) -> Found:
        body = {"label": request.name, "ipv4": request.fields["ipv4"]} | request.initial
        return _subnet(client.create(_subnets(request.place), body))

    def update(self, client: Linode, found: Found, request: Request) -> Found:
        return _subnet(client.put(f"{_subnets(request.place)}/{found.id}", {"label": request.name}))

    def delete(self, client: Linode, found: Found, place: Place) -> None:
        path = f"{_subnets(place)}/{found.id}"
        with suppress(NotFoundError):
            subnet = client.get(path)
            inside = [
                f"{kind}/{each['id']}" for kind in _OCCUPANTS for each in subnet.get(kind, ())
            ]
            if inside:
                raise BusyError(f"still in use by {', '.join(inside)}")
            client.delete(path)


def _mutable(request: Request) -> Body:
    if "description" not in request.fields:
        return {"label": request.name}
    description = f"{request.fields['description']} [{request.mark}]".lstrip()
    return {"label": request.name, "description": description}


def _vpc(client: Linode, vpc: Body) -> Found:
    client.foresee(f"/vpcs/{vpc['id']}/subnets", vpc["subnets"])
    description = vpc.get("description") or ""
    fields = {
        "label": vpc["label"],
        "region": vpc["region"],
        "description": _MARK.sub("", description),
        "ipv6": ipv6.given(vpc),
    }
    return Found(str(vpc["id"]), vpc["label"], fields, marks=frozenset(_MARK.findall(description)))


def _subnets(place: Place) -> str:
    assert place.parent is not None
    return f"/vpcs/{place.parent.id}/subnets"


def _subnet(subnet: Body) -> Found:
    fields = {"label": subnet["label"], "ipv4": subnet["ipv4"], "ipv6": ipv6.given(subnet)}
    return Found(str(subnet["id"]), subnet["label"], fields)
