"""Managed clusters and their node pools, which take one change at a time."""

import base64

from tests.simulators.ionos.compute import CPU_FAMILIES
from tests.simulators.ionos.rows import Kind, require

VERSIONS = ("1.30.2", "1.30.5", "1.30.10", "1.31.1", "1.31.4", "1.32.0")
DEFAULT_VERSION = "1.31.1"


def kubeconfig(cluster):
    name = cluster.properties["name"]
    server = {
        "server": f"https://{cluster.id}.k8s.example",
        "certificate-authority-data": base64.b64encode(b"the authority").decode(),
    }
    return {
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{"name": name, "cluster": server}],
        "users": [{"name": "admin", "user": {"token": f"admin-token-of-{cluster.id}"}}],
        "contexts": [{"name": name, "context": {"cluster": name, "user": "admin"}}],
        "current-context": name,
    }


def _age(properties):
    require(properties["k8sVersion"] in VERSIONS, "The Kubernetes version is not offered")
    return VERSIONS.index(properties["k8sVersion"])


def _reserved(cloud, location):
    blocks = cloud.rows("ipblocks", location=location)
    return {ip for block in blocks for ip in block.properties["ips"]}


class _Managed(Kind):
    verbs = ("PUT",)
    ready, creating, updating, deleting = "ACTIVE", "DEPLOYING", "UPDATING", "DESTROYING"
    has_requests = False

    def defaults(self, cloud, parent, given):
        return {
            "k8sVersion": parent.properties["k8sVersion"] if parent else DEFAULT_VERSION,
            "maintenanceWindow": {"dayOfTheWeek": "Sunday", "time": "03:00:00Z"},
        }

    def check(self, cloud, row, before):
        now = row.properties
        require(_age(now) >= _age(before or now), "The Kubernetes version cannot be lowered")
        require(not before or row.state == "ACTIVE", f"The {self.type} is {row.state}")
        window = now["maintenanceWindow"]
        require({"dayOfTheWeek", "time"} <= window.keys(), "The maintenance window is incomplete")
        now["maintenanceWindow"] = window | {"time": window["time"].removesuffix("Z") + "Z"}

    def check_deletion(self, cloud, row):
        require(row.state != "DEPLOYING", f"The {self.type} is DEPLOYING")

    def derived(self, cloud, row):
        return {"availableUpgradeVersions": VERSIONS[_age(row.properties) + 1 :]}


class Clusters(_Managed):
    type = "k8s"
    required = ("name",)
    mutable = ("name", "k8sVersion", "maintenanceWindow", "apiSubnetAllowList", "s3Buckets")

    def defaults(self, cloud, parent, given):
        return super().defaults(cloud, parent, given) | {"public": True}

    def check(self, cloud, row, before):
        super().check(cloud, row, before)
        cluster = row.properties
        require(len(cluster.get("s3Buckets", ())) <= 1, "At most one bucket is allowed")
        if not cluster["public"]:
            is_reserved = cluster.get("natGatewayIp") in _reserved(cloud, cluster.get("location"))
            require(is_reserved, "A private cluster needs a gateway address of its location")

    def check_deletion(self, cloud, row):
        super().check_deletion(cloud, row)
        require(not cloud.children(row), "The cluster still has node pools")

    def derived(self, cloud, row):
        viable = VERSIONS[: _age(row.properties) + 1]
        return super().derived(cloud, row) | {"viableNodePoolVersions": viable}


class NodePools(_Managed):
    type = "nodepool"
    parent = "k8s"
    required = (
        *("name", "datacenterId", "nodeCount", "coresCount", "ramSize"),
        *("availabilityZone", "storageType", "storageSize"),
    )
    mutable = (
        *("nodeCount", "k8sVersion", "maintenanceWindow", "autoScaling", "serverType"),
        *("lans", "labels", "annotations", "publicIps"),
    )

    def defaults(self, cloud, parent, given):
        return super().defaults(cloud, parent, given) | {
            "cpuFamily": CPU_FAMILIES[0],
            "serverType": "DedicatedCore",
            "autoScaling": {"minNodeCount": 0, "maxNodeCount": 0},
            "lans": [],
            "labels": {},
            "annotations": {},
            "publicIps": [],
        }

    def check(self, cloud, row, before):
        pool, cluster = row.properties, row.parent
        require(cluster.state == "ACTIVE", f"The cluster is {cluster.state}")
        super().check(cloud, row, before)
        require(_age(pool) <= _age(cluster.properties), "The pool cannot be newer than its cluster")
        require(pool["cpuFamily"] in CPU_FAMILIES, "The datacenter lacks the CPU family")
        require(pool["ramSize"] >= 2048 and pool["ramSize"] % 1024 == 0, "The RAM size is invalid")
        require(pool["storageSize"] >= 10, "The storage size is below 10")
        low, high = pool["autoScaling"]["minNodeCount"], pool["autoScaling"]["maxNodeCount"]
        require(not high or low <= pool["nodeCount"] <= high, "The node count is out of bounds")
        self._check_networks(cloud, pool, most_nodes=high or pool["nodeCount"])
        pool["lans"] = [{"dhcp": True, "routes": []} | lan for lan in pool["lans"]]

    def check_deletion(self, cloud, row):
        require(row.parent.state == "ACTIVE", f"The cluster is {row.parent.state}")
        super().check_deletion(cloud, row)

    @staticmethod
    def _check_networks(cloud, pool, most_nodes):
        datacenter = cloud.objects.get(f"/datacenters/{pool['datacenterId']}")
        require(datacenter, "The datacenter does not exist")
        for lan in pool["lans"]:
            require(lan.get("datacenterId") != "", "The datacenterId of a LAN is not a UUID")
            path = f"/datacenters/{lan.get('datacenterId', datacenter.id)}/lans/{lan['id']}"
            require(path in cloud.objects, "The LAN does not exist")
        if ips := set(pool["publicIps"]):
            reserved = _reserved(cloud, datacenter.properties["location"])
            require(ips <= reserved, "A public address is not reserved in the pool's location")
            require(len(ips) > most_nodes, "The pool needs one more address than it has nodes")
