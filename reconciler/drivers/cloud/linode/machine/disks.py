"""An instance's disks. They matter before it boots, so they are not listed on every pass."""

from collections.abc import Sequence
from typing import Any

from reconciler.core.resource import Body
from reconciler.drivers.cloud.calls import CloudError
from reconciler.drivers.cloud.linode.client import Linode
from reconciler.drivers.cloud.linode.machine.part import OFF, Part, instance_of, path_of
from reconciler.drivers.cloud.linode.machine.profile import first_profile
from reconciler.drivers.cloud.objects import Found
from reconciler.drivers.cloud.provider import ObjectType, Place, Request

ROOT = "sda"


class RootDisk(Part):
    """Linode makes it fill the plan. It shrinks to its `size`, or to leave `spare_mb` to others."""

    name = "root-disk"
    is_watched = False
    immutable = frozenset(["disk_id"])

    def list(self, client: Linode, place: Place) -> Sequence[Found]:
        profile = first_profile(client, place)
        device = (profile and profile["devices"].get(ROOT)) or {}
        rows = client.all(f"{path_of(place)}/disks")
        swap = sum(row["size"] for row in rows if row["label"].endswith("Swap Image"))
        storage = instance_of(place).live["storage"] - swap
        return [
            _found(row, spare_mb=storage - row["size"])._replace(name=ROOT)
            for row in rows
            if row["id"] == device.get("disk_id")
        ]

    def create(self, client: Linode, request: Request) -> Found | None:
        raise CloudError(f"the instance has no disk at /dev/{ROOT} in a configuration profile")

    def update(self, client: Linode, found: Found, request: Request) -> Found | None:
        lacking = max(0, request.fields.get("spare_mb", 0) - found.fields["spare_mb"])
        size = request.fields.get("size_mb", found.fields["size_mb"] - lacking)
        if size <= 0:
            raise CloudError(
                f"the data disks need {1 - size:,} MB more than the plan has beside a root disk. "
                "Make them smaller, or choose a larger type"
            )
        _adjust(client, found, request, size)
        return None

    def matches(self, field: str, wanted: Any, found: Any) -> bool:
        return bool(found >= wanted if field == "spare_mb" else found == wanted)


class DataDisk(ObjectType[Linode]):
    name = "disk"
    holds_data = True
    goes_with_parent = True
    is_watched = False
    immutable = frozenset(["filesystem"])

    def list(self, client: Linode, place: Place) -> Sequence[Found]:
        return [_found(row) for row in client.all(f"{path_of(place)}/disks")]

    def create(self, client: Linode, request: Request) -> Found:
        fields = request.fields
        body = {name: fields[name] for name in ("label", "filesystem")} | {
            "size": fields["size_mb"]
        }
        return _found(client.create(f"{path_of(request.place)}/disks", body))

    def update(self, client: Linode, found: Found, request: Request) -> Found | None:
        before, after = found.fields["size_mb"], request.fields["size_mb"]
        if after < before:
            raise CloudError(
                f"the disk {found.name} has {before:,} MB, and shrinking it to {after:,} could "
                "lose data. Restore its size, or add another disk"
            )
        _adjust(client, found, request, after)
        return None

    def delete(self, client: Linode, found: Found, place: Place) -> None:
        _require_off(client, place, f"delete the disk {found.name}")
        client.delete(f"{path_of(place)}/disks/{found.id}")


def _adjust(client: Linode, found: Found, request: Request, size: int) -> None:
    path = f"{path_of(request.place)}/disks/{found.id}"
    if size == found.fields["size_mb"]:
        client.put(path, {"label": request.fields["label"]})
    else:
        _require_off(client, request.place, f"resize the disk {found.name} to {size:,} MB")
        client.post(f"{path}/resize", {"size": size})


def _require_off(client: Linode, place: Place, purpose: str) -> None:
    """Downtime is for a person to choose."""
    if (state := client.get(path_of(place))["status"]) not in OFF:
        raise CloudError(
            f"the instance is {state}, and must be off to {purpose}. "
            "Shut it down: the next pass makes the change and boots it"
        )


def _found(row: Body, **more: int) -> Found:
    fields = {
        **more,
        "disk_id": row["id"],
        "label": row["label"],
        "size_mb": row["size"],
        "filesystem": row["filesystem"],
    }
    busy = "" if row["status"] == "ready" else row["status"]
    return Found(str(row["id"]), row["label"], fields, busy=busy)
