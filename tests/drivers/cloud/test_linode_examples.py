"""Cluster API's example files, filled in and given three machines, from creation to deletion."""

import re

import pytest
import yaml

from reconciler.drivers.cloud import engine
from tests.drivers.cloud.linode_scenario import NAMESPACE, resource, write_secret
from tests.drivers.cloud.passes import approve_deletions, unready
from tests.shared import shared
from tests.simulators.linode import instances

SETTINGS = {
    "CLUSTER_NAME": "prod",
    "LINODE_REGION": "us-ord",
    "LINODE_CONTROL_PLANE_MACHINE_TYPE": "g6-standard-4",
    "LINODE_MACHINE_TYPE": "g6-standard-2",
    "LINODE_FIREWALL_ENABLED": "true",
    "FORCE_DELETE_OBJ_BUCKETS": "true",
}
_INNERMOST_VARIABLE = re.compile(r"\$\{(\w+)(?::=([^${}]*))?\}")


def filled_in(text, settings):
    while _INNERMOST_VARIABLE.search(text):
        text = _INNERMOST_VARIABLE.sub(lambda match: settings.get(match[1], match[2] or ""), text)
    return text


def machine(name, template):
    labels = {"cluster.x-k8s.io/cluster-name": "prod"}
    labels |= {"cluster.x-k8s.io/control-plane": ""} if template == "prod-cp" else {}
    annotations = {"reconciler.gitops/template": template}
    spec = {"placementGroupRef": {"name": "prod"}}
    return resource("LinodeMachine", name, spec, labels=labels, annotations=annotations)


def examples(worker_tags=(), **settings):
    files = sorted(shared("upstream/linode/examples").glob("*.yaml"))
    texts = [filled_in(file.read_text(), SETTINGS | settings) for file in files]
    documents = [document for text in texts for document in yaml.safe_load_all(text)]
    for document in documents:
        document["metadata"]["namespace"] = NAMESPACE
        if (document["kind"], document["metadata"]["name"]) == ("LinodeMachineTemplate", "prod"):
            document["spec"]["template"]["spec"]["tags"] = list(worker_tags)
    machines = {"cp-0": "prod-cp", "cp-1": "prod-cp", "worker-0": "prod"}
    return documents + [machine(*each) for each in machines.items()]


@pytest.fixture
def account(project, linode, secrets_dir):
    """The examples' own, once they have been created in it."""
    account = linode.add_account("token-of-prod")
    write_secret(secrets_dir, "prod-credentials", apiToken="token-of-prod")
    linode.polls = 1
    outcome = project.start(*examples())
    assert (outcome.code, unready(outcome)) == (0, {})
    return account


def census(account):
    return {name: len(table) for name, table in account.tables.items() if len(table)}


def backends(account):
    return sorted(node["address"] for node in account.table("nodes"))


def control_plane(account):
    machines = [row for row in account.table("instances") if row["label"].startswith("cp-")]
    return sorted(f"{row['ipv4'][1]}:6443" for row in machines)


def assert_converged(project, linode):
    with linode.watching() as requests:
        outcome = project.reconcile()
    assert (outcome.code, outcome.json["clouds"]["changes"]) == (0, [])
    assert not [request for request in requests if request.is_write]


def test_the_examples_are_created(project, linode, account, secrets_dir):
    assert census(account) == {
        **dict.fromkeys(["vpcs", "subnets", "groups", "nodebalancers", "nodebalancer-configs"], 1),
        **dict.fromkeys(["firewalls", "nodes", "buckets"], 2),
        "instances": 3,
        "profiles": 3,
        "disks": 6,
        "keys": 4,
    }
    assert census(linode.account) == {}
    firewall = account.table("firewalls").one(label="prod")
    assert {
        row["label"]: (row["type"], row["status"], row["_firewalls"])
        for row in account.table("instances")
    } == {
        "cp-0": ("g6-standard-4", "running", [firewall["id"]]),
        "cp-1": ("g6-standard-4", "running", [firewall["id"]]),
        "worker-0": ("g6-standard-2", "running", [firewall["id"]]),
    }
    assert backends(account) == control_plane(account)
    assert len(account.table("subnets").one()["linodes"]) == 3
    assert len(account.table("groups").one()["members"]) == 3
    secret = (secrets_dir / NAMESPACE / "prod-obj-key" / "secret").read_text()
    assert account.table("keys").where(_secret=secret)
    assert all(each["status"]["ready"] for each in project.get("linodemachine"))
    assert_converged(project, linode)


def test_changes_reach_the_objects_and_replace_none(project, linode, account):
    ids = {name: set(table.rows) for name, table in account.tables.items()}

    assert project.apply(*examples(["blue"], APISERVER_PORT='"7443"')).code == 0

    rules = account.table("firewalls").one(label="prod-nb")["rules"]["inbound"]
    assert {rule["ports"] for rule in rules} == {"7443"}
    tagged = [row["label"] for row in account.table("instances") if "blue" in row["tags"]]
    assert tagged == ["worker-0"]
    assert {name: set(account.table(name).rows) for name in ids} == ids
    assert_converged(project, linode)


def test_plan_is_the_same_when_objects_are_needed_before_their_turn(project, account, monkeypatch):
    account.table("firewalls").one(label="prod")["rules"]["inbound_policy"] = "ACCEPT"
    instances.destroy(account, account.table("instances").one(label="cp-1"))
    at_once = project.run("plan", "--format", "json").json["clouds"]
    monkeypatch.setattr(engine, "_PLANNED_AT_ONCE", 1)
    one_by_one = project.run("plan", "--format", "json").json["clouds"]
    assert len(at_once["changes"]) > 1
    assert sorted(map(str, one_by_one.pop("changes"))) == sorted(map(str, at_once.pop("changes")))
    assert one_by_one == at_once


def test_drift_is_planned_and_repaired(project, linode, account):
    before, firewall = census(account), account.table("firewalls").one(label="prod")
    firewall["rules"]["inbound_policy"] = "ACCEPT"
    account.table("buckets").one(label="prod")["_access"]["acl"] = "public-read"
    account.table("keys").remove(next(iter(account.table("keys")))["id"])
    instances.destroy(account, account.table("instances").one(label="cp-1"))

    with linode.watching() as requests:
        changes = project.run("plan", "--format", "json").json["clouds"]["changes"]
    assert not [request for request in requests if request.is_write]
    assert {change["resource"]["kind"] for change in changes if change["drift"]} >= {
        *("LinodeFirewall", "LinodeMachine", "LinodeObjectStorageBucket", "LinodeObjectStorageKey")
    }

    assert project.reconcile().code == 0
    assert census(account) == before
    assert firewall["rules"]["inbound_policy"] == "DROP"
    assert account.table("buckets").one(label="prod")["_access"]["acl"] == "private"
    assert backends(account) == control_plane(account)
    assert_converged(project, linode)


def test_deletion_waits_for_approval_and_goes_in_dependency_order(project, linode, account):
    account.table("buckets").one(label="prod")["_objects"]["snapshot", "null"] = b"data"
    mass_removal = project.apply().json["plan"]["hold"]
    assert project.run("approve", mass_removal["digest"]).code == 0
    held = project.reconcile()
    assert held.code == 1
    survivors = ("instances", "buckets", "vpcs", "groups", "nodebalancers")
    assert [census(account)[name] for name in survivors] == [3, 2, 1, 1, 1]

    approve_deletions(project, held)
    with linode.watching() as requests:
        assert project.reconcile().code == 0

    assert census(account) == {}
    deleted = [request.path.split("/") for request in requests if request.method == "DELETE"]
    order = ["buckets" if "buckets" in path else path[-2] for path in deleted]
    after_machines = order[len(order) - order[::-1].index("instances") :]
    assert {"vpcs", "groups", "firewalls"} <= set(after_machines)
    assert order.index("buckets") < order.index("keys")
    refused = [request for request, reply in linode.log if request.is_write and reply.status >= 400]
    assert refused == []
