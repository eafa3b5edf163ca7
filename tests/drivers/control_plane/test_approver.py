from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reconciler.drivers.control_plane.components import API_SERVER, COMPONENTS, ETCD, SCHEDULER
from reconciler.reports.rollout import Rollout
from tests.drivers.control_plane.world import DAY, World, places, settled

NODES = st.sampled_from(["n1", "n2", "n3", "n4", "n5"])
EVENTS = st.one_of(
    st.tuples(
        st.just("push"), st.sampled_from([ETCD, *COMPONENTS]), st.sampled_from(["a", "b", "bad"])
    ),
    st.tuples(st.sampled_from(["crash", "recover", "report"]), NODES),
    st.tuples(st.sampled_from(["control", "work", "turn", "turn", "turn", "grow", "night"])),
)


def happen(world, event):
    match event:
        case "push", component, value:
            world.set_flag(component, value)
        case ("crash" | "recover") as change, name:
            world.nodes[name].is_crashed = change == "crash"
        case "report", name:
            world.report(name)
        case ("grow",) if (number := len(world.names) + 1) <= 5:
            world.spec["nodes"].append({"name": f"n{number}", "address": f"10.0.0.{number}"})
        case ("night",):
            world.now += (3600 - world.now) % DAY or DAY
        case ("control",):
            world.control()
        case ("work",):
            for name in world.names:
                world.work(name)
        case ("turn",):
            world.settle(turns=1)


@pytest.mark.parametrize("checks_live", [False, True], ids=["approver alone", "with stale reports"])
@settings(max_examples=60)
@given(st.sampled_from([1, 3, 5]), st.lists(EVENTS, min_size=10, max_size=40))
def test_no_node_has_two_operations_etcd_keeps_its_quorum_and_a_revert_heals(
    checks_live, count, events
):
    """The model asserts the quorum whenever an operation stops a member."""
    world = settled(count, checks_live=checks_live)
    for event in events:
        # With no agent to check, nothing may change between a report and the work that it allows.
        if checks_live or event[0] not in ("control", "work"):
            happen(world, event)
        assert max(Counter(each.node for each in world.approved).values(), default=0) <= 1
        assert sum(each.component is ETCD for each in world.approved) <= 1

    for node in world.nodes.values():
        node.is_crashed = False
    for component in COMPONENTS:
        world.set_flag(component, "good")
    if len(world.names) == 2:
        happen(world, ("grow",))
    world.settle()
    assert not world.active
    assert all(world.nodes[name].is_up(each) for name in world.names for each in COMPONENTS)


def test_stages_go_in_order_and_the_leader_of_etcd_is_last():
    world = settled()
    world.leader = "n1"
    world.spec["clusterConfiguration"]["kubernetesVersion"] = "v1.34.4"
    rest = [(each.pod, name) for each in COMPONENTS[1:] for name in world.names]
    assert places(world.settle()) == [("etcd", "n2"), ("etcd", "n3"), ("etcd", "n1"), *rest]


def test_failed_operation_stops_the_rollout_until_a_fix_is_pushed():
    world = settled()
    world.set_flag(API_SERVER, "bad")
    world.set_flag(SCHEDULER, "fine")
    assert places(world.settle(10)) == [("kube-apiserver", "n1")]
    assert Rollout.of(world.state).has_failure
    world.set_flag(API_SERVER, "mended")
    expected = [(each.pod, name) for each in (API_SERVER, SCHEDULER) for name in world.names]
    assert places(world.settle()) == expected


def test_failed_operation_lets_etcd_be_mended_on_its_own_node_alone():
    world = settled()
    world.set_flag(API_SERVER, "bad")
    world.settle(5)
    world.set_flag(ETCD, "new")
    assert places(world.settle(20)) == [("etcd", "n1"), ("kube-apiserver", "n1")]


@pytest.mark.parametrize(
    ("component", "why"), [(ETCD, "would lose its quorum"), (API_SERVER, "is down on n3")]
)
def test_nothing_is_restarted_while_its_peer_is_down(component, why):
    world = settled()
    world.nodes["n3"].stopped.add(component)
    world.nodes["n3"].more = {"problem": "its agent is paused"}
    world.set_flag(component, "new")
    assert world.settle(5) == []
    assert why in Rollout.of(world.state).news[0]


def test_rollout_goes_on_without_a_dead_node_once_that_is_paused():
    world = settled()
    world.nodes["n1"].is_crashed = True
    world.now += 3600
    world.set_flag(API_SERVER, "new")
    world.set_flag(SCHEDULER, "new")
    assert {each.component for each in world.settle(20)} <= {API_SERVER}
    world.spec["nodes"][0]["paused"] = True
    assert places(world.settle())[-2:] == [("kube-scheduler", "n2"), ("kube-scheduler", "n3")]


def test_two_members_are_not_restarted_until_a_third_has_joined():
    world = settled(2)
    world.set_flag(ETCD, "new")
    assert world.settle(5) == []
    happen(world, ("grow",))
    assert places(world.settle())[:3] == [("etcd", "n3"), ("etcd", "n1"), ("etcd", "n2")]


def test_cluster_is_founded_only_when_every_node_has_said_that_it_has_none():
    world = World()
    world.nodes["n3"].is_crashed = True
    assert world.settle(5) == []
    world.nodes["n3"].is_crashed = False
    assert [each.node for each in world.settle() if each.founds] == ["n1"]


def test_cluster_whose_members_are_all_wiped_is_not_founded_anew():
    world = settled()
    world.nodes = World().nodes
    assert world.settle(5) == []
    assert "no etcd member answers" in Rollout.of(world.state).news[0]


@pytest.mark.parametrize("count", [3, 5])
def test_members_that_are_all_down_are_mended_in_turn_though_none_is_ready_alone(count):
    world = settled(count)
    for node in world.nodes.values():
        node.stopped.add(ETCD)
    world.now += 366 * DAY
    world.settle()
    assert (world.active, world.view().healthy) == ([], world.names)


def test_pausing_a_node_that_died_with_the_approval_frees_the_rollout():
    world = settled()
    world.set_flag(SCHEDULER, "new")
    world.control()
    world.nodes["n1"].is_crashed = world.spec["nodes"][0]["paused"] = True
    assert places(world.settle()) == [("kube-scheduler", "n2"), ("kube-scheduler", "n3")]


def test_paused_control_plane_starts_nothing():
    world = settled()
    world.manifest["metadata"]["annotations"] = {"reconciler.gitops/paused": "true"}
    world.set_flag(SCHEDULER, "new")
    assert world.settle() == []


def test_etcd_that_is_held_up_lets_no_other_certificate_run_out():
    world = settled(2)
    world.now += 350 * DAY
    assert {each.component for each in world.settle(30)} == set(COMPONENTS[1:])
