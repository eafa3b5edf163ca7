import pytest

from reconciler.core.change import Change
from reconciler.core.resource import Key
from reconciler.validation.removals import find_mass_removal
from tests.project import git
from tests.resources import BASE, claim
from tests.state import branch

CLAIMS = [claim(f"c{number}") for number in range(8)]
MISTAKE = claim("lost", on="nowhere")


def test_pass_that_changes_nothing_commits_nothing(project):
    project.start(*BASE, claim("a"))
    before = project.state_commit()
    project.now += 86400
    again = project.reconcile()
    assert (again.code, again.json["plan"]["stateCommit"]) == (0, None)
    assert project.state_commit() == before


def test_pass_takes_the_tip_and_writes_no_branch_but_its_own(project):
    project.start(*BASE)
    project.write(*BASE, MISTAKE)
    project.push()
    assert project.apply(*BASE, claim("a")).code == 0
    tip = project.git("rev-parse", "HEAD")
    assert branch.head(project)["accepted"] == git(project.remote, "rev-parse", "main") == tip
    refs = git(project.remote, "for-each-ref", "--format=%(refname)").split()
    assert refs == ["refs/heads/main", "refs/heads/reconciler/state"]


def test_revision_with_an_error_is_refused_whole_and_once(project):
    project.start(*BASE, claim("a"))
    accepted = branch.head(project)["accepted"]
    refusal = project.apply(*BASE, claim("a"), claim("b"), MISTAKE)
    assert (refusal.code, refusal.json["plan"]["verdict"]) == (1, "refused")
    assert project.addresses() == {"a": "10.0.0.1"}
    (finding,) = refusal.json["findings"]
    head = branch.head(project)
    assert head["accepted"] == accepted
    assert head["refused"]["faults"] == [{key: finding[key] for key in ("rule", "file", "line")}]
    assert branch.message(project).startswith(f"Refuse {head['refused']['commit'][:12]}")
    assert project.reconcile().json["plan"]["stateCommit"] is None
    assert project.apply(*BASE, claim("a"), claim("b")).code == 0
    assert "refused" not in branch.head(project)


def test_claim_that_cannot_be_served_is_accepted_as_pending(project):
    project.start(*BASE, claim("a"))
    outcome = project.apply(*BASE, claim("a"), claim("b", "10.0.0.1"), claim("c"))
    assert (outcome.code, outcome.json["plan"]["verdict"]) == (1, "accepted")
    assert project.addresses() == {"a": "10.0.0.1", "b": None, "c": "10.0.0.2"}


@pytest.mark.parametrize("setback", [[*BASE, MISTAKE], []], ids=["refused", "held"])
def test_leases_expire_while_a_revision_is_not_accepted(project, setback):
    project.start(*BASE, claim("a"))
    project.apply(*BASE)
    assert project.apply(*setback).code == 1
    project.now += 7 * 86400
    assert [event["action"] for event in project.reconcile().json["plan"]["leases"]] == ["freed"]
    assert project.get("ipaddresslease") == []


@pytest.mark.parametrize(
    ("removed", "total", "others", "is_held"),
    [(5, 5, 1, False), (6, 24, 0, False), (6, 23, 99, True), (1, 1, 0, True), (0, 0, 0, False)],
)
def test_hold_needs_everything_or_over_five_and_a_quarter_of_a_kind(
    removed, total, others, is_held
):
    keys = [Key("", "A", "", str(number)) for number in range(total)]
    rest = [Key("", "B", "", str(number)) for number in range(others)]
    changes = [Change("removed", key) for key in keys[:removed]]
    assert bool(find_mass_removal(changes, keys + rest)) == is_held


def test_mass_removal_is_held_through_later_pushes_until_it_is_approved(project):
    project.start(*BASE, *CLAIMS)
    held = project.apply(*BASE, *CLAIMS[:2])
    digest = held.json["plan"]["hold"]["digest"]
    assert held.code == 1
    assert digest in project.run("approve", "0" * 16).stdout
    assert project.apply(*BASE, *CLAIMS[:2], claim("new")).json["plan"]["hold"]["digest"] == digest
    assert len(project.addresses()) == 8
    assert f"reconciler approve {digest}" in project.run("status").stdout
    assert "Resources (held):" in project.run("reconcile").stdout
    assert "The next pass accepts" in project.run("approve", digest).stdout
    assert "It is approved, and the next pass accepts it." in project.run("status").stdout
    assert project.reconcile().code == 0
    assert set(project.addresses()) == {"c0", "c1", "new"}


@pytest.mark.parametrize("command", ["plan", "reconcile"])
def test_pass_mentions_commits_that_are_not_pushed(project, command):
    project.start(*BASE)
    assert project.run(command).stderr == ""
    project.commit()
    assert "only once they are pushed" in project.run(command).stderr


def test_withdrawn_approval_releases_nothing(project):
    project.start(*BASE, *CLAIMS)
    digest = project.apply(*BASE).json["plan"]["hold"]["digest"]
    project.run("approve", digest)
    assert project.run("approve", "--withdraw", digest).code == 0
    assert project.reconcile().json["plan"]["verdict"] == "held"
    assert project.run("approve", "--withdraw", digest).code == 2


def test_removal_can_be_approved_before_the_merge_and_only_once(project):
    project.start(*BASE, *CLAIMS)
    before = project.state_commit()
    project.write(*BASE)
    project.commit()
    project.git("push", "origin", "HEAD:refs/heads/clean-up")
    plan = project.run("plan", "--branch", "clean-up", "--format", "json").json["plan"]
    assert (plan["verdict"], plan["provisional"]) == ("held", True)
    assert project.state_commit() == before
    project.run("approve", plan["hold"]["digest"])
    assert project.reconcile().json["plan"]["leases"] == []
    assert project.apply(*BASE).code == 0
    project.apply(*BASE, *CLAIMS)
    assert project.apply(*BASE).json["plan"]["hold"] == plan["hold"]


def test_force_pushed_main_is_named_and_loses_no_lease(project):
    project.start(*BASE, claim("b"))
    project.write(*BASE, claim("a"), claim("b"))
    project.git("commit", "--all", "--amend", "--message", "Rewrite")
    project.git("push", "--force", "origin", "HEAD")
    assert "force-push" in project.run("reconcile").stdout
    assert project.addresses() == {"a": "10.0.0.2", "b": "10.0.0.1"}


def test_reverting_main_loses_no_lease(project):
    project.start(*BASE, claim("z"))
    project.apply(*BASE, claim("a"))
    project.git("revert", "--no-edit", "HEAD")
    project.push()
    project.reconcile()
    assert project.addresses() == {"z": "10.0.0.1"}


def test_commit_message_says_what_was_leased_orphaned_and_freed(project):
    project.start(*BASE, claim("a"))
    assert "assigned VLAN 600 to Network web/net" in branch.message(project)
    project.apply(*BASE, claim("b"))
    source, message = project.git("rev-parse", "HEAD"), branch.message(project)
    assert message.startswith(f"Accept {source[:12]}: orphaned 1 address, leased 1 address\n")
    assert "orphaned 10.0.0.1 from IPAddress web/a in Network web/net" in message
    assert "leased 10.0.0.2 to IPAddress web/b in Network web/net" in message
    assert f"Source: {source}" in message
    project.now += 7 * 86400
    project.reconcile()
    assert branch.message(project).startswith(f"Revisit {source[:12]}: freed 1 address\n")
