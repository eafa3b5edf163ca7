"""NodePool. Its mark is one of its annotations."""

from typing import Any
from urllib.parse import quote

from reconciler.core.resource import OWN_GROUP, Body
from reconciler.drivers.cloud.calls import BusyError, CloudError
from reconciler.drivers.cloud.ionos.client import Ionos
from reconciler.drivers.cloud.ionos.datacenter import cpu_families
from reconciler.drivers.cloud.ionos.entity import picked, state_of
from reconciler.drivers.cloud.ionos.kubernetes import (
    VERSION,
    WINDOW,
    KubernetesEntity,
    common_fields,
)
from reconciler.drivers.cloud.ionos.managed import Managed
from reconciler.drivers.cloud.ionos.pool_networks import (
    flat,
    found_lans,
    lans_match,
    sent_lans,
    wanted_addresses,
    wanted_lans,
)
from reconciler.drivers.cloud.objects import Desired, Found, Operation, given
from reconciler.drivers.cloud.provider import Place, RefusedError, Request
from reconciler.kinds.ionos.k8s import NodePoolSpec

_MARK = f"{OWN_GROUP}/mark"
_HARDWARE = ("coresCount", "ramSize", "storageSize", "storageType", "availabilityZone")
_FIXED = ("name", "datacenterId", "cpuFamily", *_HARDWARE)
_NO_AUTOSCALING = {"minNodeCount": 0, "maxNodeCount": 0}


class NodePool(KubernetesEntity):
    name = "node-pool"
    spec = NodePoolSpec
    collection = "/k8s/{}/nodepools"
    id_field = "nodePoolId"
    reported = (
        *(VERSION, "availableUpgradeVersions", "nodeCount"),
        *("cpuFamily", "serverType", "publicIps"),
    )
    is_marked = True
    stays_in_scope = True
    immutable = frozenset(_FIXED)

    def desired(self, managed: Managed, spec: NodePoolSpec) -> Desired:
        pool = spec.for_provider
        if _MARK in (pool.annotations or {}):
            raise RefusedError(f"the annotation {_MARK} is the reconciler's own. Remove it")
        scaling = pool.auto_scaling
        bounds = scaling.model_dump() if scaling and scaling.max_node_count else None
        optional = {
            "cpuFamily": pool.cpu_family or None,
            "serverType": pool.server_type or None,
            "nodeCount": None if bounds else pool.node_count,
        }
        datacenter = managed.datacenter(pool.datacenter_config)
        fields = {
            **common_fields(pool),
            "datacenterId": datacenter,
            **picked(pool.model_dump(), *_HARDWARE),
            **given(optional),
            "autoScaling": bounds,
            "labels": pool.labels or {},
            "annotations": pool.annotations or {},
            "lans": wanted_lans(managed, pool.lans or [], datacenter),
            "publicIps": wanted_addresses(managed, pool.public_ips_configs),
        }
        config = pool.cluster_config
        pointer = config.cluster_id_ref or config.cluster_id_selector
        cluster = managed.required_id_of("Cluster", config.cluster_id, pointer)
        return managed.desired(fields, cluster, initial={"nodeCount": pool.node_count})

    def fields(self, properties: Body) -> Body:
        bounds, annotations = properties.get("autoScaling"), properties.get("annotations") or {}
        return picked(properties, *_FIXED, VERSION, WINDOW, "serverType", "nodeCount") | {
            "autoScaling": bounds if bounds and bounds.get("maxNodeCount") else None,
            "labels": properties.get("labels") or {},
            "annotations": {name: value for name, value in annotations.items() if name != _MARK},
            "lans": found_lans(properties.get("lans") or []),
            "publicIps": properties.get("publicIps") or [],
        }

    def found(self, item: Body) -> Found:
        mark = (item["properties"].get("annotations") or {}).get(_MARK)
        return super().found(item)._replace(marks=frozenset([mark] if mark else []))

    def matches(self, field: str, wanted: Any, found: Any) -> bool:
        if field == "lans":
            return lans_match(wanted, found)
        if field == "publicIps":
            return set(flat(wanted)) == set(flat(found))
        return super().matches(field, wanted, found)

    def create(self, client: Ionos, request: Request) -> Found | Operation:
        _await_cluster(client, request.place)
        properties = _sent(request.initial | request.fields, request.mark)
        if "cpuFamily" not in properties:
            datacenter = client.get(f"/datacenters/{quote(properties['datacenterId'], safe='')}")
            properties["cpuFamily"] = next(iter(cpu_families(datacenter)), None)
        return self.post(client, request, properties)

    def update(self, client: Ionos, found: Found, request: Request) -> None:
        _await_cluster(client, request.place)
        path = self.path(request.place, found)
        properties = _sent(self.replacement(found, request), request.mark)
        if bounds := request.fields["autoScaling"]:
            # A PUT must have a count. The autoscaler's is read anew, so that no node is lost.
            count = max(client.get(path)["properties"]["nodeCount"], bounds["minNodeCount"])
            properties["nodeCount"] = min(count, bounds["maxNodeCount"])
        elif found.fields["autoScaling"]:
            properties["autoScaling"] = _NO_AUTOSCALING
        client.put(path, properties)

    def await_clearance(self, client: Ionos, found: Found, place: Place) -> None:
        _await_cluster(client, place)


def _sent(fields: Body, mark: str) -> Body:
    return fields | {
        "annotations": fields["annotations"] | {_MARK: mark},
        "lans": sent_lans(fields["lans"]),
        "publicIps": flat(fields["publicIps"]),
    }


def _await_cluster(client: Ionos, place: Place) -> None:
    """IONOS changes no pool of a cluster that is not active."""
    state = state_of(client.get(f"/k8s/{quote(place.scope, safe='')}"))
    if state.startswith("FAILED"):
        raise CloudError(f"its cluster is {state} at IONOS")
    if state not in ("ACTIVE", "AVAILABLE"):
        raise BusyError(f"its cluster is {state}")
