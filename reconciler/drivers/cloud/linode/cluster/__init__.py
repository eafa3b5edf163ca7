"""LinodeCluster: the way to the API servers, through a NodeBalancer or DNS."""

from collections.abc import Mapping, Sequence

from reconciler.core.resource import Body, Resource
from reconciler.drivers.cloud.linode.cluster import balancer, dns, ports, vlan
from reconciler.drivers.cloud.linode.cluster.network import api_port, network_of, refuse_idle_fields
from reconciler.drivers.cloud.objects import Desired, Record, Ref
from reconciler.drivers.cloud.provider import World


def expand(cluster: Resource, world: World) -> Sequence[Desired]:
    refuse_idle_fields(cluster)
    return [*vlan.expand(cluster, world), *_way_in(cluster, world)]


def _way_in(cluster: Resource, world: World) -> Sequence[Desired]:
    match network_of(cluster)["loadBalancerType"]:
        case "NodeBalancer":
            nodebalancer = balancer.expand(cluster, world)
            return [nodebalancer, *ports.expand(cluster, world, nodebalancer)]
        case "dns":
            return dns.expand(cluster, world)
    return []


def status(cluster: Resource, world: World, records: Mapping[Ref, Record], ready: bool) -> Body:
    endpoint = {"host": _host(cluster, records), "port": api_port(cluster)}
    endpoint |= cluster.body["spec"].get("controlPlaneEndpoint", {})
    return {"ready": ready} | ({"controlPlaneEndpoint": endpoint} if endpoint["host"] else {})


def _host(cluster: Resource, records: Mapping[Ref, Record]) -> str | None:
    kind = network_of(cluster)["loadBalancerType"]
    ref = dns.claim_of(cluster) if kind == "dns" else balancer.ref_of(cluster)
    return records[ref].outputs.get("host") if ref in records and kind != "external" else None


TYPES = (balancer.NodeBalancer(), ports.Config(), ports.Backend(), vlan.Vlan(), *dns.TYPES)
EXPANDERS = {"LinodeCluster": expand}
STATUSES = {"LinodeCluster": status}
