"""Datacenter. Its mark is at the end of its description."""

import re

from reconciler.core.resource import Body
from reconciler.drivers.cloud.calls import BusyError
from reconciler.drivers.cloud.ionos.client import Ionos
from reconciler.drivers.cloud.ionos.entity import Entity, picked
from reconciler.drivers.cloud.ionos.managed import Managed
from reconciler.drivers.cloud.objects import Desired, Found, Operation
from reconciler.drivers.cloud.provider import Place, Request
from reconciler.kinds.ionos.compute import DatacenterSpec

_MARK = re.compile(r" ?\[(rc-[-a-z0-9]+)\]\Z")


class Datacenter(Entity):
    name = "datacenter"
    spec = DatacenterSpec
    collection = "/datacenters"
    id_field = "datacenterId"
    is_marked = True
    holds_data = True
    immutable = frozenset(["location"])

    def desired(self, managed: Managed, spec: DatacenterSpec) -> Desired:
        return managed.desired(spec.for_provider.model_dump(exclude_none=True))

    def fields(self, properties: Body) -> Body:
        return picked(properties, "name", "location") | {
            "description": _MARK.sub("", properties.get("description") or ""),
            "secAuthProtection": bool(properties.get("secAuthProtection")),
        }

    def found(self, item: Body) -> Found:
        found = super().found(item)
        return found._replace(
            outputs={**found.outputs, "availableCpuFamilies": cpu_families(item)},
            marks=frozenset(_MARK.findall(item["properties"].get("description") or "")),
        )

    def create(self, client: Ionos, request: Request) -> Found | Operation:
        return self.post(client, request, request.fields | _marked(request))

    def changes(self, found: Found, request: Request) -> Body:
        changes = super().changes(found, request)
        return changes | _marked(request) if "description" in changes else changes

    def await_clearance(self, client: Ionos, found: Found, place: Place) -> None:
        """IONOS would take its LANs along, even one that is orphaned, paused or someone else's."""
        if ids := [str(each["id"]) for each in client.all(f"{self.path(place, found)}/lans")]:
            raise BusyError(f"waiting for these LANs to go: {', '.join(ids)}")


def cpu_families(datacenter: Body) -> list[str]:
    return [each["cpuFamily"] for each in datacenter["properties"].get("cpuArchitecture") or ()]


def _marked(request: Request) -> Body:
    description, mark = request.fields.get("description"), f"[{request.mark}]"
    return {"description": f"{description} {mark}" if description else mark}
