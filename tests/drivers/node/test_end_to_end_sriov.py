"""From a push to the virtual functions of an emulated igb card, with the real agent."""

import pytest
import yaml

from tests.project import git
from tests.resources import resource
from tests.rigs.nodes import BYSTANDER, LABEL, Node, selector

CARDS = ("eth0", "eth1")
MOST_VFS = 7


@pytest.fixture
def node(project, vm):
    """The virtual machine itself, since that is where VFs appear."""
    yield Node("one", project, vm, shell=vm)
    for card in CARDS:
        vm.run("tee", f"/sys/class/net/{card}/device/sriov_numvfs", input="0")
        vm.ip("link", "set", "dev", card, "down")


def read(node, path):
    return node.run("cat", f"/sys/class/net/{path}").stdout.strip()


def target(node, path):
    """The last part of what a link in sysfs points to."""
    return node.run("readlink", f"/sys/class/net/{path}").stdout.strip().rpartition("/")[2]


def vf_counts(node):
    return [int(read(node, f"{card}/device/sriov_numvfs")) for card in CARDS]


def first_vf(node):
    """What the card enforces on its first VF, and the MTU of that VF's own link."""
    (link,) = node.run("ls", "/sys/class/net/eth0/device/virtfn0/net").stdout.split()
    links = node.links()
    settings = node.ip("link", "show", "dev", "eth0")[0]["vfinfo_list"][0]
    return {
        "mac": settings["address"],
        "vlan": settings["vlan_list"][0].get("vlan", 0),
        "spoofCheck": settings["spoofchk"],
        "trust": settings["trust"],
        "mtu": links[link]["mtu"],
    }


def card(node, vfs):
    name = f"one-nic-{read(node, 'eth0/address').replace(':', '')}"
    return node.interface(name, "NIC", nic={"pf": {"sriov": {"enabled": True, "numVFs": vfs}}})


def test_vf_gets_its_settings_and_keeps_them_through_vfio_pci_and_back(project, node):
    assert project.start(card(node, vfs=2)).code == 0
    node.agent()
    assert vf_counts(node) == [2, 0]

    address = target(node, "eth0/device/virtfn0").replace(":", "-")
    (reported,) = project.get("nni", "-l", f"{LABEL}nic-pci-bus-info={address}")

    def bind(mode, vf):
        nic = {"bindingMode": mode, "vf": vf}
        function = node.interface(reported["metadata"]["name"], "NIC", nic=nic)
        assert project.apply(card(node, vfs=2), function).code == 0
        node.agent()
        return target(node, "eth0/device/virtfn0/driver")

    settings = {"mac": "02:00:00:00:00:0a", "vlan": 40, "spoofCheck": False, "trust": True}
    assert bind("NetDev", settings | {"mtu": 1400}) == "igbvf"
    assert first_vf(node) == settings | {"mtu": 1400}

    assert bind("VFIO-PCI", settings) == "vfio-pci"
    assert target(node, "eth0/device/virtfn1/driver") == "igbvf"
    group = target(node, "eth0/device/virtfn0/iommu_group")
    assert group in node.run("ls", "/dev/vfio").stdout.split()

    assert bind("NetDev", settings | {"mtu": 1300}) == "igbvf"
    assert first_vf(node) == settings | {"mtu": 1300}

    assert bind("NetDev", {"mtu": 1300}) == "igbvf"
    plain = first_vf(node)
    assert plain.pop("mac") != settings["mac"]
    assert plain == {"vlan": 0, "spoofCheck": True, "trust": False, "mtu": 1300}


def test_underlay_offers_as_many_vfs_as_the_cards_have_until_it_leaves_git(project, node):
    spec = {
        "memberNodeNetworkInterfaces": [selector({f"{LABEL}nic-pci-type": "PF"})],
        "shared": {"sriov": {"enabled": True, "numVFs": 64}},
    }
    assert project.start(BYSTANDER, resource("UnderlayNetwork", "fast", None, spec)).code == 0
    assert "gets 7 VFs" in node.agent(check=False).stdout

    assert vf_counts(node) == [MOST_VFS, MOST_VFS]
    (published,) = report(project)["resourceSlices"]
    offered = {
        tuple(device["attributes"][f"pciAddress{number}"]["string"] for number in (0, 1))
        for device in published["spec"]["devices"]
    }
    assert offered == {
        tuple(target(node, f"{card}/device/virtfn{index}") for card in CARDS)
        for index in range(MOST_VFS)
    }

    assert project.apply(BYSTANDER).code == 0
    node.agent()

    assert vf_counts(node) == [0, 0]
    assert not report(project).get("resourceSlices")


def report(project):
    branch = "refs/heads/reconciler/nodes/one"
    file = git(project.remote, "ls-tree", "--name-only", branch)
    return yaml.safe_load(git(project.remote, "show", f"{branch}:{file}"))["status"]
