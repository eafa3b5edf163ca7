import pytest

from reconciler.allocation.ledger import Ledger
from reconciler.core.resource import Key, Origin, Resource
from reconciler.drivers.cloud.linode import expand
from reconciler.drivers.cloud.provider import RefusedError, World
from tests.drivers.cloud.passes import remove_everything, unready
from tests.machines import linode as manifest


def rule(label="web", ipv4=("192.0.2.0/24",), **rest):
    common = {"label": label, "action": "ACCEPT", "protocol": "TCP", "ports": "80,443"}
    return common | {"addresses": {"ipv4": list(ipv4)}} | rest


def firewall(*rules, **spec):
    spec = {"enabled": True, "inboundPolicy": "DROP", "inboundRules": list(rules), **spec}
    return manifest("LinodeFirewall", "edge", spec)


def hosts(count):
    return [f"10.0.{number // 256}.{number % 256}" for number in range(count)]


def made(linode):
    return linode.table("firewalls").one()


def existing(linode, **fields):
    theirs = rule("theirs", ipv4=["pl:system:resolvers"])
    rules = {"inbound_policy": "ACCEPT", "outbound_policy": "ACCEPT", "inbound": [theirs]}
    common = {"label": "edge", "status": "disabled", "tags": ["billing"], "rules": rules}
    return linode.table("firewalls").add(common | fields)


def test_addresses_are_merged_normalised_and_sorted(project, linode):
    office = {"ipv4": ["10.0.0.9/32", "9.9.9.9"], "ipv6": ["2001:DB8:0::1"]}
    inline = rule(
        ipv4=["10.0.0.10", "10.0.0.9", "10.1.2.3/16"], addressSetRefs=[{"name": "office"}]
    )
    assert project.start(firewall(inline), manifest("AddressSet", "office", office)).code == 0
    assert [each["addresses"] for each in made(linode)["rules"]["inbound"]] == [
        {"ipv4": ["9.9.9.9/32", "10.0.0.9/32", "10.0.0.10/32", "10.1.0.0/16"]},
        {"ipv6": ["2001:db8::1/128"]},
    ]
    assert project.get("lfw")[0]["status"]["ready"] is True


def test_rule_is_split_at_255_addresses(project, linode):
    assert project.start(firewall(rule(ipv4=hosts(511)))).code == 0
    sizes = [len(each["addresses"]["ipv4"]) for each in made(linode)["rules"]["inbound"]]
    assert sizes == [255, 255, 1]


def test_shared_rules_follow_inline_ones_and_use_the_sets_of_their_own_namespace(project, linode):
    shared = rule("mail", ipv4=[], addressSetRefs=[{"name": "relays"}], description="To relays")
    outcome = project.start(
        firewall(outboundRules=[rule()], outboundRuleRefs=[{"name": "mail", "namespace": "ops"}]),
        manifest("FirewallRule", "mail", shared, namespace="ops"),
        manifest("AddressSet", "relays", {"ipv4": ["198.51.100.1"]}, namespace="ops"),
    )
    assert outcome.code == 0
    first, second = made(linode)["rules"]["outbound"]
    assert (first["label"], second["description"]) == ("web", "To relays")
    assert second["addresses"] == {"ipv4": ["198.51.100.1/32"]}


def test_change_of_an_address_set_rewrites_only_the_rules(project, linode):
    edge = firewall(rule(ipv4=[], addressSetRefs=[{"name": "office"}]))
    project.start(edge, manifest("AddressSet", "office", {"ipv4": ["192.0.2.1"]}))
    project.apply(edge, manifest("AddressSet", "office", {"ipv4": ["192.0.2.2"]}))
    _, rewrite = linode.writes
    assert rewrite.path.endswith("/rules")
    assert rewrite.json["inbound"][0]["addresses"] == {"ipv4": ["192.0.2.2/32"]}


def test_same_rules_in_another_spelling_make_no_write(project, linode):
    project.start(firewall(rule(ipv4=hosts(3))))
    stored = made(linode)["rules"]["inbound"][0]
    stored["addresses"] = {"ipv4": hosts(3)[::-1], "ipv6": []}
    assert project.apply(firewall(rule(ipv4=hosts(3) * 2, ports="80, 443"))).code == 0
    assert len(linode.writes) == 1


def test_firewall_is_disabled_until_the_spec_enables_it(project, linode):
    assert project.start(firewall(rule(), enabled=False)).code == 0
    assert made(linode)["status"] == "disabled"
    project.apply(firewall(rule()))
    assert made(linode)["status"] == "enabled"
    assert not any(each.path.endswith("/rules") for each in linode.writes)


def test_drift_is_repaired_and_the_tags_of_others_are_kept(project, linode):
    project.start(firewall(rule()))
    rules, tags = made(linode)["rules"], [*made(linode)["tags"], "billing"]
    made(linode).update(status="disabled", tags=tags, rules=rules | {"inbound": []})
    assert all(change["drift"] for change in project.reconcile().json["clouds"]["changes"])
    assert linode.table("firewalls").where(status="enabled", tags=tags, rules=rules)


def test_adopted_firewall_gets_its_rules_before_it_is_enabled(project, linode):
    theirs = existing(linode, label="old")
    assert project.start(firewall(rule(), firewallID=theirs["id"])).code == 0
    assert [each.path.endswith("/rules") for each in linode.writes] == [True, False]
    assert (theirs["label"], theirs["status"], theirs["tags"]) == ("edge", "enabled", ["billing"])


def test_firewall_of_the_same_name_that_is_not_ours_is_untouched(project, linode):
    existing(linode)
    assert unready(project.start(firewall(rule()))) == {"LinodeFirewall/edge": "Failed"}
    remove_everything(project)
    project.reconcile()
    assert linode.writes == []


def test_firewall_made_despite_a_lost_reply_is_not_made_again(project, linode):
    linode.lose_reply()
    assert project.start(firewall(rule())).code == 0
    assert len(linode.writes) == 1


def test_firewall_is_deleted_only_when_nothing_stands_behind_it(project, linode):
    project.start(firewall(rule()))
    instance = linode.table("instances").add({"label": "db", "_firewalls": [made(linode)["id"]]})
    remove_everything(project)
    assert unready(project.reconcile("--cloud-wait", "0s")) == {"LinodeFirewall/edge": "InProgress"}
    linode.table("instances").remove(instance["id"])
    assert project.reconcile().code == 0
    assert not linode.table("firewalls")


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (firewall(*[rule()] * 24, outboundRules=[rule(ipv4=hosts(256))]), "comes to 26 rules"),
        (firewall(rule(ipv4=[])), "web has no address"),
        (firewall(inboundRuleRefs=[{"name": "gone"}]), "FirewallRule web/gone, which does not"),
    ],
)
def test_driver_refuses_what_an_exception_let_past_the_gate(body, reason):
    key = Key("infrastructure.cluster.x-k8s.io", "LinodeFirewall", "web", "edge")
    resource = Resource(key, "v1alpha2", body, Origin("edge.yaml"))
    with pytest.raises(RefusedError, match=reason):
        expand(resource, World({key: resource}, Ledger(), {}))
