"""An address is on one node at a time, and leaves it only by release or approval."""

import pytest

from reconciler.state.node_reports import NodeReports
from tests.reporting import on, report, store_of
from tests.resources import BASE, claim, network, network_class, pool
from tests.state import branch

FIRST = "10.0.0.1"


@pytest.fixture
def running(project):
    """A container on n1 has the address of the claim a."""
    project.start(*BASE, on("n1", claim("a")))
    report(project, "n1", FIRST)
    return project


def assignment(project):
    found = list(store_of(project).fetch_state().assignments.values())
    assert len(found) <= 1
    return found[0] if found else None


def status(project):
    return project.run("status", "--format", "json").json


def test_a_move_waits_for_the_token_from_the_old_node(running):
    assert f"assigned {FIRST} of IPAddress web/a to n1" in branch.message(running)
    running.apply(*BASE, on("n2", claim("a")))
    recalled, commit = assignment(running), running.state_commit()
    report(running, "n1", released=["0" * 16])
    report(running, "n2", released=[recalled.release])
    running.reconcile()
    assert (recalled.node, running.state_commit()) == ("n1", commit)
    report(running, "n1", released=[recalled.release])
    running.reconcile()
    assert assignment(running)[3:] == ("n2", None)
    assert f"moved {FIRST} of IPAddress web/a from n1 to n2" in branch.message(running)


def test_a_cancelled_recall_leaves_no_token_that_ends_the_next(running):
    running.apply(*BASE, on("n2", claim("a")))
    token = assignment(running).release
    running.apply(*BASE, on("n1", claim("a")))
    assert assignment(running)[3:] == ("n1", None)
    report(running, "n1", released=[token])
    running.apply(*BASE, on("n2", claim("a")))
    running.reconcile()
    assert assignment(running).node == "n1"


def test_a_node_without_a_report_releases_one_pass_later(project):
    project.start(*BASE, on("n1", claim("a")))
    project.apply(*BASE, on("n2", claim("a")))
    assert assignment(project).node == "n1"
    project.reconcile()
    assert assignment(project)[3:] == ("n2", None)


def test_a_new_address_is_assigned_once_the_old_one_is_released(running):
    running.apply(*BASE, on("n1", claim("a", "10.0.0.9")))
    assert assignment(running).ip == FIRST
    report(running, "n1", released=[assignment(running).release])
    running.reconcile()
    assert (assignment(running).ip, assignment(running).release) == ("10.0.0.9", None)


def test_renames_carry_an_assignment(running):
    renamed = on("n1", claim("b", on="new", renamed_from="a"))
    running.apply(network_class(), pool(), network("new", renamed_from="net"), renamed)
    found = assignment(running)
    assert (found.claim.name, found.network.name, found.release) == ("b", "new", None)


@pytest.mark.parametrize(
    "tip", [[], [*BASE, on("Not a node", claim("a"))]], ids=["held", "refused"]
)
def test_releases_go_on_while_the_tip_is_not_accepted(running, tip):
    running.apply(*BASE, on("n2", claim("a")))
    report(running, "n1", released=[assignment(running).release])
    outcome = running.apply(*tip)
    assert (outcome.code, outcome.rules) == (1, ["policy/claim-node"] if tip else [])
    assert assignment(running).node == "n2"


def test_an_assigned_address_is_not_taken_early_at_any_gate(running):
    running.git("fetch")
    running.write(*BASE, claim("b", FIRST, take=True))
    refusal = ["allocation/address-in-use"]
    assert running.run("validate", "--format", "json").rules == refusal
    running.push()
    assert running.run("check", "--base", "HEAD~", "--format", "json").rules == refusal
    running.reconcile()
    assert running.addresses() == {"b": None}
    report(running, "n1", released=[assignment(running).release])
    running.reconcile()
    assert running.addresses() == {"b": FIRST}


@pytest.mark.parametrize("fault", [{}, {"inUse": "garbage"}], ids=["dead", "unreadable"])
def test_approvals_end_a_stuck_release_and_then_an_overdue_lease(running, fault):
    report(running, "n1", FIRST, **fault)
    running.apply(*BASE)
    running.now += 7200
    for section in ("releasing", "overdue"):
        running.reconcile()
        (stuck,) = status(running)[section]
        assert (stuck["address"], stuck["nodes"]) == (FIRST, ["n1"])
        assert f"reconciler approve {stuck['digest']}" in running.run("status").stdout
        assert len(running.get("ipaddresslease")) == 1
        assert FIRST in running.run("approve", stuck["digest"]).stdout
    running.reconcile()
    assert running.get("ipaddresslease") == []
    assert f"freed {FIRST}" in branch.message(running)
    assert "approvals" not in branch.head(running)


def test_a_pass_reads_no_report_unless_something_depends_on_one(running, monkeypatch):
    monkeypatch.delattr(NodeReports, "fetch")
    assert running.apply(*BASE, on("n1", claim("a")), claim("b")).code == 0
