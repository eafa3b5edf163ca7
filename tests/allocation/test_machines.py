from reconciler.allocation.ledger import Ledger
from reconciler.allocation.machines import vlan_address
from reconciler.core.resource import LINODE_GROUP, Key
from reconciler.judge import Context, judge
from tests import resources as make
from tests.machines import MACHINE, cluster, linode, load, machine, member_of, template

HOUR = 3600


def key(name, namespace="web"):
    return Key(LINODE_GROUP, "LinodeMachine", namespace, name)


class Passes:
    """Judges one revision after another, each with the ledger of the last."""

    def __init__(self, *resources):
        self.ledger, self.now = Ledger(), 0
        assert self.apply(*resources) == []

    def apply(self, *resources, after=0, **context):
        self.now += after
        judgement = judge(load(*resources), Context(self.now, ledger=self.ledger, **context))
        self.ledger = judgement.allocation.ledger
        return [finding.rule for finding in judgement.findings]

    def __getitem__(self, name):
        return vlan_address(self.ledger, key(name))


def test_machines_get_the_lowest_free_addresses_in_name_order():
    passes = Passes(machine("bbb"), cluster(), machine("aaa"))
    assert (passes["aaa"], passes["bbb"]) == ("10.0.0.1/11", "10.0.0.2/11")


def test_only_members_of_a_cluster_with_a_vlan_get_a_lease():
    outsiders = machine("aaa", None), machine("bbb", "flat"), machine("ccc", namespace="other")
    assert Passes(cluster(), cluster("flat", use_vlan=False), *outsiders).ledger == Ledger()


def test_each_cluster_has_its_own_addresses():
    passes = Passes(cluster(), cluster("test"), machine("aaa"), machine("bbb", "test"))
    assert passes["aaa"] == passes["bbb"] == "10.0.0.1/11"


def test_own_networks_of_the_same_names_and_addresses_are_left_alone():
    own = (
        make.network_class(),
        make.pool(name="prod"),
        make.network("prod", pool="prod"),
        make.claim("aaa", on="prod"),
    )
    passes = Passes(*own, cluster(), machine("aaa"))
    assert [lease.ip for lease in passes.ledger.leases] == ["10.0.0.1", "10.0.0.1"]


def test_cluster_wide_pool_draws_no_overlap_warning():
    assert Passes(make.pool(namespace=None), cluster(), machine("aaa"))["aaa"] == "10.0.0.1/11"


def test_address_of_a_removed_machine_is_kept_until_the_ttl_ends():
    passes = Passes(cluster(), machine("aaa"))
    passes.apply(cluster(), machine("bbb"))
    assert (passes["aaa"], passes["bbb"]) == (None, "10.0.0.2/11")
    passes.apply(cluster(), machine("bbb"), machine("ccc"), after=HOUR)
    assert passes["ccc"] == "10.0.0.1/11"


def test_machine_that_comes_back_gets_its_address_again():
    passes = Passes(cluster(), machine("bbb"))
    passes.apply()
    passes.apply(cluster(), machine("aaa"), machine("bbb"))
    assert passes["bbb"] == "10.0.0.1/11"


def test_address_is_not_freed_while_the_cloud_has_the_machine():
    passes = Passes(cluster(), machine("aaa"))
    passes.apply(cluster())
    renamed = cluster("live", renamed_from="prod"), machine("bbb", "live")
    passes.apply(*renamed, after=100 * HOUR, in_clouds={key("aaa")})
    assert passes["bbb"] == "10.0.0.2/11"
    passes.apply(*renamed, machine("ccc", "live"))
    assert passes["ccc"] == "10.0.0.1/11"


def test_nodes_have_no_say_in_a_machines_address():
    passes = Passes(cluster(), machine("aaa"))
    reported = {lease[:2] for lease in passes.ledger.leases}
    passes.apply(cluster())
    passes.apply(cluster(), after=HOUR, in_use=reported)
    assert passes.ledger == Ledger()


def test_renaming_a_machine_and_its_cluster_keeps_the_address():
    passes = Passes(cluster(), machine("aaa"), machine("bbb"))
    passes.apply(cluster("live", renamed_from="prod"), machine("new", "live", renamed_from="bbb"))
    assert passes["new"] == "10.0.0.2/11"
    assert len(passes.ledger.leases) == 2


def test_machine_that_leaves_its_cluster_orphans_its_lease():
    passes = Passes(cluster(), machine("aaa"))
    passes.apply(cluster(), machine("aaa", None))
    assert [lease.orphaned for lease in passes.ledger.leases] == [0]


def test_lease_outlasts_a_broken_machine_or_cluster():
    passes = Passes(cluster(), machine("aaa"))
    passes.apply(cluster(), machine("aaa", spec=MACHINE | {"tags": 1}))
    assert passes["aaa"] == "10.0.0.1/11"
    passes.apply(cluster(use_vlan="maybe"), machine("aaa"))
    assert passes["aaa"] == "10.0.0.1/11"


def test_written_lease_moves_a_running_machine_in():
    written = make.written_lease("10.0.0.7", "aaa", "web.linode", on="prod")
    passes = Passes(cluster(), machine("aaa"), written)
    assert passes["aaa"] == "10.0.0.7/11"
    assert passes.apply(cluster(use_vlan=False), written) == ["reference/not-found"]


def test_membership_and_vlan_may_come_from_templates():
    passes = Passes(
        template("base", "LinodeClusterTemplate", cluster()["spec"]),
        linode("LinodeCluster", "prod", None, template="base"),
        template(labels=member_of("prod")),
        machine("aaa", None, spec=None, template="small"),
    )
    assert passes["aaa"] == "10.0.0.1/11"


def test_a_restart_does_not_duplicate_vlan_addresses(project, monkeypatch, tmp_path):
    project.start(make.network_class())
    for number, names in enumerate((["bbb"], ["aaa", "bbb"])):
        monkeypatch.setenv("RECONCILER_CACHE_DIR", str(tmp_path / f"cache-{number}"))
        project.write(make.network_class(), cluster(), *map(machine, names))
        project.push()
        assert project.reconcile("--skip-drivers").code == 0
    specs = [lease["spec"] for lease in project.get("ipaddresslease")]
    held = {spec["ip"]: spec["ipAddressRef"]["name"] for spec in specs}
    assert held == {"10.0.0.1": "bbb", "10.0.0.2": "aaa"}


def test_leases_are_reported_stored_as_valid_documents_and_remembered(project):
    project.start(make.network_class())
    resources = make.network_class(), cluster(), machine("aaa", node="node-1")
    project.write(*resources)
    project.push()
    assert "10.0.0.1" in project.run("reconcile", "--skip-drivers").stdout
    assert "web.linode/aaa" in project.run("history", "10.0.0.1").stdout
    stored = load(*resources, *project.get("ipaddresslease"))
    assert len(stored.resources) == 4
    assert judge(stored, Context(0)).findings == []
