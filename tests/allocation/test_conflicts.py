"""What resources do to each other: clashes are found, and a broken one harms no other."""

import pytest

from tests.allocation.memory import Memory, as_yaml, load
from tests.resources import BASE, claim, entry, network, network_class, pool, written_lease

CLASS = network_class()
TWINS = pool(namespace=None), pool(namespace=None, name="twin")


def rack(name, vlan, of="pool"):
    return network(name, None, pool=of, vlan=vlan, labels={"rack": name})


def user(name, on, ip=None, **rest):
    return claim(name, ip, on=on, kind="ClusterNetwork", **rest)


@pytest.mark.parametrize(
    ("entries", "blamed"),
    [
        (["10.0.0.0/24", "10.0.1.0/24"], []),
        (["10.0.0.0/24", "10.0.0.0/24"], [1]),
        (["10.0.0.0/16", "10.0.0.0/24", "10.0.2.0/24"], [1, 2]),
        ([entry("10.0.0.0/16", "10.0.9.1-10.0.9.9"), "10.0.1.0/24"], [1]),
        ([entry("10.0.0.0/24", f"10.0.0.{n}1-10.0.0.{n}9") for n in (1, 2)], []),
    ],
)
def test_each_entry_that_overlaps_another_is_found(entries, blamed):
    memory = Memory()
    assert memory.apply(pool(*entries)) == ["conflict/pool-entries-overlap"] * len(blamed)
    assert [finding.path[2] for finding in memory.findings] == blamed


@pytest.mark.parametrize(
    ("one", "other", "count"),
    [("a", "a", 1), ("a", None, 1), (None, "a", 1), (None, None, 1), ("a", "b", 0)],
)
def test_overlapping_pools_warn_if_one_namespace_can_use_both(one, other, count):
    pools = pool(namespace=one), pool("10.0.0.128/25", name="inner", namespace=other)
    assert Memory().apply(*pools) == ["conflict/pools-overlap"] * count


@pytest.mark.parametrize("resource", [claim("a"), written_lease("10.0.0.1", "a")])
def test_a_network_without_a_pool_has_no_address_to_give(resource):
    assert Memory().apply(CLASS, network(pool=None), resource) == ["reference/no-pool"]


@pytest.mark.parametrize("second", [("10.0.0.1", "b"), ("10.0.0.2", "a")])
def test_one_lease_may_be_written_for_each_address_and_each_claim(second):
    written = written_lease("10.0.0.1", "a"), written_lease(*second)
    assert Memory().apply(*BASE, *written) == ["conflict/written-lease"]


def test_a_written_gateway_leaves_its_auto_claim_pending():
    memory, gated = Memory(), pool(entry("10.0.0.0/24", via="10.0.0.1"))
    rules = memory.apply(CLASS, gated, network(), claim("a"), written_lease("10.0.0.1", "a"))
    assert (rules, memory.addresses()) == (["allocation/outside-pool"], {})


def test_a_lease_takes_the_ttl_that_is_written_for_it():
    memory = Memory(*BASE, claim("a"), claim("b"), written_lease("10.0.0.9", "a", ttl="5m"))
    assert {one.claim.name: one.ttl for one in memory.ledger.leases} == {"a": "5m", "b": "1h"}


def test_a_written_lease_holds_while_its_network_waits_for_a_vlan_id():
    memory, waiting = Memory(), (network("waits"), written_lease("10.0.0.1", "z", on="waits"))
    memory.apply(network_class("600"), pool(), network(), claim("a"), *waiting)
    assert memory.addresses() == {"a": "10.0.0.2"}


@pytest.mark.parametrize("staying", [[user("b", "y")], []], ids=["leased", "orphaned"])
def test_networks_that_hold_one_address_cannot_join_one_vlan(staying):
    memory, base = Memory(), (*TWINS, rack("x", 5), user("a", "x"))
    memory.apply(*base, rack("y", 6, "twin"), user("b", "y"))
    assert "conflict/address-shared" in memory.apply(*base, rack("y", 5, "twin"), *staying)
    assert memory.vlans() == {"x": 5, "y": 6}


def test_taking_an_orphan_clears_the_way_for_an_earlier_claim_too():
    base = *TWINS, rack("x", 5), rack("same-vlan", 5, "twin"), rack("same-pool", 6)
    memory = Memory()
    memory.apply(*base, user("old", "x"))
    taker = user("b", "same-pool", "10.0.0.1", take=True)
    memory.apply(*base, user("a", "same-vlan", "10.0.0.1"), taker)
    assert memory.addresses() == {"a": "10.0.0.1", "b": "10.0.0.1"}


def test_the_hint_offers_an_address_that_is_still_free():
    memory = Memory(*BASE, claim("a"))
    memory.apply(*BASE, claim("a"), claim("b", "10.0.0.1"), claim("c"))
    assert memory.findings[0].hint == "Use type: Auto, or a free address such as 10.0.0.3."


@pytest.mark.parametrize("broken", range(4), ids=["class", "pool", "network", "claim"])
@pytest.mark.parametrize("is_readable", [True, False])
def test_a_broken_resource_causes_one_finding_and_loses_no_lease(broken, is_readable):
    resources = [*BASE, claim("a"), claim("b", "10.0.0.9"), written_lease("10.0.0.7", "c")]
    memory = Memory(*resources)
    damaged = as_yaml([resources.pop(broken) | {"oops": 1}]) + (b"" if is_readable else b"\n]")
    judgement = memory.judge(load({"good.yaml": as_yaml(resources), "bad.yaml": damaged}))
    assert [finding.origin.file for finding in judgement.findings] == ["bad.yaml"]
    assert judgement.allocation.ledger == memory.ledger
