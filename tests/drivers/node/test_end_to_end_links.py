"""From a push to stacked links in a real kernel, with the real agent."""

import pytest

from tests.resources import network
from tests.rigs.nodes import BYSTANDER, VETHS, Node, named, reaches, selector
from tests.rigs.programs import wait_until

MTU, BOND_MODE = "reconciler.gitops/mtu", "reconciler.gitops/bond-mode"
PEER = "10.9.0.1"


@pytest.fixture
def switch(vm):
    return vm.namespaces.add()


@pytest.fixture
def node(project, vm, switch):
    """Its eth0 and eth1 lead to an LACP bond of the switch, which has PEER on VLAN 900."""
    node = Node("one", project, vm)
    lacp = ["mode", "802.3ad", "lacp_rate", "fast", "miimon", 100]
    switch.ip("link", "add", "name", "lag", "mtu", 9000, "up", "type", "bond", *lacp)
    for link in ("eth0", "eth1"):
        node.wire(link, switch, f"to-{link}")
        switch.ip("link", "set", "dev", f"to-{link}", "master", "lag")
    switch.ip("link", "add", "name", "tagged", "link", "lag", "up", "type", "vlan", "id", 900)
    switch.ip("address", "add", f"{PEER}/24", "dev", "tagged")
    return node


def stack(node, mtu):
    """A bridge over a VLAN over a bond, each declared before what it stands on."""
    bridge = {"bridgeName": "storage", "memberNetworkInterfaces": [selector({"tier": "vlan"})]}
    vlan = {"id": 900, "parentNetworkInterface": selector(named("bond0"))}
    members = [selector(named(link)) for link in ("eth0", "eth1")]
    bond = {"bondName": "bond0", "memberNetworkInterfaces": members}
    tagged = node.interface("b-vlan", "VLAN", vlan=vlan)
    tagged["metadata"]["labels"] = {"tier": "vlan"}
    return (
        node.interface("a-bridge", "Bridge", bridge=bridge),
        tagged,
        node.interface("c-bond", "Bond", {MTU: str(mtu), BOND_MODE: "802.3ad"}, bond=bond),
    )


def layout(node):
    """Each link's kind, parent, master, MTU, and whether it is up."""
    return {
        name: (
            link.get("linkinfo", {}).get("info_kind"),
            link.get("link"),
            link.get("master"),
            link["mtu"],
            "UP" in link["flags"],
        )
        for name, link in node.links().items()
        if name != "lo"
    }


def stacked(mtu):
    return {
        "eth0": ("veth", None, "bond0", mtu, True),
        "eth1": ("veth", None, "bond0", mtu, True),
        "bond0": ("bond", None, None, mtu, True),
        "bond0.900": ("vlan", "bond0", "storage", mtu, True),
        "storage": ("bridge", None, None, mtu, True),
    }


def aggregated_ports(shell, bond):
    settings = shell.ip("-details", "link", "show", "dev", bond)[0]["linkinfo"]["info_data"]
    return settings.get("ad_info", {}).get("num_ports")


def test_vlan_on_an_lacp_bond_in_a_bridge_carries_frames_as_large_as_git_allows(
    project, node, switch
):
    assert project.start(*stack(node, mtu=9000)).code == 0
    node.agent(VETHS)

    assert layout(node) == stacked(9000)
    wait_until(lambda: aggregated_ports(node, "bond0") == 2, "LACP on the node", 30)
    wait_until(lambda: aggregated_ports(switch, "lag") == 2, "LACP on the switch", 30)
    node.ip("address", "add", "10.9.0.2/24", "dev", "storage")
    assert reaches(node, PEER, "-Mdo", "-s8972")

    assert project.apply(*stack(node, mtu=4000)).code == 0
    node.agent(VETHS)

    assert layout(node) == stacked(4000)
    assert reaches(node, PEER, "-Mdo", "-s3972")


def test_drift_is_repaired_and_what_leaves_git_leaves_the_node(project, node):
    before = layout(node)
    assert project.start(BYSTANDER, *stack(node, mtu=9000)).code == 0
    node.agent(VETHS)

    node.ip("link", "delete", "dev", "bond0.900")
    node.ip("link", "set", "dev", "eth1", "nomaster")
    node.ip("link", "set", "dev", "bond0", "mtu", 1400)
    node.ip("link", "set", "dev", "storage", "down")
    node.agent(VETHS)
    assert layout(node) == stacked(9000)

    assert project.apply(BYSTANDER).code == 0
    node.agent(VETHS)
    assert layout(node) == before


def test_foreign_bond_can_be_a_parent_and_no_foreign_link_is_touched(project, node):
    node.ip(
        "link", "add", "name", "theirs", "mtu", 1400, "up", "type", "bond", "mode", "balance-xor"
    )
    node.ip("link", "set", "dev", "eth0", "master", "theirs")
    node.ip("link", "add", "name", "theirs.5", "link", "theirs", "type", "vlan", "id", 5)
    node.ip("link", "add", "name", "their-bridge", "type", "bridge")
    node.ip("address", "add", "10.8.0.1/24", "dev", "theirs")
    foreign = layout(node)
    indexes = {name: link["ifindex"] for name, link in node.links().items()}

    storage = network("storage", None, pool=None, vlan=900, labels=named("theirs"))
    assert project.start(BYSTANDER, storage).code == 0
    node.agent(VETHS)

    (bridge,) = layout(node).keys() - foreign.keys() - {"theirs.900"}
    assert layout(node) == foreign | {
        "theirs.900": ("vlan", "theirs", bridge, 1400, True),
        bridge: ("bridge", None, None, 1400, True),
    }

    assert project.apply(BYSTANDER).code == 0
    node.agent(VETHS)

    assert layout(node) == foreign
    assert {name: link["ifindex"] for name, link in node.links().items()} == indexes
    assert node.ip("-4", "address", "show", "theirs")[0]["addr_info"][0]["local"] == "10.8.0.1"
