"""IPBlock. It has nowhere to hold a mark, so its intent is found by name."""

from reconciler.core.resource import Body
from reconciler.drivers.cloud.calls import BusyError
from reconciler.drivers.cloud.ionos.client import Ionos
from reconciler.drivers.cloud.ionos.entity import Entity, picked
from reconciler.drivers.cloud.ionos.managed import Managed
from reconciler.drivers.cloud.objects import Desired, Found
from reconciler.drivers.cloud.provider import Place
from reconciler.kinds.ionos.compute import IPBlockSpec


class IPBlock(Entity):
    name = "ip-block"
    spec = IPBlockSpec
    collection = "/ipblocks"
    id_field = "ipBlockId"
    reported = ("ips",)
    holds_data = True
    immutable = frozenset(["location", "size"])

    def desired(self, managed: Managed, spec: IPBlockSpec) -> Desired:
        return managed.desired(spec.for_provider.model_dump(exclude_none=True))

    def fields(self, properties: Body) -> Body:
        return picked(properties, "name", "location", "size")

    def found(self, item: Body) -> Found:
        consumers = item["properties"].get("ipConsumers") or ()
        return super().found(item)._replace(live={"used": {each["ip"] for each in consumers}})

    def await_clearance(self, client: Ionos, found: Found, place: Place) -> None:
        if used := found.live["used"]:
            raise BusyError(
                f"waiting for these addresses to be given up: {', '.join(sorted(used))}"
            )
