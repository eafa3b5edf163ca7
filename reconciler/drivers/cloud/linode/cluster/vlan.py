"""A cluster's VLAN. To Linode it is only a label that interfaces share, across the whole account.

Each cluster leases the same addresses, so its label must be its own, and must outlast a rename.
That makes it an object which exists in the state alone.
"""

from collections.abc import Sequence

from reconciler.core.resource import OWN_GROUP, Resource
from reconciler.drivers.cloud.linode.accounts import account_of
from reconciler.drivers.cloud.linode.client import Linode
from reconciler.drivers.cloud.objects import Desired, Found, Output, Ref
from reconciler.drivers.cloud.provider import ObjectType, Place, Request, World

_GIVEN_LABEL = f"{OWN_GROUP}/vlan-label"


class Vlan(ObjectType[Linode]):
    name = "vlan"
    is_marked = True
    is_watched = False

    def list(self, client: Linode, place: Place) -> Sequence[Found]:
        return []

    def create(self, client: Linode, request: Request) -> Found:
        label = f"{request.name.replace('.', '-').rstrip('-')}-{request.mark.rpartition('-')[2]}"
        return Found(label, label, request.fields)

    def update(self, client: Linode, found: Found, request: Request) -> Found:
        return found._replace(fields=request.fields)

    def delete(self, client: Linode, found: Found, place: Place) -> None:
        """Linode forgets a VLAN when its last interface goes."""


def expand(cluster: Resource, world: World) -> list[Desired]:
    if not cluster.body["spec"].get("network", {}).get("useVlan"):
        return []
    ref, account = Ref(cluster.key, Vlan.name), account_of(cluster, world)
    return [Desired(ref, account, cluster.key.name, {"addresses": "leased"})]


def label_of(cluster: Resource) -> str | Output:
    """A cluster that moves in names the VLAN that its machines are on already."""
    given: str | None = cluster.annotations.get(_GIVEN_LABEL)
    return given or Output(Ref(cluster.key, Vlan.name))
