"""The configuration profile that an instance boots with: its kernel, devices and network helper."""

from collections.abc import Mapping, Sequence
from typing import Any

from reconciler.core.resource import Body
from reconciler.drivers.cloud.calls import CloudError
from reconciler.drivers.cloud.linode.client import Linode
from reconciler.drivers.cloud.linode.machine.interfaces import legacy_outputs, linode_outputs
from reconciler.drivers.cloud.linode.machine.part import Part, instance_of, path_of
from reconciler.drivers.cloud.objects import Found
from reconciler.drivers.cloud.provider import Place, Request

PROFILE = "default"


class Profile(Part):
    """Its outputs tell what Linode made of the interfaces, of either generation."""

    name = "profile"
    is_watched = False

    def list(self, client: Linode, place: Place) -> Sequence[Found]:
        if (row := first_profile(client, place)) is None:
            return []
        if instance_of(place).fields["interface_generation"] == "linode":
            path = f"{path_of(place)}/interfaces"
            outputs = linode_outputs(client.get(path)["interfaces"])
            has_helper = client.get(f"{path}/settings")["network_helper"]
        else:
            outputs = legacy_outputs(row["interfaces"] or [])
            has_helper = row["helpers"]["network"]
        fields = {
            "kernel": row["kernel"],
            "network_helper": has_helper,
            "devices": {
                slot: str(each["disk_id"])
                for slot, each in _devices(row).items()
                if "disk_id" in each
            },
        }
        return [Found(str(row["id"]), PROFILE, fields, outputs, live=row)]

    def create(self, client: Linode, request: Request) -> Found | None:
        raise CloudError(
            "the instance has no configuration profile to boot with. Add one in Linode"
        )

    def update(self, client: Linode, found: Found, request: Request) -> Found | None:
        path, wanted = path_of(request.place), request.fields
        disks = {slot: {"disk_id": int(id_)} for slot, id_ in wanted["devices"].items()}
        # The devices are replaced as a whole, and volumes that others attached are among them.
        others = _devices(found.live)
        for slot in disks.keys() & others.keys():
            if "volume_id" in others[slot]:
                raise CloudError(f"a volume is attached at /dev/{slot}. Choose another device")
        body = {"kernel": wanted.get("kernel", found.fields["kernel"]), "devices": others | disks}
        if (has_helper := wanted.get("network_helper")) is not None:
            if instance_of(request.place).fields["interface_generation"] == "linode":
                client.put(f"{path}/interfaces/settings", {"network_helper": has_helper})
            else:
                body["helpers"] = found.live["helpers"] | {"network": has_helper}
        client.put(f"{path}/configs/{found.id}", body)
        return None

    def matches(self, field: str, wanted: Any, found: Any) -> bool:
        return bool(wanted.items() <= found.items() if field == "devices" else wanted == found)


def first_profile(client: Linode, place: Place) -> Body | None:
    """Return the one that came with the instance."""
    return min(client.all(f"{path_of(place)}/configs"), key=lambda row: row["id"], default=None)


def _devices(row: Mapping[str, Any]) -> dict[str, Body]:
    """Linode shows empty slots, and the id that a device lacks, as null."""
    return {
        slot: {name: id_ for name, id_ in device.items() if id_}
        for slot, device in row["devices"].items()
        if device
    }
