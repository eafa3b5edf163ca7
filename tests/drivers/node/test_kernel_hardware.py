"""VLANs, bonds, SR-IOV and VFIO, in the virtual machine. Results are read with `ip` and sysfs."""

import sys

import pytest

from reconciler.drivers.node.host import VfSettings
from reconciler.drivers.node.kernel import KernelError
from reconciler.drivers.node.wanted import WantedDevice, WantedLink
from tests.rigs.machine import KILLED, RemoteMachine, machine_server, picture

CARD, OTHER_CARD = "0000:01:00.0", "0000:02:00.0"
UP = WantedLink("eth0")
OPEN_THROUGH_VFIO = """\
import fcntl, os, signal, struct, sys
SET_IOMMU, SET_CONTAINER, GET_DEVICE_FD, TYPE1 = 0x3B66, 0x3B68, 0x3B6A, 1
number = os.path.basename(os.readlink(f"/sys/bus/pci/devices/{sys.argv[1]}/iommu_group"))
container, group = (os.open(f"/dev/vfio/{name}", os.O_RDWR) for name in ("vfio", number))
fcntl.ioctl(group, SET_CONTAINER, struct.pack("i", container))
fcntl.ioctl(container, SET_IOMMU, TYPE1)
fcntl.ioctl(group, GET_DEVICE_FD, bytearray(sys.argv[1].encode() + bytes(1)))
if holder := os.fork():
    print(holder)
else:
    os.closerange(0, 3)
    signal.pause()
"""


@pytest.fixture(scope="module")
def pipes(booted_vm):
    with machine_server(booted_vm) as pipes:
        yield pipes


@pytest.fixture
def node(vm):
    node = vm.namespaces.add()
    batch(node, *(f"link add eth{number} type veth peer name far{number}" for number in (0, 1)))
    return node


@pytest.fixture
def machine(vm, pipes, node):
    return RemoteMachine(vm, pipes, node, ["eth*"])


@pytest.fixture
def cards(vm, pipes):
    """The machine of the namespace that has the two igb cards."""
    machine = RemoteMachine(vm, pipes)
    yield machine
    machine.settle()


def batch(node, *commands):
    node.run("ip", "-batch", "-", input="\n".join(commands) + "\n")


def details(node):
    return {link["ifname"]: link for link in node.ip("-details", "link")}


def bond(name="bond0", members=("eth0", "eth1"), mode=None, mtu=None):
    joined = [WantedLink(member, master=name) for member in members]
    return [WantedLink(name, "Bond", bond_mode=mode, mtu=mtu), *joined]


def stack(mode="active-backup", vlan=7, mtu=9000):
    return [
        WantedLink("br0", "Bridge", mtu=mtu),
        WantedLink("tagged", "VLAN", "bond0", vlan, mtu=mtu, master="br0"),
        *bond(mode=mode, mtu=mtu),
    ]


def sysfs(vm, address, name):
    return vm.run("cat", f"/sys/bus/pci/devices/{address}/{name}").stdout.strip()


def driver(vm, function):
    path = vm.run("readlink", f"/sys/bus/pci/devices/{function}/driver").stdout
    return path.strip().rpartition("/")[2]


def test_stack_follows_each_change_in_one_round_and_leaves_no_trace(node, machine):
    batch(
        node,
        "link set eth0 up",
        "address add 10.0.0.1/24 dev eth0",
        "address add fd00::1/64 dev eth0",
        "route add default via 10.0.0.2 table 9",
    )
    before = picture(node)
    for mode, vlan, mtu in [
        ("active-backup", 7, 4000),
        ("active-backup", 7, 9000),
        ("active-backup", 8, 1400),
        ("balance-xor", 8, 1400),
    ]:
        planned = machine.plan(*stack(mode, vlan, mtu))
        assert list(map(str, machine.converge(*stack(mode, vlan, mtu)))) == planned
        links = details(node)
        settings = links["bond0"]["linkinfo"]["info_data"]
        assert (settings["mode"], settings["miimon"]) == (mode, 100)
        assert links["tagged"]["linkinfo"]["info_data"]["id"] == vlan
        masters = {"eth0": "bond0", "eth1": "bond0", "bond0": None, "tagged": "br0", "br0": None}
        for name, master in masters.items():
            link = links[name]
            assert (link.get("master"), link["mtu"], "UP" in link["flags"]) == (master, mtu, True)
    machine.settle()
    assert picture(node) == before


def test_two_bonds_agree_on_lacp(node, machine):
    machine.settle(*bond(mode="802.3ad"), *bond("bond1", ("far0", "far1"), "802.3ad"))
    agreed = "grep -qs 'Number of ports: 2' /proc/net/bonding/bond0"
    node.run("timeout", "40", "sh", "-c", f"until {agreed}; do sleep 0.2; done")
    links = details(node)
    partner = links["bond0"]["linkinfo"]["info_data"]["ad_info"]["partner_mac"]
    assert partner == links["bond1"]["address"]


def test_killed_change_of_bond_mode_is_rolled_back_with_the_routes_on_it(node, machine):
    machine.settle(*stack())
    batch(node, "address add 10.0.0.1/24 dev bond0", "route add default via 10.0.0.2 table 9")
    before = picture(node)
    for steps in (1, 4, 8, None):
        outcome = machine.converge(*stack("802.3ad", mtu=1500), kill_after=steps)
        assert (outcome == KILLED) == (steps is not None)
        assert (machine.call("roll_back"), picture(node)) == ([], before)


def test_vlan_of_someone_else_is_neither_deleted_nor_shrunk(node, machine):
    machine.settle(*bond(mtu=9000))
    batch(node, "link add link bond0 name theirs up type vlan id 5")
    before = picture(node)
    for asked in ([], bond(mtu=1500), [*bond(mode="802.3ad"), WantedLink("theirs")]):
        with pytest.raises(KernelError, match=r"would (delete|change) theirs"):
            machine.converge(*asked)
    assert picture(node) == before


def test_vfs_are_made_set_recounted_and_removed(vm, cards):
    settings = VfSettings(vlan=30, spoof_check=False, trust=True, link_state="Auto")
    for count in (1, 2):
        asked = {"devices": [WantedDevice(CARD, count)], "each_vf": WantedDevice("", vf=settings)}
        cards.settle(UP, **asked)
        vfs = details(vm)["eth0"]["vfinfo_list"]
        found = [(vf["vlan_list"][0]["vlan"], vf["spoofchk"], vf["trust"]) for vf in vfs]
        assert found == [(30, False, True)] * count
    assert cards.converge(UP, **asked) == []
    cards.settle()
    assert sysfs(vm, CARD, "sriov_numvfs") == "0"


def test_vf_gets_its_mac_and_driver_and_a_roll_back_brings_it_back(vm, cards):
    def vf_link():
        folder = f"/sys/bus/pci/devices/{CARD}/virtfn0/net"
        return details(vm)[vm.run("ls", folder).stdout.strip()]

    mac = "02:00:00:00:00:07"
    one_vf = [WantedDevice(CARD, 1)]
    cards.settle(UP, devices=one_vf, each_vf=WantedDevice("", vf=VfSettings(mac=mac)))
    assert vf_link()["address"] == mac
    vm.ip("address", "add", "10.0.0.1/24", "dev", vf_link()["ifname"])
    before = picture(vm)
    for change in (
        {"devices": one_vf, "each_vf": WantedDevice("", binding="VFIO-PCI")},
        {"devices": [WantedDevice(CARD, 2)]},
    ):
        cards.converge(UP, **change)
        assert driver(vm, f"{CARD}/virtfn0") == ("vfio-pci" if "each_vf" in change else "igbvf")
        assert (cards.call("roll_back"), picture(vm)) == ([], before)


def test_card_is_remembered_while_bound_to_vfio_and_is_given_back_once_closed(vm, cards):
    mac = details(vm)["eth1"]["address"]
    cards.settle(devices=[WantedDevice(OTHER_CARD, binding="VFIO-PCI")])
    device = cards.call("observe").devices[OTHER_CARD]
    assert (driver(vm, OTHER_CARD), device.link, device.permanent_mac) == ("vfio-pci", None, mac)
    holder = vm.run(sys.executable, "-IS", "-c", OPEN_THROUGH_VFIO, OTHER_CARD).stdout.strip()
    with pytest.raises(KernelError, match="open through VFIO"):
        cards.converge()
    close = 'kill "$0"; until grep -qx 0 "/sys/bus/pci/devices/$1/enable"; do sleep 0.1; done'
    vm.run("sh", "-c", close, holder, OTHER_CARD)
    cards.settle()
    assert (driver(vm, OTHER_CARD), sysfs(vm, OTHER_CARD, "driver_override")) == ("igb", "(null)")


def test_vf_in_a_container_is_known_and_not_taken_away(vm, cards):
    cards.settle(UP, devices=[WantedDevice(CARD, 1)])
    (vf,) = (device for device in cards.call("observe").devices.values() if device.parent)
    container = vm.namespaces.add()
    vm.ip("link", "set", "dev", vf.link, "netns", container.name)
    lent = cards.call("observe").devices[vf.address]
    assert (lent.link, lent.driver, lent.permanent_mac) == (None, "igbvf", vf.permanent_mac)
    with pytest.raises(KernelError, match="is in another namespace"):
        cards.converge(UP, devices=[WantedDevice(CARD, 2)])
    container.ip("link", "set", "dev", vf.link, "netns", 1)


def test_what_the_card_cannot_do_is_named(cards):
    with pytest.raises(KernelError, match="at most 7 VFs, not 8"):
        cards.converge(devices=[WantedDevice(CARD, 8)])
    each_vf = WantedDevice("", vf=VfSettings(link_state="Disable"))
    with pytest.raises(KernelError, match="link_state=Disable on VF 0 of eth0: Operation not supp"):
        cards.converge(UP, devices=[WantedDevice(CARD, 1)], each_vf=each_vf)
    assert cards.call("roll_back") == []
