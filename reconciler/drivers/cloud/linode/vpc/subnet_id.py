"""Finds a subnet by its label, in a VPC that no manifest need describe."""

from reconciler.drivers.cloud.calls import CloudError
from reconciler.drivers.cloud.linode.client import Linode


def subnet_id(client: Linode, vpc: str, label: str | None) -> int:
    """Without a label, the first."""
    for subnet in client.all(f"/vpcs/{vpc}/subnets"):
        if label in (None, subnet["label"]):
            return int(subnet["id"])
    raise CloudError(f"the VPC {vpc} has no subnet {label or 'at all'}")
