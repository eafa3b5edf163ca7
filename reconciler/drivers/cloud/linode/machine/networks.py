"""Which subnet and VLAN a machine joins."""

from reconciler.allocation.machines import vlan_address
from reconciler.core.resource import Body, Resource
from reconciler.drivers.cloud.linode.accounts import referred
from reconciler.drivers.cloud.linode.cluster.vlan import label_of
from reconciler.drivers.cloud.linode.machine.interfaces import Networks
from reconciler.drivers.cloud.objects import Output, Ref
from reconciler.drivers.cloud.provider import RefusedError, World


def networks_of(machine: Resource, cluster: Resource | None, world: World) -> Networks:
    network = cluster.body["spec"].get("network", {}) if cluster else {}
    owners = [machine, cluster] if cluster else [machine]
    subnet = _subnet(owners, network.get("subnetName"), world)
    if cluster is None or not network.get("useVlan"):
        return Networks(subnet, None)
    if (address := vlan_address(world.ledger, machine.key)) is None:
        raise RefusedError(f"no address on the VLAN of {cluster.key} is leased to the machine yet")
    return Networks(subnet, (cluster.key.name, label_of(cluster), address))


def _subnet(owners: list[Resource], label: str | None, world: World) -> Output | Body | None:
    """Any id comes before any reference, and among equals the machine's before its cluster's."""
    for owner in owners:
        if vpc_id := owner.body["spec"].get("vpcID"):
            return {"vpc": str(vpc_id), "label": label}
    for owner in owners:
        if reference := owner.body["spec"].get("vpcRef"):
            key = referred(owner, reference, "LinodeVPC")
            if key not in world.resources:
                raise RefusedError(f"vpcRef of {owner.key} names {key}, which does not exist")
            subnets = world.resources[key].body["spec"].get("subnets", [])
            labels = [subnet["label"] for subnet in subnets if "label" in subnet]
            if labels and label in (None, *labels):
                return Output(Ref(key, "subnet", label or labels[0]))
            return {"vpc": Output(Ref(key, "vpc")), "label": label}
    return None
