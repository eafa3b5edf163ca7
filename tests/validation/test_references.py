from reconciler.core.resource import NETWORK_GROUP, Key, Origin, Resource
from reconciler.validation.catalog import Catalog, Kind
from reconciler.validation.references import check_references
from reconciler.validation.schema.kind import Reference, Version


def resource(kind, namespace, name, **spec):
    key = Key(NETWORK_GROUP, kind, namespace, name)
    return Resource(key, "v1alpha1", {"spec": spec}, Origin("file.yaml"))


def claim(network, kind="Network", name="claim"):
    return resource("IPAddress", "web", name, networkRef={"kind": kind, "name": network})


def check(*resources, broken=(), excused=(), catalog=None):
    by_key = {each.key: each for each in resources}
    return check_references(
        by_key, broken, catalog or Catalog.builtin(), lambda key: key.name in excused
    )


def test_references_resolve_in_their_own_namespace_or_across_the_cluster():
    networks = resource("Network", "web", "a"), resource("ClusterNetwork", "", "b")
    assert check(claim("a"), claim("b", "ClusterNetwork", "other"), *networks) == []


def test_missing_target_is_reported_at_its_name_with_a_near_one():
    [finding] = check(claim("backedn"), resource("Network", "web", "backend"))
    assert (finding.rule, finding.path) == ("reference/not-found", ("spec", "networkRef", "name"))
    assert finding.message == "spec.networkRef names Network web/backedn, which does not exist"
    assert finding.hint == "Did you mean backend?"


def test_plain_name_is_reported_at_the_field_itself():
    [finding] = check(resource("Network", "web", "a", networkClass="gold"))
    assert finding.path == ("spec", "networkClass")


def test_hint_points_to_another_namespace_or_the_sibling_kind():
    assert "namespace db" in check(claim("a"), resource("Network", "db", "a"))[0].hint
    assert "kind: ClusterNetwork" in check(claim("a"), resource("ClusterNetwork", "", "a"))[0].hint


def test_broken_resource_is_a_target_but_is_not_checked():
    network = resource("Network", "web", "a", networkClass=7, ipam=[])
    assert check(claim("a"), network, broken={network.key}) == []


def test_excused_name_need_not_exist():
    assert check(claim("a"), excused={"a"}) == []


def test_lease_needs_its_network_but_not_its_claim():
    owner = {"kind": "IPAddress", "namespace": "web", "name": "gone"}
    network = {"kind": "Network", "namespace": "web", "name": "a"}
    lease = resource("IPAddressLease", "", "lease", ipAddressRef=owner, networkRef=network)
    assert [finding.path[1] for finding in check(lease)] == ["networkRef"]
    assert check(lease, resource("Network", "web", "a")) == []


def test_each_item_of_a_list_of_references_is_checked():
    field = Reference(("spec", "links", "*", "to"), NETWORK_GROUP, ("Hub",), optional=False)
    version = Version("v1alpha1", dict, references=(field,))
    catalog = Catalog([Kind(NETWORK_GROUP, "Hub", "hubs", False, {"v1alpha1": version})])
    hub = resource("Hub", "", "a", links=[{"to": "a"}, {}, {"to": "b"}])
    assert [finding.path for finding in check(hub, catalog=catalog)] == [("spec", "links", 2, "to")]


def test_every_dangling_reference_is_reported_though_guesses_run_out():
    networks = [resource("Network", "web", f"net-{number}") for number in range(1000)]
    claims = [claim(f"net-{number}x", name=f"c{number}") for number in range(1000)]
    hints = [finding.hint for finding in check(*networks, *claims)]
    assert len(hints) == 1000
    assert hints[0] == "Did you mean net-0?"
    assert hints[-1].startswith("Add that Network")
