"""From a push to containers that talk to each other, with the real agent and `bridge` plugin."""

import json

import pytest

from tests.resources import claim, entry, network, network_class, pool
from tests.rigs.nodes import VETHS, Node, named, reaches

GATEWAY = "10.0.0.254"


def claim_on(node, name, **rest):
    manifest = claim(name, **rest)
    manifest["metadata"]["annotations"] = {"reconciler.gitops/node": node}
    return manifest


def manifests(node_of_api):
    return (
        network_class(labels=named("eth0")),
        pool(entry("10.0.0.0/24", via=GATEWAY)),
        pool("10.0.1.0/24", name="other"),
        network(vlan=600),
        network("other", pool="other", vlan=601),
        claim_on(node_of_api, "api"),
        claim_on("two", "db"),
        claim_on("two", "stranger", on="other"),
    )


@pytest.fixture
def switch(vm):
    """Passes frames with their tags, and has the gateway on VLAN 600."""
    switch = vm.namespaces.add()
    switch.ip("link", "add", "name", "fabric", "up", "type", "bridge")
    switch.ip("link", "add", "name", "gateway", "link", "fabric", "up", "type", "vlan", "id", 600)
    switch.ip("address", "add", f"{GATEWAY}/24", "dev", "gateway")
    return switch


@pytest.fixture
def nodes(project, vm, switch):
    """Two nodes on the switch, after one push and one pass of each agent."""
    nodes = [Node(name, project, vm) for name in ("one", "two")]
    assert project.start(*manifests(node_of_api="one")).code == 0
    for node in nodes:
        node.wire("eth0", switch, f"to-{node.name}")
        switch.ip("link", "set", "dev", f"to-{node.name}", "master", "fabric", "up")
        node.agent(VETHS)
    return nodes


def refusal(container):
    """Try to attach, and clean up as a runtime does after a failure."""
    done = container.cni("ADD", check=False)
    assert done.returncode != 0
    assert container.addresses() == []
    container.cni("DEL")
    return json.loads(done.stdout)["msg"]


def test_one_push_connects_containers_on_two_nodes_and_keeps_vlans_apart(project, nodes):
    one, two = nodes
    api, db = one.container("web.net", "web/api"), two.container("web.net", "web/db")
    stranger = two.container("web.other", "web/stranger")
    for container in (api, db, stranger):
        container.cni("ADD")

    assert project.addresses() == {"api": "10.0.0.1", "db": "10.0.0.2", "stranger": "10.0.1.1"}
    assert api.addresses() == ["10.0.0.1/24"]
    assert db.addresses() == ["10.0.0.2/24"]
    assert stranger.addresses() == ["10.0.1.1/24"]
    assert api.shell.ip("route", "show", "default")[0]["gateway"] == GATEWAY
    assert reaches(api.shell, "10.0.0.2")
    assert reaches(db.shell, GATEWAY)

    stranger.shell.ip("address", "add", "10.0.0.99/24", "dev", "net0")
    assert not reaches(stranger.shell, "10.0.0.1", tries=2)
    assert not reaches(stranger.shell, "10.0.0.2", tries=2)

    status = project.get("network", "net")[0]["status"]
    assert (status["readyNodeAttachementsCount"], status["nodeAttachementsCount"]) == (2, 2)
    assert "2/2" in project.run("get", "network", "net").stdout


def test_moved_claim_is_refused_on_its_new_node_until_the_old_one_has_released_it(project, nodes):
    one, two = nodes
    old, new = (node.container("web.net", "web/api") for node in nodes)
    old.cni("ADD")
    assert "assigned to node one" in refusal(new)

    assert project.apply(*manifests(node_of_api="two")).code == 0
    one.agent(VETHS)
    project.reconcile()
    two.agent(VETHS)
    assert "node one has yet to give up" in refusal(new)
    assert reaches(old.shell, GATEWAY)

    old.cni("DEL")
    assert "is being released" in refusal(old)
    one.agent(VETHS)
    project.reconcile()
    two.agent(VETHS)
    new.cni("ADD")
    assert (old.addresses(), new.addresses()) == ([], ["10.0.0.1/24"])
    assert reaches(new.shell, GATEWAY)
