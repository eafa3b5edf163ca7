"""One of each IONOS kind, beside strangers that have the names that other resources want."""

from collections import Counter
from copy import deepcopy
from types import MappingProxyType

from reconciler.drivers.cloud import ionos

LOCATION = {"location": "us/las"}
HARDWARE = {"coresCount": 2, "ramSize": 2048, "storageSize": 10, "storageType": "SSD"}
HARDWARE |= {"availabilityZone": "AUTO"}


def resource(kind, name, wanted, **spec):
    group = "k8s" if kind in ("Cluster", "NodePool") else "compute"
    return {
        "apiVersion": f"{group}.ionoscloud.crossplane.io/v1alpha1",
        "kind": kind,
        "metadata": {"name": name},
        "spec": deepcopy({"forProvider": {"name": name, **wanted}, **spec}),
    }


def config(target, name="main"):
    return {f"{target}Config": {f"{target}IdRef": {"name": name}}}


def pool(name="main", **wanted):
    needed = HARDWARE | config("cluster") | config("datacenter") | {"nodeCount": 2}
    return resource("NodePool", name, needed | wanted)


def lan(name="main"):
    return resource("Lan", name, config("datacenter") | {"public": False})


def foundation(version="1.31.1", **cluster_spec):
    """What a pool needs."""
    cluster = resource("Cluster", "main", {"k8sVersion": version}, **cluster_spec)
    return [resource("Datacenter", "main", LOCATION), cluster]


def _one_of_each():
    routes = [{"network": "10.1.0.0/16", "gatewayIp": "10.0.0.1"}]
    return [
        *foundation(writeConnectionSecretToRef={"namespace": "default", "name": "kubeconfig"}),
        resource("IPBlock", "main", LOCATION | {"size": 4}),
        lan(),
        pool(
            k8sVersion="1.31.1",
            lans=[config("lan") | {"dhcp": True, "routes": routes}],
            publicIpsConfigs={"ipsBlockConfigs": [{"ipBlockIdRef": {"name": "main"}}]},
        ),
    ]


class IonosScenario:
    types = ionos.TYPES
    delicate_writes = ("POST .*/lans$", "POST .*/nodepools$")
    objects = MappingProxyType(
        dict.fromkeys(["datacenters", "lans", "ipblocks", "k8s", "nodepools"], 1)
    )

    def __init__(self, cloud, secrets_dir, monkeypatch):
        self.cloud, self._secrets_dir = cloud, secrets_dir
        self._strangers = [
            cloud.add("/datacenters", name="taken", **LOCATION),
            cloud.add("/ipblocks", name="taken", size=1, **LOCATION),
            cloud.add("/k8s", name="taken"),
        ]
        rivals = [
            resource("Datacenter", "taken", LOCATION),
            resource("IPBlock", "taken", LOCATION | {"size": 1}),
            resource("Cluster", "taken", {}),
        ]
        self.blocked = [f"{rival['kind']}/taken" for rival in rivals]
        self.resources = _one_of_each() + rivals

    def census(self):
        """A Secret counts only once it outlives its cluster: deleting one needs no listing."""
        counts = Counter(row.kind for row in self.cloud.objects.values())
        if not self.cloud.rows("k8s", name="main"):
            counts["secrets"] = len(list(self._secrets_dir.glob("default/[!.]*")))
        return +counts

    def strangers(self):
        rows = (row for row in self._strangers if row.path in self.cloud.objects)
        return [deepcopy(row.properties) for row in rows]

    def change(self):
        self.cloud.one("lans").properties["public"] = True
        resources = deepcopy(self.resources)
        wanted = {
            each["kind"]: each["spec"]["forProvider"]
            for each in resources
            if each["metadata"]["name"] == "main"
        }
        wanted["Datacenter"]["description"] = "For the cluster"
        wanted["IPBlock"]["name"] = "renamed"
        wanted["Cluster"]["k8sVersion"] = "1.32.0"
        wanted["NodePool"] |= {"k8sVersion": "1.32.0", "nodeCount": 3}
        return resources

    @staticmethod
    def purpose(request):
        return repr(request), request.body
