"""Linode resources for tests of the whole driver."""

import random
import re
from collections import Counter
from copy import deepcopy
from types import MappingProxyType

from reconciler.drivers.cloud import linode
from tests.simulators.linode import akamai, storage

NAMESPACE = "web"
REGION = {"region": "us-ord"}
PLAN = REGION | {"type": "g6-standard-2"}


def resource(kind, name, spec, **metadata):
    return {
        "apiVersion": "infrastructure.cluster.x-k8s.io/v1alpha2",
        "kind": kind,
        "metadata": {"name": name, "namespace": NAMESPACE, **metadata},
        "spec": spec,
    }


def firewall(name, port=443):
    rule = {"action": "ACCEPT", "label": "web", "protocol": "TCP", "ports": str(port)}
    rules = [rule | {"addresses": {"ipv4": ["10.0.0.0/8"]}}]
    spec = {"enabled": True, "inboundPolicy": "DROP", "inboundRules": rules}
    return resource("LinodeFirewall", name, spec)


def independent(count):
    """Resources of three kinds, each of which is one object and needs no other."""
    makers = (
        firewall,
        lambda name: resource("LinodeVPC", name, REGION),
        lambda name: resource("LinodePlacementGroup", name, REGION),
    )
    return [deepcopy(makers[number % 3](f"item-{number}")) for number in range(count)]


def write_secret(folder, name, **entries):
    (folder / NAMESPACE / name).mkdir(parents=True)
    for entry, value in entries.items():
        (folder / NAMESPACE / name / entry).write_text(value)


def _control_plane(cluster, spec, **metadata):
    labels = {"cluster.x-k8s.io/cluster-name": cluster, "cluster.x-k8s.io/control-plane": ""}
    return resource("LinodeMachine", f"{cluster}-0", PLAN | spec, labels=labels, **metadata)


def _dns_cluster(provider):
    network = {"loadBalancerType": "dns", "dnsProvider": provider, "dnsRootDomain": "example.com"}
    network["useVlan"] = provider == "linode"
    cluster = resource("LinodeCluster", f"at-{provider}", REGION | {"network": network})
    return [cluster, _control_plane(f"at-{provider}", {})]


def _one_of_each():
    grant = REGION | {"bucketName": "backups", "permissions": "read_write"}
    cluster = {
        "vpcRef": {"name": "net"},
        "nodeBalancerFirewallRef": {"name": "edge"},
        "objectStore": {"credentialsRef": {"name": "store"}},
    }
    machine = {
        "firewallRef": {"name": "edge"},
        "placementGroupRef": {"name": "spread"},
        "dataDisks": {"sdc": {"size": "10G"}},
        "configuration": {"kernel": "linode/latest-64bit"},
    }
    bucket = {"forceDeleteBucket": True, "accessKeyRef": {"name": "writer"}}
    subnets = [{"label": "nodes", "ipv4": "10.0.0.0/24"}]
    return [
        resource("LinodeVPC", "net", REGION | {"subnets": subnets}),
        resource("LinodePlacementGroup", "spread", REGION),
        firewall("edge"),
        resource("LinodeCluster", "main", REGION | cluster),
        _control_plane("main", machine, annotations={"reconciler.gitops/user-data": "large"}),
        *_dns_cluster("linode"),
        *_dns_cluster("akamai"),
        resource("LinodeObjectStorageBucket", "backups", REGION | bucket),
        resource(
            "LinodeObjectStorageKey", "writer", {"bucketAccess": [grant], "generatedSecret": {}}
        ),
    ]


class LinodeScenario:
    types = linode.TYPES
    delicate_writes = ("POST .*/instances$", "POST .*/keys$")
    objects = MappingProxyType(
        dict.fromkeys(["vpcs", "subnets", "groups", "firewalls", "buckets", "keys"], 1)
        | dict.fromkeys(["nodebalancers", "nodebalancer-configs", "nodes", "secrets", "parcels"], 1)
        | {"instances": 3, "profiles": 3, "disks": 7, "records": 3}
        | {"recordsets": 3, "values at Akamai": 3}
    )

    def __init__(self, cloud, secrets_dir, monkeypatch):
        self.cloud, self._secrets_dir = cloud, secrets_dir
        for name, value in akamai.CREDENTIALS.items():
            monkeypatch.setenv(name, value)
        cloud.table("domains").add({"domain": "example.com"})
        cloud.table("akamai-zones").add({}, id="example.com")
        self._provide_user_data()
        self._strangers = self._add_strangers()
        rivals = [
            resource("LinodeVPC", "taken", REGION),
            resource("LinodePlacementGroup", "taken", REGION),
            firewall("taken"),
            resource("LinodeMachine", "taken", PLAN),
            resource("LinodeObjectStorageBucket", "taken", REGION),
        ]
        self.blocked = [f"{rival['kind']}/taken" for rival in rivals]
        self.resources = [deepcopy(each) for each in _one_of_each() + rivals]

    def census(self):
        tables = self.cloud.account.tables
        counts = Counter({name: len(table) for name, table in tables.items()})
        counts["values at Akamai"] = sum(len(row["rdata"]) for row in tables.get("recordsets", ()))
        counts["parcels"] = len(tables["buckets"].one(label="store")["_objects"])
        counts["secrets"] = len(list((self._secrets_dir / NAMESPACE).glob("[!.]*")))
        return +counts

    def strangers(self):
        rows = (row for table in self.cloud.account.tables.values() for row in table)
        return [deepcopy(row) for row in rows if any(row is each for each in self._strangers)]

    def change(self):
        self.cloud.table("instances").one(label="main-0")["_firewalls"].clear()
        bucket = self.cloud.table("buckets").one(label="backups")
        bucket["_objects"]["snapshot", "null"] = b"data"
        bucket["_uploads"]["unfinished"] = "snapshot"
        bucket["_access"]["acl"] = "public-read"
        resources = deepcopy(self.resources)
        specs = {each["metadata"]["name"]: each["spec"] for each in resources}
        specs["writer"]["keyGeneration"] = 1
        specs["main-0"]["tags"] = ["blue"]
        specs["edge"]["inboundRules"][0]["ports"] = "8443"
        specs["at-akamai"]["network"]["dnsTTLsec"] = 600
        return resources

    @staticmethod
    def purpose(request):
        """A password is drawn anew for each attempt, and a link is signed anew."""
        return repr(request), re.sub(rb'"(root_pass|user_data)": "[^"]*"', b"", request.body)

    def _provide_user_data(self):
        """It is too large to go inline even when gzipped, so it passes through a bucket."""
        storage.add_bucket(self.cloud.table, "store")
        grant = REGION | {"bucket_name": "store", "permissions": "read_write"}
        key = storage.add_key(self.cloud.table, "store", [grant])
        access = {"access": key["access_key"], "secret": key["_secret"]}
        endpoint = "https://us-ord-1.linodeobjects.com"
        write_secret(self._secrets_dir, "store", bucket="store", endpoint=endpoint, **access)
        write_secret(self._secrets_dir, "large", value=random.Random(0).randbytes(20_000).hex())

    def _add_strangers(self):
        table, label = self.cloud.table, {"label": "taken"}
        rules = {"inbound": [], "outbound": [], "inbound_policy": "DROP", "outbound_policy": "DROP"}
        group = {"placement_group_type": "anti_affinity:local", "placement_group_policy": "strict"}
        instance = {
            "status": "running",
            "ipv4": ["198.51.100.1"],
            "specs": {"disk": 81_920},
            "backups": {"enabled": False},
        }
        return [
            table("vpcs").add(label | REGION),
            table("groups").add(label | REGION | group | {"members": []}),
            table("firewalls").add(label | {"status": "enabled", "tags": [], "rules": rules}),
            table("instances").add(label | PLAN | instance | {"tags": []}),
            table("nodebalancers").add(
                REGION | {"label": "main", "ipv4": "198.51.100.2", "tags": []}
            ),
            storage.add_bucket(table, "taken"),
            storage.add_key(table, "writer", []),
        ]
