"""The rules for addresses, through real commands on a real remote."""

import pytest

from tests.resources import BASE, claim, entry, network, network_class, pool, written_lease

HOUR = 3600
CLASS = network_class()


def on(*entries, **rest):
    return CLASS, pool(*entries, **rest), network()


def orphans(project):
    leases = [one for one in project.get("ipaddresslease") if one.get("status")]
    return {one["spec"]["ip"]: one["status"]["orphaningTimestamp"] for one in leases}


def severities(outcome):
    return [(finding["rule"], finding["severity"]) for finding in outcome.json["findings"]]


def reason(project, name):
    status = project.get("ipaddress", name)[0]["status"]
    return status["phase"], status["conditions"][0]["reason"]


def test_a_lease_stays_when_its_pool_widens_and_when_it_turns_static(project):
    project.start(*on(entry("10.0.0.0/24", "10.0.0.50-10.0.0.60")), claim("a"), claim("b"))
    assert project.apply(*on("10.0.0.0/16"), claim("a"), claim("b", "10.0.0.51")).code == 0
    assert project.addresses() == {"a": "10.0.0.50", "b": "10.0.0.51"}
    assert orphans(project) == {}


def test_editing_the_address_or_the_network_orphans_the_lease_and_makes_another(project):
    base = *BASE, pool("10.1.0.0/24", name="far"), network("far", pool="far")
    project.start(*base, claim("a", "10.0.0.5"), claim("b"))
    project.apply(*base, claim("a", "10.0.0.6"), claim("b", on="far"))
    assert project.addresses() == {"a": "10.0.0.6", "b": "10.1.0.1"}
    assert set(orphans(project)) == {"10.0.0.1", "10.0.0.5"}


def test_ipam_can_be_added_but_not_pointed_elsewhere(project):
    base = CLASS, pool(), pool("10.1.0.0/24", name="far")
    project.start(*base, network(pool=None))
    assert project.apply(*base, network(), claim("a")).code == 0
    assert project.apply(*base, network(pool="far")).rules == ["policy/ipam-immutable"]
    assert project.addresses() == {"a": "10.0.0.1"}


def test_static_claims_go_first_then_auto_ones_by_namespace_and_name(project):
    claims = [
        claim(name, ip, namespace, kind="ClusterNetwork")
        for name, ip, namespace in [
            ("a", None, "y"),
            ("c", None, "x"),
            ("b", None, "x"),
            ("z", "10.0.0.1", "z"),
        ]
    ]
    project.start(pool(namespace=None), network(namespace=None), *claims)
    expected = {"z": "10.0.0.1", "b": "10.0.0.2", "c": "10.0.0.3", "a": "10.0.0.4"}
    assert project.addresses() == expected


def test_entries_fill_in_written_order_and_overlapping_ranges_count_once(project):
    first = entry("10.9.0.0/24", "10.9.0.6-10.9.0.7", "10.9.0.5-10.9.0.6")
    project.start(*on(first, "10.0.0.0/30"), *map(claim, "abcd"))
    assert list(project.addresses().values()) == ["10.9.0.5", "10.9.0.6", "10.9.0.7", "10.0.0.1"]
    assert project.get("ipaddresspool")[0]["status"]["size"] == 5


def test_network_and_broadcast_addresses_are_leased_only_in_a_31_or_a_32(project):
    whole = entry("10.0.0.0/30", "10.0.0.0-10.0.0.3")
    project.start(*on(whole, "10.0.1.0/31", "10.0.2.0/32"), *map(claim, "abcdef"))
    expected = ["10.0.0.1", "10.0.0.2", "10.0.1.0", "10.0.1.1", "10.0.2.0", None]
    assert list(project.addresses().values()) == expected


def test_a_gateway_goes_only_to_a_static_claim(project):
    base = on(entry("10.0.0.0/24", via="10.0.0.1"))
    project.start(*base, claim("a"))
    project.apply(*base, claim("a"), claim("router", "10.0.0.1"))
    assert project.addresses() == {"a": "10.0.0.2", "router": "10.0.0.1"}


@pytest.mark.parametrize("ip", ["10.0.0.0", "10.0.0.10", "10.0.0.255", "10.7.0.1"])
def test_a_static_address_must_be_allocatable(project, ip):
    ranges = entry("10.0.0.0/24", "10.0.0.0-10.0.0.9", "10.0.0.250-10.0.0.255")
    project.write(*on(ranges), claim("a", ip))
    (finding,) = project.run("validate", "--format", "json").json["findings"]
    assert (finding["rule"], finding["path"]) == ("allocation/outside-pool", "spec.static.ip")


def test_an_address_leased_or_orphaned_is_unique_across_a_pool_and_across_a_vlan(project):
    base = [
        pool(namespace=None),
        pool(namespace=None, name="twin"),
        network("one", None, vlan=5, labels={"rack": "1"}),
        network("same-pool", None),
        network("same-vlan", None, pool="twin", vlan=5, labels={"rack": "2"}),
    ]

    def user(name, of):
        return claim(name, on=of, kind="ClusterNetwork")

    project.start(*base, user("a", "one"), user("b", "one"))
    project.apply(*base, user("b", "one"), user("c", "same-pool"), user("d", "same-vlan"))
    assert project.addresses() == {"b": "10.0.0.2", "c": "10.0.0.3", "d": "10.0.0.3"}


def test_pools_of_different_namespaces_overlap_freely(project):
    other = pool(namespace="db"), network(namespace="db"), claim("b", namespace="db")
    assert project.start(*BASE, claim("a"), *other).rules == []
    assert project.addresses() == {"a": "10.0.0.1", "b": "10.0.0.1"}
    outcome = project.apply(*BASE, claim("a"), *other, pool(name="twin"))
    assert (outcome.code, severities(outcome)) == (0, [("conflict/pools-overlap", "warning")])


def test_a_deleted_claim_keeps_its_address_until_the_ttl_that_it_took_ends(project):
    project.start(*on(ttl="2h"), claim("a"))
    project.apply(*on(ttl="1s"))
    assert orphans(project) == {"10.0.0.1": "2027-01-15T08:00:00Z"}
    project.now += 2 * HOUR - 1
    project.apply(*on(ttl="1s"), claim("b"))
    project.now += 1
    project.apply(*on(ttl="1s"), claim("b"), claim("c"))
    assert project.addresses() == {"b": "10.0.0.2", "c": "10.0.0.1"}


def test_a_claim_that_comes_back_gets_its_address_again(project):
    project.start(*BASE, claim("z", "10.0.0.9"))
    project.apply(*BASE)
    project.apply(*BASE, claim("z"))
    assert (project.addresses(), orphans(project)) == ({"z": "10.0.0.9"}, {})


def test_only_a_claim_that_ignores_the_ttl_takes_an_orphan_early(project):
    project.start(*BASE, claim("a"))
    assert project.apply(*BASE, claim("b", "10.0.0.1")).rules == ["allocation/address-in-use"]
    assert project.apply(*BASE, claim("b", "10.0.0.1", take=True)).code == 0
    assert (project.addresses(), orphans(project)) == ({"b": "10.0.0.1"}, {})


def test_a_written_lease_reserves_its_address_and_its_claim_keeps_it_afterwards(project):
    written = written_lease("10.0.0.1", "z")
    project.start(*BASE, written, claim("a"))
    project.now += 100 * HOUR
    rival = claim("b", "10.0.0.1", take=True)
    assert project.apply(*BASE, written, claim("a"), rival).rules == ["allocation/address-in-use"]
    project.apply(*BASE, written, claim("a"), claim("z"))
    project.apply(*BASE, claim("a"), claim("z"))
    assert project.addresses() == {"a": "10.0.0.2", "z": "10.0.0.1"}


def test_a_written_lease_that_is_removed_unused_frees_its_address_at_once(project):
    project.start(*BASE, written_lease("10.0.0.1", "z"))
    project.apply(*BASE, claim("a"))
    assert project.addresses() == {"a": "10.0.0.1"}


def test_a_written_lease_that_nearly_names_a_new_claim_gets_a_warning_at_the_gate(project):
    written = written_lease("10.0.0.8", "cahce"), written_lease("10.0.0.9", "printer")
    project.write(*BASE, claim("cache"), *written)
    (finding,) = project.run("validate", "--format", "json").json["findings"]
    assert (finding["severity"], finding["path"]) == ("warning", "spec.ipAddressRef.name")
    assert "web/cahce does not exist, and cache gets another address" in finding["message"]


def test_an_existing_lease_beats_a_written_one(project):
    project.start(*BASE, claim("a"))
    written = written_lease("10.0.0.1", "b"), written_lease("10.0.0.9", "a")
    outcome = project.apply(*BASE, claim("a"), claim("b"), *written)
    assert set(outcome.rules) == {"allocation/address-in-use", "allocation/written-lease-unused"}
    assert project.addresses() == {"a": "10.0.0.1", "b": None}


@pytest.mark.parametrize(
    ("ip", "rule", "why"),
    [
        (None, "allocation/pool-full", "NoFreeIPAddress"),
        ("10.0.0.1", "allocation/address-in-use", "AddressInUse"),
    ],
)
def test_an_unserved_claim_fails_the_gate_but_is_accepted_as_pending(project, ip, rule, why):
    base = on("10.0.0.1/32")
    project.start(*base, claim("z"))
    project.git("fetch")
    project.write(*base, claim("z"), claim("a", ip))
    gate = project.run("validate", "--format", "json")
    assert (gate.code, severities(gate)) == (1, [(rule, "error")])
    project.push()
    assert project.reconcile().code == 1
    assert reason(project, "a") == ("Pending", why)

    assert severities(project.apply(*base, claim("a", ip))) == [(rule, "warning")]
    project.now += HOUR
    assert project.reconcile().code == 0
    assert project.addresses() == {"a": "10.0.0.1"}


def test_a_pool_shrunk_below_a_lease_fails_the_gate_and_the_lease_stays(project):
    project.start(*BASE, claim("a"))
    project.git("fetch")
    project.write(*on(entry("10.0.0.0/24", "10.0.0.50-10.0.0.60")), claim("a"), claim("b"))
    gate = project.run("validate", "--format", "json")
    assert (gate.code, gate.rules) == (1, ["allocation/lease-outside-pool"])
    project.push()
    project.reconcile()
    assert project.addresses() == {"a": "10.0.0.1", "b": "10.0.0.50"}
    assert severities(project.run("plan", "--format", "json")) == [(gate.rules[0], "warning")]


def test_moving_and_reordering_files_changes_no_lease(project):
    project.start(*BASE, claim("a"), claim("b"))
    leases = project.get("ipaddresslease")
    project.write(claim("b"), claim("a"), file="a/first.yaml")
    project.apply(*reversed(BASE))
    assert project.get("ipaddresslease") == leases


def test_a_refused_revision_loses_no_lease(project):
    project.start(*BASE, claim("a"), claim("b"))
    assert project.apply(*on("10.0.0.0/33"), claim("a")).code == 1
    project.now += 2 * HOUR
    project.reconcile()
    assert (project.addresses(), orphans(project)) == ({"a": "10.0.0.1", "b": "10.0.0.2"}, {})
