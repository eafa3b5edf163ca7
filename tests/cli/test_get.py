import pytest

from reconciler.manifests.parse import parse
from tests.resources import claim, entry, network, network_class, pool, written_lease


def labelled(resource, **labels):
    return resource | {"metadata": resource["metadata"] | {"labels": labels}}


@pytest.fixture
def accepted(project):
    project.start(
        network_class(),
        pool(entry("10.0.0.0/29", via="10.0.0.1")),
        network(),
        labelled(claim("api"), tier="web", flag="y", size="1e3"),
        claim("db"),
        written_lease("10.0.0.6", "later"),
        {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "site"}},
    )
    return project


def test_kind_may_be_a_plural_in_any_case_or_someone_elses(accepted):
    assert accepted.get("IPADDRESSES") == accepted.get("IPAddress") != []
    assert [found["metadata"]["name"] for found in accepted.get("deployments")] == ["site"]
    assert accepted.get("nni") == []
    outcome = accepted.run("get", "ipadress")
    assert (outcome.code, outcome.stderr) == (
        2,
        "Error: ipadress is not a kind; did you mean IPAddress?\n",
    )


def test_name_namespace_and_selector_narrow_the_list(accepted):
    assert accepted.addresses("db") == {"db": "10.0.0.3"}
    assert accepted.addresses("-l", "tier in (web,edge)") == {"api": "10.0.0.2"}
    assert accepted.addresses("web/db", "-A") == {"db": "10.0.0.3"}
    assert accepted.addresses("-n", "other") == {}
    assert "in the namespace other" in accepted.run("get", "ipaddress", "other/db").stderr
    assert accepted.run("get", "ipaddress", "nobody").code == 1


def test_empty_list_says_when_no_pass_has_accepted_anything(project):
    project.run("init")
    assert "run `reconciler reconcile`" in project.run("get", "ipaddresses").stderr


def test_table_of_pools_shows_their_use(accepted):
    titles, cells = map(str.split, accepted.run("get", "ipaddresspools").stdout.splitlines())
    row = dict(zip(titles, cells, strict=True))
    assert (row["SIZE"], row["LEASED"], row["ORPHANED"], row["FREE"]) == ("6", "2", "0", "2")


def test_leases_include_written_ones_that_wait_for_their_claim(accepted):
    leases = accepted.get("ipaddresslease")
    holders = {lease["spec"]["ip"]: lease["spec"]["ipAddressRef"]["name"] for lease in leases}
    assert holders == {"10.0.0.2": "api", "10.0.0.3": "db", "10.0.0.6": "later"}


def test_orphaned_lease_shows_since_when(accepted):
    accepted.apply(network_class(), pool(entry("10.0.0.0/29", via="10.0.0.1")), network())
    statuses = [lease["status"] for lease in accepted.get("ipaddresslease")]
    assert statuses == [{"orphaningTimestamp": "2027-01-15T08:00:00Z"}] * 2


def test_yaml_reads_back_as_the_json(accepted):
    documents = parse("out.yaml", accepted.run("get", "ipaddress", "-o", "yaml").stdout.encode())[0]
    assert [document.body for document in documents] == accepted.get("ipaddress")
