"""The IONOS provider, put together from one module for each kind."""

from collections.abc import Mapping, Sequence

from reconciler.core.condition import Condition
from reconciler.core.resource import Body, Resource
from reconciler.drivers.cloud.ionos import cluster, datacenter, ip_block, lan, node_pool
from reconciler.drivers.cloud.ionos.client import Ionos, connect
from reconciler.drivers.cloud.ionos.connection import ConnectionSecret, connection_secrets
from reconciler.drivers.cloud.ionos.managed import Managed, synced
from reconciler.drivers.cloud.ionos.references import ref_of
from reconciler.drivers.cloud.objects import Desired, Record, Ref
from reconciler.drivers.cloud.provider import ObjectType, World

__all__ = ["TYPES", "connect", "expand", "status"]

_BY_KIND = {
    "Datacenter": datacenter.Datacenter(),
    "Lan": lan.Lan(),
    "IPBlock": ip_block.IPBlock(),
    "Cluster": cluster.Cluster(),
    "NodePool": node_pool.NodePool(),
}
TYPES: Mapping[str, ObjectType[Ionos]] = {
    type_.name: type_ for type_ in (*_BY_KIND.values(), ConnectionSecret())
}


def expand(resource: Resource, world: World) -> Sequence[Desired]:
    type_ = _BY_KIND[resource.key.kind]
    spec = type_.spec.model_validate(resource.body["spec"])
    managed = Managed(resource, spec, world)
    return [type_.desired(managed, spec), *managed.observed.values(), *connection_secrets(managed)]


def status(
    resource: Resource, world: World, records: Mapping[Ref, Record], ready: Condition
) -> Body:
    own: Body = {"conditions": [synced(ready).to_body()]}
    record = records.get(ref_of(resource.key))
    if record and record.id:
        own["atProvider"] = {_BY_KIND[resource.key.kind].id_field: record.id, **record.outputs}
    return own
