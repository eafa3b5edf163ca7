"""Which machines make up which cluster, by Cluster API's labels."""

from collections import defaultdict

from reconciler.core.resource import Key, Resource
from reconciler.drivers.cloud.provider import World

CLUSTER_LABEL = "cluster.x-k8s.io/cluster-name"
CONTROL_PLANE_LABEL = "cluster.x-k8s.io/control-plane"


def cluster_of(machine: Resource, world: World) -> Resource | None:
    name = _labels(machine).get(CLUSTER_LABEL, "")
    return world.resources.get(machine.key._replace(kind="LinodeCluster", name=name))


def control_plane_of(cluster: Resource, world: World) -> list[Resource]:
    """Return them by name. The label counts whatever its value, which is usually empty."""
    return world.shared(_control_planes, lambda: _control_planes(world)).get(cluster.key, [])


def _control_planes(world: World) -> dict[Key, list[Resource]]:
    planes = defaultdict(list)
    for key in sorted(key for key in world.resources if key.kind == "LinodeMachine"):
        machine = world.resources[key]
        if CONTROL_PLANE_LABEL in _labels(machine) and (cluster := cluster_of(machine, world)):
            planes[cluster.key].append(machine)
    return planes


def _labels(machine: Resource) -> dict[str, str]:
    return machine.body["metadata"].get("labels") or {}
