"""LinodePlacementGroup. A group has nowhere to hold a mark, so its intent is found by label."""

from collections.abc import Sequence
from contextlib import suppress

from reconciler.core.resource import Body, Resource
from reconciler.drivers.cloud.calls import BusyError
from reconciler.drivers.cloud.linode.accounts import account_of, adopted
from reconciler.drivers.cloud.linode.client import Linode, NotFoundError
from reconciler.drivers.cloud.linode.readiness import readiness
from reconciler.drivers.cloud.objects import Desired, Found, Ref
from reconciler.drivers.cloud.provider import ObjectType, Place, Request, World
from reconciler.kinds.linode.placement import LinodePlacementGroupSpec

_PATH = "/placement/groups"
_FIXED = ("region", "placement_group_type", "placement_group_policy")


def _expand(resource: Resource, world: World) -> Sequence[Desired]:
    spec = LinodePlacementGroupSpec.model_validate(resource.body["spec"])
    key, account = resource.key, account_of(resource, world)
    fields = {"label": key.name, **{name: getattr(spec, name) for name in _FIXED}}
    ref = Ref(key, PlacementGroup.name)
    return [Desired(ref, account, key.name, fields, adopt=adopted(spec.pg_id))]


class PlacementGroup(ObjectType[Linode]):
    name = "placement-group"
    immutable = frozenset(_FIXED)

    def list(self, client: Linode, place: Place) -> Sequence[Found]:
        return [_found(group) for group in client.all(_PATH)]

    def create(self, client: Linode, request: Request) -> Found:
        return _found(client.create(_PATH, request.fields))

    def update(self, client: Linode, found: Found, request: Request) -> Found:
        return _found(client.put(f"{_PATH}/{found.id}", {"label": request.name}))

    def delete(self, client: Linode, found: Found, place: Place) -> None:
        """Members are waited for, and never evicted: they may be someone else's."""
        with suppress(NotFoundError):
            if members := client.get(f"{_PATH}/{found.id}")["members"]:
                ids = ", ".join(str(member["linode_id"]) for member in members)
                raise BusyError(f"waiting for these Linodes to leave it: {ids}")
            client.delete(f"{_PATH}/{found.id}")


def _found(group: Body) -> Found:
    fields = {name: group[name] for name in ("label", *_FIXED)}
    return Found(str(group["id"]), group["label"], fields)


TYPES = (PlacementGroup(),)
EXPANDERS = {"LinodePlacementGroup": _expand}
STATUSES = {"LinodePlacementGroup": readiness}
