from ipaddress import ip_address

import pytest

from tests.drivers.cloud import linode_clusters
from tests.drivers.cloud.linode_clusters import (
    apply_approved,
    complaint,
    endpoint,
    master,
    writes_of_a_pass,
)
from tests.drivers.cloud.passes import remove_everything, unready
from tests.simulators.linode.akamai import CREDENTIALS
from tests.simulators.linode.instances import destroy

ZONE = "example.com"


class Zone:
    def cluster(self, **fields):
        dns = {"loadBalancerType": "dns", "dnsRootDomain": ZONE, "dnsProvider": self.provider}
        return linode_clusters.cluster(**dns | fields)

    def addresses(self, name="prod"):
        records = [each for each in self.records() if each[0] == name and each[1] != "TXT"]
        return sorted(str(ip_address(value)) for _, _, value, _ in records)


class AtLinode(Zone):
    provider = "linode"

    def __init__(self, account):
        self._id = account.table("domains").add({"domain": ZONE})["id"]
        self.table = account.table("records")

    def add(self, name, type, value):
        record = {"name": name, "type": type, "target": value, "ttl_sec": 300}
        self.table.add(record | {"_domain": self._id})

    def records(self):
        return [(row["name"], row["type"], row["target"], row["ttl_sec"]) for row in self.table]


class AtAkamai(Zone):
    provider = "akamai"

    def __init__(self, account):
        account.table("akamai-zones").add({}, id=ZONE)
        self.table = account.table("recordsets")

    def add(self, name, type, value):
        key = f"{name}.{ZONE}", type
        if key not in self.table:
            self.table.add({"name": key[0], "type": type, "ttl": 300, "rdata": []}, id=key)
        self.table[key]["rdata"].append(value)

    def records(self):
        return [
            (row["name"].removesuffix(f".{ZONE}"), row["type"], value, row["ttl"])
            for row in self.table
            for value in row["rdata"]
        ]


@pytest.fixture(params=[AtLinode, AtAkamai])
def zone(request, linode, monkeypatch):
    for name, value in CREDENTIALS.items():
        monkeypatch.setenv(name, value)
    return request.param(linode)


def public(linode):
    pairs = [(row["ipv4"][0], row["ipv6"].partition("/")[0]) for row in linode.table("instances")]
    return sorted(address for pair in pairs for address in pair)


def test_per_machine_updates_leave_no_stray_records(project, linode, zone):
    linode.latency = 0.002
    prod = zone.cluster()
    assert project.start(prod, *map(master, ["cp-0", "cp-1", "cp-2"])).code == 0
    assert zone.addresses() == public(linode)
    assert apply_approved(project, prod, *map(master, ["cp-2", "cp-3", "cp-4"])).code == 0
    assert zone.addresses() == public(linode)
    assert len(zone.records()) == 7
    assert endpoint(project) == {"host": "prod.example.com", "port": 6443}
    assert writes_of_a_pass(project, linode) == []


@pytest.mark.parametrize("refusals", [0, 1], ids=["replaced at once", "replaced later"])
def test_an_externally_deleted_instance_leaves_no_dns_record_behind(
    project, linode, zone, refusals
):
    project.start(zone.cluster(), master("cp-0"), master("cp-1"))
    destroy(linode, next(iter(linode.table("instances"))))
    linode.fail("POST .*/instances$", 400, times=refusals)
    project.reconcile()
    assert len(linode.table("instances")) == 2 - refusals
    assert zone.addresses() == public(linode)
    assert project.reconcile().code == 0
    assert zone.addresses() == public(linode)


def test_same_named_clusters_do_not_collide_in_one_zone(project, linode, zone):
    outcome = project.start(zone.cluster(namespace="one"), zone.cluster(namespace="two"))
    assert "Choose another name with dnsUniqueIdentifier" in complaint(outcome)
    assert len(zone.records()) == 1
    loser = outcome.json["clouds"]["unready"][0]["namespace"]
    (winner,) = {"one", "two"} - {loser}
    apart = zone.cluster(namespace=loser, dnsUniqueIdentifier="b")
    assert project.apply(zone.cluster(namespace=winner), apart).code == 0
    assert sorted(record[:2] for record in zone.records()) == [("prod", "TXT"), ("prod-b", "TXT")]


def test_the_records_of_others_are_never_touched(project, linode, zone):
    zone.add("www", "A", "192.0.2.1")
    taken = project.start(zone.cluster(dnsSubDomainOverride="www"))
    assert "www.example.com has a record of type A" in complaint(taken)
    assert linode.writes == []

    assert apply_approved(project, zone.cluster(), master("cp-0")).code == 0
    zone.add("prod", "A", "192.0.2.2")
    remove_everything(project)
    assert project.reconcile().code == 0
    assert [record[2] for record in zone.records()] == ["192.0.2.1", "192.0.2.2"]


def test_a_lost_claim_is_written_again(project, linode, zone):
    project.start(zone.cluster(), master("cp-0"))
    before = sorted(zone.records())
    zone.table.remove_where(type="TXT")
    assert project.reconcile().code == 0
    assert sorted(zone.records()) == before


def test_a_ttl_that_is_rounded_still_converges(project, linode, zone):
    project.start(zone.cluster(), master("cp-0"))
    assert project.apply(zone.cluster(dnsTTLsec=1000), master("cp-0")).code == 0
    kept = {"linode": 3600, "akamai": 1000}[zone.provider]
    assert {record[3] for record in zone.records()} == {kept}
    assert writes_of_a_pass(project, linode) == []


def test_a_former_name_serves_until_its_deletion_is_approved(project, linode, zone):
    project.start(zone.cluster(), master("cp-0"))
    moved = zone.cluster(dnsSubDomainOverride="API"), master("cp-0")
    assert unready(project.apply(*moved)) == {"LinodeCluster/prod": "NeedsApproval"}
    assert zone.addresses() == zone.addresses("api") == public(linode)
    assert apply_approved(project, *moved).code == 0
    assert {record[0] for record in zone.records()} == {"api"}


def test_lost_replies_duplicate_no_record(project, linode, zone, monkeypatch):
    monkeypatch.setattr("random.uniform", lambda *_: 0)
    for nth in (1, 3):
        linode.lose_reply("(POST|PUT) .*(records|types)", nth=nth)
    assert project.start(zone.cluster(), master("cp-0")).code == 0
    assert sorted(record[1] for record in zone.records()) == ["A", "AAAA", "TXT"]


def test_the_zone_must_exist(project, linode, zone):
    outcome = project.start(zone.cluster(dnsRootDomain="example.org"))
    assert "correct dnsRootDomain" in complaint(outcome)
    assert linode.writes == []


def test_a_dns_token_reaches_a_zone_in_another_account(project, linode, secrets_dir):
    zone = AtLinode(linode.add_account("for-dns"))
    own = linode.add_account("for-the-rest")
    folder = secrets_dir / "web" / "tokens"
    folder.mkdir(parents=True)
    (folder / "apiToken").write_text("for-the-rest")
    (folder / "dnsToken").write_text("for-dns")
    prod = zone.cluster(spec={"credentialsRef": {"name": "tokens"}})
    assert project.start(prod, master("cp-0")).code == 0
    assert zone.addresses() == public(own) != []


def test_missing_akamai_credentials_are_named(project, linode, monkeypatch):
    for name in CREDENTIALS:
        monkeypatch.delenv(name, raising=False)
    assert "AKAMAI_CLIENT_SECRET" in complaint(project.start(AtAkamai(linode).cluster()))
    assert linode.requests == []
