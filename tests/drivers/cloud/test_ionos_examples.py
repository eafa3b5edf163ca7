"""Crossplane's example files, from creation to deletion."""

import json

import pytest
import yaml

from tests.drivers.cloud.passes import remove_everything, unready
from tests.shared import shared
from tests.simulators.ionos import kubernetes
from tests.simulators.ionos.api import TOKEN

SETS = {
    "in one file": ["all"],
    "one by one": ["datacenter", "ipblock", "lan", "k8s-cluster", "k8s-nodepool"],
    "with a private cluster": ["datacenter", "lan", "private-k8s-cluster", "k8s-nodepool"],
}
"""Each has one of every kind. Together they would have resources of the same name."""


@pytest.fixture(params=SETS)
def examples(request, project, ionos, secrets_dir, monkeypatch):
    """By kind, once they have been created with their own credentials."""
    monkeypatch.delenv("IONOS_TOKEN")
    secret = secrets_dir / "crossplane-system" / "example-provider-secret"
    secret.mkdir(parents=True)
    (secret / "credentials").write_text(json.dumps({"token": TOKEN}))
    folder = shared("upstream/ionos/examples")
    texts = [(folder / f"{name}.yaml").read_text() for name in ["config", *SETS[request.param]]]
    documents = [each for text in texts for each in yaml.safe_load_all(text) if each]
    outcome = project.start(*documents)
    assert (outcome.code, unready(outcome)) == (0, {})
    return {document["kind"]: document for document in documents}


def test_the_examples_are_created_changed_repaired_and_deleted(
    project, ionos, secrets_dir, examples
):
    cluster, datacenter, pool = map(ionos.one, ["k8s", "datacenters", "nodepools"])
    assert (pool.parent, pool.properties["datacenterId"]) == (cluster, datacenter.id)
    assert ionos.one("lans").parent is datacenter
    wanted = examples["NodePool"]["spec"]["forProvider"]
    block = ionos.one("ipblocks").properties["ips"]
    assert pool.properties["publicIps"] == (block if "publicIpsConfigs" in wanted else [])
    assert pool.properties["serverType"] == wanted["serverType"]
    kubeconfig = secrets_dir / "default" / "kubeconfig" / "kubeconfig"
    assert yaml.safe_load(kubeconfig.read_text()) == kubernetes.kubeconfig(cluster)
    assert project.reconcile().code == 0
    assert [write.method for write in ionos.writes] == ["POST"] * 5

    wanted |= {"nodeCount": 2, "labels": {"tier": "web"}}
    examples["Datacenter"]["spec"]["forProvider"]["description"] = "changed"
    assert unready(project.apply(*examples.values())) == {}
    assert (pool.properties["nodeCount"], pool.properties["labels"]["tier"]) == (2, "web")
    assert datacenter.properties["description"].startswith("changed")

    pool.properties |= {"nodeCount": 1, "labels": pool.properties["labels"] | {"tier": "other"}}
    ionos.remove(ionos.one("lans"))
    assert unready(project.reconcile()) == {}
    assert (pool.properties["nodeCount"], pool.properties["labels"]["tier"]) == (2, "web")
    assert ionos.one("lans").properties["name"] == "exampleLan"

    ionos.polls = 1
    remove_everything(project)
    assert unready(project.reconcile()) == {}
    assert (ionos.objects, kubeconfig.exists()) == ({}, False)
    assert {exchange.reply.status for exchange in ionos.log if exchange.request.is_write} == {202}
