"""The rules for VLAN ids, through real commands on a real remote."""

import pytest

from tests.resources import claim, network, network_class, pool

HOUR = 3600
CLASS = network_class("700", "600-602")


def net(name, namespace="web", **rest):
    return network(name, namespace, pool=None, **rest)


def test_a_network_takes_the_lowest_id_that_nobody_uses_and_keeps_it(project):
    elsewhere = net("far", None, vlan=600, labels={"role": "storage"})
    project.start(CLASS, elsewhere, net("m"), net("n"), net("z", vlan=601))
    assert project.vlans() == {"far": 600, "z": 601, "m": 602, "n": 700}
    project.apply(network_class("100-800"), net("a"), net("m"), net("n"), net("z"))
    assert project.vlans() == {"a": 100, "z": 601, "m": 602, "n": 700}


def test_an_id_that_was_given_up_rests_for_an_hour(project):
    project.start(CLASS, net("a"))
    project.apply(CLASS)
    project.now += HOUR - 1
    project.apply(CLASS, net("b"))
    project.now += 1
    project.apply(CLASS, net("b"), net("c"))
    assert project.vlans() == {"b": 601, "c": 600}


def test_a_network_that_comes_back_within_the_hour_gets_its_id_again(project):
    project.start(CLASS, net("z", vlan=700))
    project.apply(CLASS)
    project.apply(CLASS, net("z"))
    assert project.vlans() == {"z": 700}


@pytest.mark.parametrize(
    ("labels", "rules"),
    [({"rack": "1"}, ["conflict/vlan-in-use"]), ({"role": "storage"}, [])],
)
def test_two_networks_share_an_id_only_on_interfaces_that_keep_apart(project, labels, rules):
    project.start(CLASS, net("z"))
    outcome = project.apply(CLASS, net("z"), net("new", None, vlan=600, labels=labels))
    assert outcome.rules == rules
    assert all(found["resource"]["name"] == "new" for found in outcome.json["findings"])


def test_a_full_class_leaves_the_network_and_its_claims_pending_with_one_finding(project):
    resources = pool(), net("first"), network(), claim("a")
    assert project.start(network_class("600"), *resources).rules == ["allocation/no-free-vlan"]
    assert (project.vlans(), project.addresses()) == ({"first": 600, "net": None}, {"a": None})
    assert project.apply(CLASS, *resources).code == 0
    assert (project.vlans()["net"], project.addresses()) == (601, {"a": "10.0.0.1"})


def test_outside_its_class_a_written_id_is_refused_and_an_automatic_one_stays(project):
    project.start(CLASS, net("a"))
    assert project.apply(CLASS, net("a", vlan=5)).rules == ["policy/vlan-outside-class"]
    outcome = project.apply(network_class("700"), net("a"), net("b"))
    assert outcome.rules == ["allocation/vlan-outside-class"]
    assert project.vlans() == {"a": 600, "b": 700}
