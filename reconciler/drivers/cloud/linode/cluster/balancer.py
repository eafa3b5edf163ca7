"""A cluster's NodeBalancer, with its firewall and its place in a VPC."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from ipaddress import IPv4Network

from reconciler.core.resource import Body, Resource
from reconciler.drivers.cloud.linode.accounts import account_of, adopted, referred
from reconciler.drivers.cloud.linode.client import Linode, NotFoundError
from reconciler.drivers.cloud.linode.cluster.labels import label_of
from reconciler.drivers.cloud.linode.cluster.network import network_of
from reconciler.drivers.cloud.linode.vpc.subnet_id import subnet_id
from reconciler.drivers.cloud.objects import Desired, Found, Output, Ref
from reconciler.drivers.cloud.provider import ObjectType, Place, RefusedError, Request, World

_PATH = "/nodebalancers"
_IN_VPC = "vpc"
"""The scope of the listing that also tells where in a VPC each one is."""


def ref_of(cluster: Resource) -> Ref:
    return Ref(cluster.key, NodeBalancer.name)


def expand(cluster: Resource, world: World) -> Desired:
    """One that is adopted keeps its label, and its firewall unless the spec names another."""
    network, label = network_of(cluster), label_of(cluster.key)
    adopt = adopted(network.get("nodeBalancerID"))
    fields: Body = {"region": cluster.body["spec"]["region"]}
    if not adopt:
        fields |= {"label": label, "firewalls": []}
    if firewall := _firewall(cluster):
        fields["firewalls"] = [firewall]
    placement, subnets = _placement(cluster, world)
    return Desired(
        ref_of(cluster),
        account_of(cluster, world),
        label,
        fields | placement,
        scope=_IN_VPC if placement else None,
        after=subnets,
        adopt=adopt,
    )


def _firewall(cluster: Resource) -> Output | str | None:
    if reference := cluster.body["spec"].get("nodeBalancerFirewallRef"):
        return Output(Ref(referred(cluster, reference, "LinodeFirewall"), "firewall"))
    given = network_of(cluster).get("nodeBalancerFirewallID")
    return str(given) if given else None


def _placement(cluster: Resource, world: World) -> tuple[Body, tuple[Ref, ...]]:
    """Return the fields that put it in a VPC, and the subnet to wait for if that is ours."""
    spec, network = cluster.body["spec"], network_of(cluster)
    if not network.get("enableVPCBackends"):
        return {}, ()
    fields: Body = {}
    if block := network.get("nodeBalancerBackendIPv4Range"):
        fields["backend_range"] = _checked_range(block)
    if name := network.get("subnetName"):
        fields["subnet"] = name
    if "vpcRef" not in spec:
        return fields | {"vpc": str(spec["vpcID"])}, ()
    key = referred(cluster, spec["vpcRef"], "LinodeVPC")
    vpc = world.resources[key].body.get("spec", {}) if key in world.resources else {}
    labels = [subnet.get("label") for subnet in vpc.get("subnets", [])]
    label = name or next(iter(labels), None)
    if label not in labels:
        raise RefusedError(f"{key} has no subnet {name or 'at all'}. Add it there")
    fields |= {"vpc": Output(Ref(key, "vpc")), "subnet": label}
    return fields, (Ref(key, "subnet", str(label)),)


def _checked_range(block: str) -> str:
    try:
        return str(IPv4Network(block))
    except ValueError:
        raise RefusedError(
            f"nodeBalancerBackendIPv4Range {block!r} is not an IPv4 block. "
            "Write one of the subnet, such as 10.0.9.0/30"
        ) from None


class NodeBalancer(ObjectType[Linode]):
    name = "nodebalancer"
    is_marked = True
    holds_data = True  # its address is in every kubeconfig, and cannot be had back
    immutable = frozenset({"region", "vpc", "subnet", "backend_range"})

    def list(self, client: Linode, place: Place) -> Sequence[Found]:
        balancers = client.all(_PATH)
        vpcs = client.all("/vpcs") if place.scope == _IN_VPC else []
        labels = {subnet["id"]: subnet["label"] for vpc in vpcs for subnet in vpc["subnets"]}
        found = []
        for balancer in balancers:
            with suppress(NotFoundError):  # deleted since it was listed
                found.append(_described(client, balancer, labels))
        return found

    def create(self, client: Linode, request: Request) -> None:
        fields = request.fields
        body = {"label": request.name, "region": fields["region"], "tags": [request.mark]}
        if fields["firewalls"]:
            body["firewall_id"] = int(fields["firewalls"][0])
        if "vpc" in fields:
            block = {"ipv4_range": fields["backend_range"]} if "backend_range" in fields else {}
            subnet = subnet_id(client, fields["vpc"], fields.get("subnet"))
            body["vpcs"] = [{"subnet_id": subnet, **block}]
        client.create(_PATH, body)

    def update(self, client: Linode, found: Found, request: Request) -> None:
        wanted = found.fields | request.fields
        if wanted["label"] != found.name:
            client.put(f"{_PATH}/{found.id}", {"label": wanted["label"]})
        else:
            ids = [int(firewall) for firewall in wanted["firewalls"]]
            client.put(f"{_PATH}/{found.id}/firewalls", {"firewall_ids": ids})

    def delete(self, client: Linode, found: Found, place: Place) -> None:
        client.delete(f"{_PATH}/{found.id}")


def _described(client: Linode, balancer: Body, subnet_labels: Mapping[int, str]) -> Found:
    path = f"{_PATH}/{balancer['id']}"
    firewalls = sorted(str(firewall["id"]) for firewall in client.get(f"{path}/firewalls")["data"])
    fields = {"label": balancer["label"], "region": balancer["region"], "firewalls": firewalls}
    outputs = {"host": balancer["ipv4"]}
    for link in client.all(f"{path}/vpcs") if subnet_labels else []:
        fields["vpc"], fields["backend_range"] = str(link["vpc_id"]), link["ipv4_range"]
        fields["subnet"] = subnet_labels.get(link["subnet_id"])
        outputs["subnet_id"] = link["subnet_id"]
    marks = frozenset(balancer["tags"])
    return Found(str(balancer["id"]), balancer["label"], fields, outputs, marks)
