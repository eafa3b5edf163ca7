"""The instance itself."""

import re
import secrets
from collections.abc import Sequence
from ipaddress import ip_address, ip_network

from reconciler.core.resource import Body
from reconciler.drivers.cloud.calls import CloudError, UncertainError
from reconciler.drivers.cloud.linode.client import Linode
from reconciler.drivers.cloud.linode.machine import user_data
from reconciler.drivers.cloud.linode.machine.interfaces import with_ids
from reconciler.drivers.cloud.linode.machine.part import INSTANCES
from reconciler.drivers.cloud.linode.membership import CLUSTER_LABEL
from reconciler.drivers.cloud.objects import Found
from reconciler.drivers.cloud.provider import ObjectType, Place, Request

_OWN_TAG = re.compile(r"rc-\w+-[0-9a-f]{12}(-until-[0-9]+)?")
_PRIVATE = ip_network("192.168.128.0/17")
_UNUSABLE = ("provisioning", "restoring", "rebuilding", "cloning", "deleting")


class Instance(ObjectType[Linode]):
    """Its scope is its cluster's object store, if there is one."""

    name = "instance"
    is_marked = True
    holds_data = True
    immutable = frozenset(["region", "type", "disk_encryption", "interface_generation"])
    shared = frozenset(["tags"])

    def listing_key(self, place: Place) -> object:
        return None

    def list(self, client: Linode, place: Place) -> Sequence[Found]:
        return [_found(row) for row in client.all(INSTANCES)]

    def create(self, client: Linode, request: Request) -> Found:
        if cluster := request.initial["missing_cluster"]:  # its networks could not be added later
            raise CloudError(
                f"the label {CLUSTER_LABEL} names the LinodeCluster {cluster}, which is not in "
                "this namespace. Add it, or remove the label"
            )
        body = _creation(client, request)
        parcel_tags: tuple[str, ...] = ()
        if source := request.initial["user_data"]:
            payload, parcel_tags = user_data.deliver(client, source, request)
            body |= {"metadata": {"user_data": payload}, "tags": [*body["tags"], *parcel_tags]}
        try:
            return _found(client.create(INSTANCES, body))
        except UncertainError:
            raise
        except CloudError:
            user_data.discard(client, request.place.scope, parcel_tags)
            raise

    def update(self, client: Linode, found: Found, request: Request) -> Found | None:
        path, wanted = f"{INSTANCES}/{found.id}", request.fields
        differs = {name for name in wanted if wanted[name] != found.fields[name]}
        if "placement_group" in differs:
            _move(client, found, wanted["placement_group"])
        elif "backups_enabled" in differs:
            client.post(f"{path}/backups/enable", {})
        else:
            spent = user_data.spent(found.marks)
            user_data.discard(client, request.place.scope, spent)
            own = {request.mark, *filter(_OWN_TAG.fullmatch, found.marks)} - spent
            changes = {name: wanted[name] for name in differs & {"label", "group"}}
            return _found(client.put(path, changes | {"tags": [*wanted["tags"], *sorted(own)]}))
        return None

    def delete(self, client: Linode, found: Found, place: Place) -> None:
        if user_data.can_open(client, place.scope):  # its key may have gone first, and for good
            user_data.discard(client, place.scope, found.marks)
        client.delete(f"{INSTANCES}/{found.id}")

    def sweep(self, client: Linode, mark: str, place: Place) -> None:
        if user_data.can_open(client, place.scope):
            user_data.remove(client, place.scope, mark)


def _creation(client: Linode, request: Request) -> Body:
    body = {**request.initial["options"], **request.fields, "booted": False}
    body.pop(user_data.SPENT, None)
    body["tags"] = [*body["tags"], request.mark]
    if "image" in body:
        # Linode wants one even beside keys. Nobody ever learns it.
        body.setdefault("root_pass", f"{secrets.token_urlsafe(48)}aA1-")
    if "placement_group" in body:
        body["placement_group"] = {"id": int(body["placement_group"])}
    if "firewall_id" in body:
        body["firewall_id"] = int(body["firewall_id"])
    if interfaces := request.initial["interfaces"]:
        body["interfaces"] = [with_ids(client, each) for each in interfaces]
    return body


def _move(client: Linode, found: Found, group: str) -> None:
    """An instance is in one group at most, so it leaves the wrong one first."""
    wrong = found.fields["placement_group"]
    action = f"{wrong}/unassign" if wrong else f"{group}/assign"
    client.post(f"/placement/groups/{action}", {"linodes": [int(found.id)]})


def _found(row: Body) -> Found:
    group = row.get("placement_group")
    private = [address for address in row["ipv4"] if ip_address(address) in _PRIVATE]
    public = [address for address in row["ipv4"] if address not in private]
    fields = {
        **{name: row.get(name) for name in ("label", "region", "type", "group", "disk_encryption")},
        "interface_generation": row.get("interface_generation", "legacy_config"),
        "backups_enabled": row["backups"]["enabled"],
        "placement_group": str(group["id"]) if group else None,
        "tags": sorted(tag for tag in row["tags"] if not _OWN_TAG.fullmatch(tag)),
        user_data.SPENT: bool(user_data.spent(row["tags"])),
    }
    outputs = {
        "public_ipv4": next(iter(public), None),
        "private_ipv4": next(iter(private), None),
        "ipv6": (row.get("ipv6") or "").partition("/")[0] or None,
    }
    state = row["status"]
    return Found(
        str(row["id"]),
        row["label"],
        fields,
        outputs,
        marks=frozenset(row["tags"]),
        busy=state if state in _UNUSABLE else "",
        live={"state": state, "storage": row["specs"]["disk"]},
    )
