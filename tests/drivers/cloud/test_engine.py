"""The engine as the commands show it: previews, approvals, annotations and the lock."""

import signal
import subprocess
import sys
import time

import pytest

from reconciler.drivers.cloud import engine
from tests.drivers.cloud.passes import approve_deletions, unready
from tests.machines import MACHINE, machine
from tests.machines import linode as manifest

WEB = machine("web", None, MACHINE)


def vpc(name="prod", annotations=(), **spec):
    subnets = [{"label": "front", "ipv4": "10.0.0.0/24"}]
    resource = manifest("LinodeVPC", name, {"region": "us-ord", "subnets": subnets, **spec})
    resource["metadata"]["annotations"] = {
        f"reconciler.gitops/{flag}": value for flag, value in dict(annotations).items()
    }
    return resource


BYSTANDER = manifest("LinodePlacementGroup", "apart", {"region": "us-ord"})
KEPT = vpc(annotations={"keep": "true"})


def ids(linode, table="vpcs"):
    return [row["id"] for row in linode.table(table)]


def accept(project, *resources):
    project.write(*resources)
    project.push()
    assert project.reconcile("--skip-drivers").code == 0


def propose(project, *resources):
    project.write(*resources)
    project.commit()


def test_plan_shows_drift_and_writes_nothing(project, linode):
    project.start(vpc())
    linode.table("vpcs").one()["label"] = "meddled"
    state = project.state_commit()
    with linode.watching() as requests:
        shown = project.run("plan").stdout
    assert "(drift)" in shown
    assert 'label: "meddled" -> "prod"' in shown
    assert not any(each.is_write for each in requests)
    assert project.state_commit() == state


@pytest.mark.parametrize("format_", ["text", "markdown"])
def test_check_shows_fields_and_asks_no_cloud(project, linode, monkeypatch, format_):
    project.start(vpc())
    monkeypatch.delenv("LINODE_TOKEN")
    propose(project, vpc(description="The shop"))
    with linode.watching() as requests:
        outcome = project.run("check", "--base", "HEAD~", "--format", format_)
    assert (outcome.code, requests) == (0, [])
    assert "vpc prod" in outcome.stdout
    assert "The shop" in outcome.stdout


def test_without_credentials_plan_carries_on_and_nothing_is_forgotten(project, linode, monkeypatch):
    project.start(vpc(), BYSTANDER)
    with monkeypatch.context() as patch:
        patch.delenv("LINODE_TOKEN")
        assert "last observed" in project.run("plan").stdout
        assert unready(project.apply(BYSTANDER))["LinodeVPC/prod"] == "Failed"
        assert project.run("status").code == 1
    assert project.reconcile().code == 0
    assert ids(linode) == []


def test_deletion_can_be_approved_before_the_merge(project, linode):
    project.start(WEB, BYSTANDER)
    propose(project, BYSTANDER)
    checked = project.run("check", "--base", "HEAD~", "--format", "json")
    assert checked.code == 0
    approve_deletions(project, checked)
    project.reconcile()
    assert ids(linode, "instances")
    assert project.apply(BYSTANDER).code == 0
    assert ids(linode, "instances") == []


def test_held_deletion_shows_in_status_and_is_called_off_by_the_manifest(project, linode):
    project.start(WEB, BYSTANDER)
    made = ids(linode, "instances")
    (held,) = project.apply(BYSTANDER).json["clouds"]["held"]
    state, status = project.state_commit(), project.run("status")
    assert status.code == 1
    assert held["digest"] in status.stdout
    assert (project.reconcile().code, project.state_commit()) == (1, state)
    assert project.apply(WEB, BYSTANDER).code == 0
    assert ids(linode, "instances") == made


def test_refused_revision_deletes_nothing(project, linode):
    project.start(vpc(), BYSTANDER)
    outcome = project.apply(manifest("LinodePlacementGroup", "apart", {"region": 7}))
    assert (outcome.code, outcome.json["clouds"]["changes"]) == (1, [])
    assert ids(linode)


def test_paused_resource_is_not_repaired(project, linode):
    project.start(vpc())
    linode.table("vpcs").one()["label"] = "meddled"
    outcome = project.apply(vpc(annotations={"paused": "true"}))
    assert (outcome.code, unready(outcome)) == (0, {"LinodeVPC/prod": "Paused"})
    assert linode.table("vpcs").one()["label"] == "meddled"


def test_empty_annotations_are_no_annotations(project, linode):
    resource = vpc()
    resource["metadata"]["annotations"] = None
    assert project.start(resource).code == 0


def test_keep_holds_for_a_manifest_that_was_put_back(project, linode):
    project.start(vpc(), BYSTANDER)
    for resources in ([], [KEPT], []):
        accept(project, BYSTANDER, *resources)
    assert project.reconcile().code == 0
    assert ids(linode)


@pytest.mark.parametrize(
    "revisions",
    [([KEPT], []), ([vpc("shop", {"renamed-from": "prod"})], [vpc("shop")])],
    ids=["keep", "rename"],
)
def test_what_is_accepted_during_a_pass_outlasts_it(project, linode, monkeypatch, revisions):
    project.start(vpc(), BYSTANDER)
    made, drive = ids(linode), engine.drive

    def overtaken(*arguments):
        for resources in revisions:
            accept(project, BYSTANDER, *resources)
        return drive(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(engine, "drive", overtaken)
        project.reconcile()
    assert project.reconcile().code == 0
    assert ids(linode) == made


def test_object_that_a_new_resource_adopts_outlives_its_former_one(project, linode):
    project.start(vpc(), BYSTANDER)
    made = ids(linode)
    assert project.apply(vpc("shop", vpcID=made[0]), BYSTANDER).code == 0
    assert ids(linode) == made


def test_one_object_is_not_adopted_twice(project, linode):
    theirs = linode.table("vpcs").add({"label": "old", "region": "us-ord", "description": ""})
    outcome = project.start(*(vpc(name, vpcID=theirs["id"]) for name in ("one", "two")))
    assert "belongs to" in outcome.stdout


@pytest.mark.parametrize("cache", ["cache", "other-cache"])
def test_second_reconcile_leaves_the_clouds_alone(project, linode, monkeypatch, tmp_path, cache):
    drive, others = engine.drive, []

    def accompanied(*arguments):
        monkeypatch.setattr(engine, "drive", drive)
        monkeypatch.setenv("RECONCILER_CACHE_DIR", str(tmp_path / cache))
        others.append(project.run("reconcile"))
        return drive(*arguments)

    monkeypatch.setattr(engine, "drive", accompanied)
    assert project.start(vpc()).code == 0
    assert others[0].code == 0
    assert "left alone" in others[0].stdout
    assert len(ids(linode)) == 1


def test_run_drives_the_clouds_until_it_is_stopped(project, linode):
    project.start(BYSTANDER)
    project.write(vpc(), BYSTANDER)
    project.push()
    with subprocess.Popen([sys.executable, "-m", "reconciler", "run", "--interval", "1s"]) as run:
        give_up_at = time.monotonic() + 60
        while not ids(linode, "subnets") and run.poll() is None and time.monotonic() < give_up_at:
            time.sleep(0.1)
        run.send_signal(signal.SIGTERM)
    assert run.returncode == 0
    assert project.reconcile().json["clouds"]["changes"] == []
    assert len(ids(linode)) == 1


def test_token_of_another_account_makes_and_forgets_nothing(project, linode, monkeypatch):
    project.start(vpc(), BYSTANDER)
    theirs = linode.add_account("another-token")
    with monkeypatch.context() as patch:
        patch.setenv("LINODE_TOKEN", "another-token")
        assert unready(project.reconcile())["LinodeVPC/prod"] == "Failed"
        assert project.apply(BYSTANDER).code == 1
    assert len(theirs.table("vpcs")) == 0
    assert (project.reconcile().code, ids(linode)) == (0, [])


def test_removing_a_paused_resource_waits_for_approval(project, linode):
    project.start(vpc(), BYSTANDER)
    project.apply(vpc(annotations={"paused": "true"}, retain=True), BYSTANDER)
    assert unready(project.apply(BYSTANDER)) == {"LinodeVPC/prod": "NeedsApproval"}
    assert len(ids(linode)) == 1
