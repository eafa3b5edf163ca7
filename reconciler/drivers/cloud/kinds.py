"""Which provider serves which kinds."""

_LINODE_KINDS = (
    *("LinodeCluster", "LinodeFirewall", "LinodeMachine", "LinodePlacementGroup", "LinodeVPC"),
    *("LinodeObjectStorageBucket", "LinodeObjectStorageKey"),
)
DRIVEN_KINDS = {("infrastructure.cluster.x-k8s.io", kind): "linode" for kind in _LINODE_KINDS}
