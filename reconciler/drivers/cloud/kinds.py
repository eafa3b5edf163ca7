"""Which provider serves which kinds."""

from reconciler.core.resource import LINODE_GROUP

_LINODE_KINDS = (
    *("LinodeCluster", "LinodeFirewall", "LinodeMachine", "LinodePlacementGroup", "LinodeVPC"),
    *("LinodeObjectStorageBucket", "LinodeObjectStorageKey"),
)
DRIVEN_KINDS = {(LINODE_GROUP, kind): "linode" for kind in _LINODE_KINDS}
DRIVEN_KINDS["deckhouse.io", "NodeGroup"] = "yandex"
DRIVEN_KINDS |= {
    (f"{family}.ionoscloud.crossplane.io", kind): "ionos"
    for family, kinds in (
        ("compute", ("Datacenter", "IPBlock", "Lan")),
        ("k8s", ("Cluster", "NodePool")),
    )
    for kind in kinds
}
