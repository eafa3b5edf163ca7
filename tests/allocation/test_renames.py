import pytest

from tests.allocation.memory import Memory
from tests.resources import BASE, claim, network, network_class, pool

CLASS = network_class()


def test_renaming_everything_at_once_keeps_addresses_and_ids(project):
    project.start(*BASE, claim("a"), claim("b"))
    renamed = [
        network_class(name="class2", renamed_from="tenants"),
        pool(name="pool2", renamed_from="pool"),
        network("net2", pool="pool2", of="class2", renamed_from="net"),
        claim("z", on="net2", renamed_from="a"),
        claim("b", on="net2"),
    ]
    assert project.apply(*renamed).rules == []
    assert project.addresses() == {"z": "10.0.0.1", "b": "10.0.0.2"}
    assert (project.vlans(), len(project.get("ipaddresslease"))) == ({"net2": 600}, 2)
    commit = project.state_commit()
    project.now += 7200
    assert (project.reconcile().code, project.state_commit()) == (0, commit)


def test_a_rename_crosses_namespaces(project):
    project.start(*BASE, claim("a", "10.0.0.9"))
    moved = [
        pool(namespace="db", renamed_from="web/pool"),
        network(namespace="db", renamed_from="web/net"),
        claim("a", namespace="db", renamed_from="web/a"),
    ]
    assert project.apply(CLASS, *moved).rules == []
    assert (project.addresses("-n", "db"), project.vlans()) == ({"a": "10.0.0.9"}, {"net": 600})


def test_a_new_name_without_the_annotation_is_a_new_claim(project):
    project.start(*BASE, claim("a"))
    project.apply(*BASE, claim("b"))
    assert project.addresses() == {"b": "10.0.0.2"}


def test_a_rename_finds_a_lease_that_is_orphaned_already():
    memory = Memory(*BASE, claim("a", "10.0.0.9"))
    memory.apply(*BASE)
    memory.apply(*BASE, claim("b", renamed_from="a"))
    assert (memory.addresses(), memory.orphans()) == ({"b": "10.0.0.9"}, {})


def test_an_annotation_that_names_nothing_does_nothing():
    assert Memory(*BASE, claim("b", renamed_from="long-gone")).addresses() == {"b": "10.0.0.1"}


def test_a_claim_that_holds_a_lease_does_not_inherit_another():
    memory = Memory(*BASE, claim("a"), claim("b"))
    assert memory.apply(*BASE, claim("b", renamed_from="a")) == []
    assert (memory.addresses(), memory.orphans()) == ({"b": "10.0.0.2"}, {"10.0.0.1": "a"})


def test_a_pool_that_has_leases_does_not_inherit_those_of_another():
    def team(**rest):
        return pool(namespace="db", **rest), network(namespace="db"), claim("b", namespace="db")

    memory = Memory(*BASE, claim("a"), *team())
    assert memory.apply(CLASS, *team(renamed_from="web/pool")) == []
    assert {lease.pool.namespace for lease in memory.ledger.leases} == {"web", "db"}


def test_an_annotation_cannot_point_a_network_at_a_pool_that_was_there_already():
    memory = Memory(*BASE, pool("10.1.0.0/24", name="far"))
    far = pool("10.1.0.0/24", name="far", renamed_from="pool")
    assert memory.apply(CLASS, far, network(pool="far")) == ["policy/ipam-immutable"]


@pytest.mark.parametrize(
    ("resources", "rule"),
    [
        ([claim("a"), claim("b", renamed_from="a")], "conflict/renamed-from"),
        ([claim("b", renamed_from="a"), claim("c", renamed_from="a")], "conflict/renamed-from"),
        ([claim("b", renamed_from="web/")], "policy/renamed-from"),
        ([claim("b", renamed_from="IPAddress/web/a")], "policy/renamed-from"),
        ([network_class(name="other", renamed_from="web/a")], "policy/renamed-from"),
    ],
)
def test_an_annotation_that_cannot_be_true_is_refused(resources, rule):
    memory = Memory(*BASE, claim("a"))
    assert memory.apply(*BASE, *resources) == [rule]
    assert memory.addresses() == {"a": "10.0.0.1"}
