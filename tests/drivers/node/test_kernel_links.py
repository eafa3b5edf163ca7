"""Bridges, borrowed links and undo, in network namespaces. Results are read with `ip`."""

import itertools
import json
from pathlib import Path

import pytest

from reconciler.drivers.node.kernel import KernelError
from reconciler.drivers.node.wanted import WantedLink
from tests.rigs.machine import KILLED, RemoteMachine, machine_server, picture
from tests.rigs.netns import Namespaces, Shell

BRIDGE = WantedLink("br0", "Bridge", mtu=9000)
PORT = WantedLink("eth0", mtu=9000, master="br0")
ADDRESSING = """\
address add 10.0.0.1/24 dev {0}
address add fd00::1/64 dev {0} nodad
route add 10.9.0.1 dev {0}
route add default via 10.9.0.1 metric 7 mtu 1400
route add 10.1.0.0/16 via 10.0.0.2 src 10.0.0.1 table 1000
route add 10.2.0.0/16 nexthop via 10.0.0.2 weight 2 nexthop via 10.0.0.3
route add 10.3.0.0/16 via 192.0.2.1 dev {0} onlink
route add fd01::/64 via fd00::2 table 5
route add fd02::/64 nexthop via fd00::2 nexthop via fd00::3
"""


@pytest.fixture(scope="module")
def pipes():
    if Shell().run("unshare", "--net", "true", check=False).returncode:
        pytest.skip("needs the right to make network namespaces")
    with machine_server(Shell()) as pipes:
        yield pipes


@pytest.fixture
def node(pipes):
    with Namespaces(Shell()) as namespaces:
        node = namespaces.add()
        for number in (0, 1):
            batch(node, f"link add eth{number} type veth peer name far{number}")
            batch(node, f"link set far{number} up")
        yield node


@pytest.fixture
def machine(pipes, node):
    return RemoteMachine(Shell(), pipes, node, ["eth*"])


def batch(node, *commands):
    node.run("ip", "-batch", "-", input="\n".join(commands) + "\n")


def links(node):
    return picture(node)[0]


def test_only_links_that_match_are_nics_and_any_bridge_is_recognised(node, machine):
    batch(node, "link add theirs type bridge")
    machine.converge(BRIDGE)
    host = machine.call("observe")
    known = {name: (link.kind, link.is_ours) for name, link in host.links.items() if link.kind}
    assert known == {
        "eth0": ("NIC", False),
        "eth1": ("NIC", False),
        "theirs": ("Bridge", False),
        "br0": ("Bridge", True),
    }


def test_sysfs_of_another_namespace_lends_no_hardware_to_a_link_of_the_same_name(node, pipes):
    host = RemoteMachine(Shell(), pipes, node).call("observe")
    assert (host.links["eth0"].kind, host.devices) == (None, {})


def test_plan_changes_nothing(node, machine):
    before = picture(node)
    assert machine.plan(BRIDGE, PORT) == [
        "set the MTU of eth0 to 9000",
        "set eth0 up",
        "create Bridge br0, MTU 9000",
        "add eth0 to br0",
    ]
    assert (picture(node), list(Path(machine.state).iterdir())) == (before, [])


def test_converged_pass_takes_no_step_and_writes_no_file(machine):
    def files():
        return {path: path.stat().st_mtime_ns for path in Path(machine.state).iterdir()}

    machine.settle(BRIDGE, PORT)
    before = files()
    assert (machine.converge(BRIDGE, PORT, kill_after=0), files()) == ([], before)


def test_drift_is_repaired(node, machine):
    machine.settle(BRIDGE, PORT)
    before = picture(node)
    batch(node, "link set eth0 nomaster down mtu 1300", "link set br0 down")
    machine.settle(BRIDGE, PORT)
    assert picture(node) == before


def test_borrowed_link_goes_back_to_what_it_was_at_first_even_when_renumbered(node, machine):
    batch(node, "link set eth0 mtu 1400")
    machine.settle(BRIDGE, PORT)
    batch(node, "link del br0", "link del eth0", "link add eth0 type veth peer name far0")
    machine.settle(BRIDGE._replace(mtu=4000), PORT._replace(mtu=4000))
    machine.settle()
    after = links(node)
    assert "br0" not in after
    assert [after["eth0"][key] for key in ("mtu", "up", "master")] == [1400, False, None]


def test_link_that_was_given_back_is_left_alone(node, machine):
    machine.settle(BRIDGE, PORT)
    machine.settle()
    batch(node, "link set eth0 up mtu 2000")
    assert machine.converge() == []


@pytest.mark.parametrize(
    ("setup", "asked", "message"),
    [
        (["link add br0 type bridge"], [BRIDGE], "did not make has that name"),
        (["link add x type bridge", "link set eth0 master x"], [BRIDGE, PORT], "would change x"),
        ([], [WantedLink("eth9")], "has no link eth9"),
        ([], [PORT], "needs the link br0"),
        ([], [BRIDGE._replace(master="br0")], "in a circle"),
    ],
)
def test_impossible_wish_is_refused_before_any_step(node, machine, setup, asked, message):
    batch(node, *setup)
    before = picture(node)
    with pytest.raises(KernelError, match=message):
        machine.converge(*asked)
    assert picture(node) == before


def test_unwanted_bridge_loses_its_uplink_but_stays_until_its_containers_are_gone(node, machine):
    machine.settle(BRIDGE, PORT)
    batch(node, "link set far1 master br0")
    machine.settle()
    assert (links(node)["far1"]["master"], links(node)["eth0"]["master"]) == ("br0", None)
    batch(node, "link del far1")
    machine.settle()
    assert "br0" not in links(node)


def test_frozen_bridge_keeps_its_port_and_its_drift(node, machine):
    machine.settle(BRIDGE, PORT)
    batch(node, "link set br0 mtu 2000")
    assert machine.settle(frozen=["br0"]) == []
    machine.settle()
    assert ("br0" in links(node), links(node)["eth0"]["mtu"]) == (False, 1500)


def test_refused_step_names_its_cause_and_can_be_rolled_back(node, machine):
    before = picture(node)
    with pytest.raises(KernelError, match=r"MTU of eth1 to 99999: .*maximum"):
        machine.converge(BRIDGE, PORT, WantedLink("eth1", mtu=99999, master="br0"))
    assert (machine.call("roll_back"), picture(node)) == ([], before)


def test_kill_at_any_step_is_rolled_back_with_addresses_and_routes(node, machine):
    machine.settle(BRIDGE, PORT)
    batch(node, ADDRESSING.format("br0"), "link set eth1 up", "address add fd09::1/64 dev eth1")
    before = picture(node)
    other = WantedLink("br1", "Bridge", mtu=1200)
    change = [other, *(WantedLink(name, mtu=1200, master="br1") for name in ("eth0", "eth1"))]
    for steps in itertools.count():
        outcome = machine.converge(*change, kill_after=steps)
        machine.call("roll_back", kill_after=steps // 2)
        assert (machine.call("roll_back"), picture(node)) == ([], before)
        if outcome != KILLED:
            break
    assert steps == len(outcome) >= 7


def test_roll_back_goes_on_past_what_it_cannot_undo(node, machine):
    machine.converge(BRIDGE, PORT, WantedLink("eth1", mtu=2000))
    batch(node, "link del eth1", "link set far0 master br0")
    problems = "\n".join(machine.call("roll_back"))
    assert "eth1 is gone" in problems
    assert "will not delete br0" in problems
    assert (links(node)["eth0"]["mtu"], links(node)["far0"]["master"]) == (1500, "br0")


def test_commit_leaves_nothing_to_roll_back(node, machine):
    machine.settle(BRIDGE, PORT)
    assert (machine.call("roll_back"), links(node)["eth0"]["master"]) == ([], "br0")


def test_undo_from_before_a_reboot_restores_only_the_records(node, machine):
    machine.converge(WantedLink("eth0", mtu=9000))
    record = Path(machine.state, "undo.json")
    record.write_text(json.dumps(json.loads(record.read_text()) | {"boot": "an earlier one"}))
    assert (machine.call("roll_back"), machine.converge()) == ([], [])
    assert (links(node)["eth0"]["mtu"], record.exists()) == (9000, False)


def test_damaged_record_is_named(machine):
    Path(machine.state, "originals.json").write_text("{")
    with pytest.raises(KernelError, match=r"originals\.json is damaged"):
        machine.converge(BRIDGE)


def test_links_are_read_whole_while_others_come_and_go(node, machine):
    batch(node, *(f"link add stays{number} type bridge" for number in range(100)))
    churn = 'for n in $(seq 60); do ip link add "c$n" type bridge; sleep 0.01; done'
    with node.popen("sh", "-c", churn):
        hosts = [machine.call("observe") for _ in range(5)]
    assert [sum(name.startswith("stays") for name in host.links) for host in hosts] == [100] * 5
