"""Lan. It has nowhere to hold a mark, so its intent is found by name."""

from typing import Any

from reconciler.core.resource import Body
from reconciler.drivers.cloud.ionos.entity import Entity, picked
from reconciler.drivers.cloud.ionos.managed import Managed
from reconciler.drivers.cloud.ionos.references import is_optional
from reconciler.drivers.cloud.objects import Desired, Found, given
from reconciler.drivers.cloud.provider import RefusedError
from reconciler.kinds.ionos.compute import CrossConnectConfig, LanSpec

_IPV6 = "ipv6CidrBlock"


class Lan(Entity):
    name = "lan"
    spec = LanSpec
    collection = "/datacenters/{}/lans"
    id_field = "lanId"
    stays_in_scope = True

    def desired(self, managed: Managed, spec: LanSpec) -> Desired:
        lan = spec.for_provider
        fields = given({"name": lan.name, "public": lan.public, "pcc": _cross_connect(lan.pcc)})
        fields[_IPV6] = lan.ipv6_cidr or None
        return managed.desired(fields, managed.datacenter(lan.datacenter_config))

    def fields(self, properties: Body) -> Body:
        return picked(properties, "name", "pcc") | {
            "public": bool(properties.get("public")),
            _IPV6: properties.get(_IPV6) or None,
        }

    def found(self, item: Body) -> Found:
        found, properties = super().found(item), item["properties"]
        outputs = {
            "name": found.name,
            "ipv4Cidr": properties.get("ipv4CidrBlock"),
            "ipFailovers": [each["ip"] for each in properties.get("ipFailover") or ()] or None,
        }
        return found._replace(outputs={**found.outputs, **given(outputs)})

    def matches(self, field: str, wanted: Any, found: Any) -> bool:
        if field == _IPV6 and wanted == "AUTO":
            return found is not None
        return super().matches(field, wanted, found)


def _cross_connect(config: CrossConnectConfig | None) -> str | None:
    if config is None:
        return None
    pointer = config.id_ref or config.id_selector
    if not config.id and pointer and not is_optional(pointer):
        raise RefusedError(
            "cross connects are not managed here, so pcc cannot refer to one. "
            "Give its id in PrivateCrossConnectId"
        )
    return config.id or None
