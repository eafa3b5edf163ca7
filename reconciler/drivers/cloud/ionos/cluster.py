"""Cluster. It has nowhere to hold a mark, so its intent is found by name."""

from ipaddress import ip_network
from typing import Any

from reconciler.core.resource import Body
from reconciler.drivers.cloud.calls import BusyError
from reconciler.drivers.cloud.ionos.client import Ionos
from reconciler.drivers.cloud.ionos.entity import picked, state_of
from reconciler.drivers.cloud.ionos.kubernetes import (
    VERSION,
    WINDOW,
    KubernetesEntity,
    common_fields,
)
from reconciler.drivers.cloud.ionos.managed import Managed
from reconciler.drivers.cloud.objects import Desired, Found, Output, given
from reconciler.drivers.cloud.provider import Place, RefusedError, Request
from reconciler.kinds.ionos.k8s import ClusterSpec, NatGatewayIp

_PRIVATE = ("location", "nodeSubnet", "natGatewayIp")
_ALLOWED = "apiSubnetAllowList"


class Cluster(KubernetesEntity):
    name = "cluster"
    spec = ClusterSpec
    collection = "/k8s"
    id_field = "clusterId"
    reported = (VERSION, "availableUpgradeVersions", "viableNodePoolVersions")
    immutable = frozenset(["public", *_PRIVATE])

    def desired(self, managed: Managed, spec: ClusterSpec) -> Desired:
        cluster = spec.for_provider
        private = given(
            {
                "location": cluster.location or None,
                "nodeSubnet": cluster.node_subnet or None,
                "natGatewayIp": _gateway(managed, cluster.nat_gateway_ip_config),
            }
        )
        if cluster.public and (unused := sorted(private.keys() - {"location"})):
            raise RefusedError(
                f"only a private cluster has a {unused[0]}. Remove it, or set public to false"
            )
        fields = {
            "public": cluster.public,
            _ALLOWED: cluster.api_subnet_allow_list or [],
            "s3Buckets": [bucket.model_dump() for bucket in cluster.s3_buckets or ()],
        }
        return managed.desired(common_fields(cluster) | fields | private)

    def fields(self, properties: Body) -> Body:
        return picked(properties, "name", VERSION, WINDOW, *_PRIVATE) | {
            "public": properties.get("public", True),
            _ALLOWED: properties.get(_ALLOWED) or [],
            "s3Buckets": properties.get("s3Buckets") or [],
        }

    def matches(self, field: str, wanted: Any, found: Any) -> bool:
        if field == _ALLOWED:
            return _subnets(wanted) == _subnets(found)
        return super().matches(field, wanted, found)

    def update(self, client: Ionos, found: Found, request: Request) -> None:
        client.put(self.path(request.place, found), self.replacement(found, request))

    def await_clearance(self, client: Ionos, found: Found, place: Place) -> None:
        """Pools are waited for, and never deleted with it: they may be someone else's."""
        pools = client.all(f"{self.path(place, found)}/nodepools")
        if names := [
            each["properties"]["name"] for each in pools if state_of(each) != "TERMINATED"
        ]:
            raise BusyError(f"waiting for these node pools to go: {', '.join(names)}")


def _gateway(managed: Managed, config: NatGatewayIp | None) -> str | Output | None:
    if config is None:
        return None
    if config.ip or (block := config.ip_block_config) is None:
        return config.ip or None
    return next(iter(managed.addresses(block, [block.index])), None)


def _subnets(entries: list[str]) -> set[object]:
    """IONOS writes an address as a subnet."""
    return {ip_network(entry, strict=False) for entry in entries}
