"""LinodeVPC: the VPC, and each of its subnets as an object of its own."""

from collections.abc import Sequence

from reconciler.core.resource import Body, Resource
from reconciler.drivers.cloud.linode.accounts import account_of, adopted
from reconciler.drivers.cloud.linode.readiness import readiness
from reconciler.drivers.cloud.linode.vpc import ipv6
from reconciler.drivers.cloud.linode.vpc.objects import LONGEST_DESCRIPTION, Subnet, Vpc
from reconciler.drivers.cloud.objects import Desired, Ref
from reconciler.drivers.cloud.provider import RefusedError, World
from reconciler.kinds.linode import vpc as model


def _expand(resource: Resource, world: World) -> Sequence[Desired]:
    spec = model.LinodeVPCSpec.model_validate(resource.body["spec"])
    key = resource.key
    vpc = Desired(
        Ref(key, Vpc.name),
        account_of(resource, world),
        key.name,
        {"label": key.name, "region": spec.region}
        | _description(spec)
        | ipv6.expected(spec, spec.vpc_id),
        initial=ipv6.requested(spec),
        adopt=adopted(spec.vpc_id),
        keep=spec.retain,
    )
    return [vpc, *(_subnet(subnet, vpc) for subnet in spec.subnets or ())]


def _description(spec: model.LinodeVPCSpec) -> Body:
    """An adopted VPC keeps its own description, unless the spec has one."""
    if spec.description is None and spec.vpc_id:
        return {}
    description = (spec.description or "").strip()
    if len(description) > LONGEST_DESCRIPTION:
        raise RefusedError(
            f"the description has {len(description)} characters. Shorten it to "
            f"{LONGEST_DESCRIPTION}, which leaves room for the mark that says whose VPC it is"
        )
    return {"description": description}


def _subnet(subnet: model.Subnet, vpc: Desired) -> Desired:
    if not subnet.label or not subnet.ipv4:
        raise RefusedError("each subnet needs a label and an ipv4 range")
    if subnet.retain and not vpc.keep:
        raise RefusedError(
            f"the subnet {subnet.label} is to be retained, but would go with its VPC. "
            "Set retain on the VPC too, or on neither"
        )
    return Desired(
        Ref(vpc.ref.owner, Subnet.name, subnet.label),
        vpc.account,
        subnet.label,
        {"label": subnet.label, "ipv4": subnet.ipv4} | ipv6.expected(subnet, subnet.subnet_id),
        initial=ipv6.requested(subnet),
        parent=vpc.ref,
        adopt=adopted(subnet.subnet_id),
        keep=subnet.retain,
    )


TYPES = (Vpc(), Subnet())
EXPANDERS = {"LinodeVPC": _expand}
STATUSES = {"LinodeVPC": readiness}
