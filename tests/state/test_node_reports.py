"""Reports travel on branches of their own, and are read like any other input."""

import pytest

from reconciler.core.failure import CannotRunError
from reconciler.state import node_reports
from reconciler.state.node_reports import HEARTBEAT, NodeReports
from tests.project import git
from tests.reporting import NET, interface, report, store_of

BRANCH = "reconciler/nodes/n1"


def fetch(project, nodes=None):
    return NodeReports(store_of(project, "reader")).fetch(nodes)


def test_an_unchanged_status_is_pushed_only_as_a_heartbeat_without_history(project):
    assert report(project, "n1")
    project.now += HEARTBEAT - 1
    assert not report(project, "n1")
    project.now += 1
    assert report(project, "n1")
    assert report(project, "n1", "10.0.0.1")
    assert git(project.remote, "rev-list", "--count", BRANCH) == "1"
    assert NodeReports(store_of(project)).published("n1") == fetch(project)["n1"]


def test_a_report_that_the_remote_lost_is_gone_until_it_is_pushed_again(project):
    report(project, "n1")
    assert list(fetch(project)) == ["n1"]
    git(project.remote, "branch", "-D", BRANCH)
    assert fetch(project) == {}
    assert report(project, "n1")
    assert list(fetch(project)) == ["n1"]


def test_only_the_named_nodes_of_this_state_are_fetched(project):
    staging = NodeReports(store_of(project, branch="reconciler/staging"))
    staging.publish("n3", {}, project.now)
    report(project, "n1")
    report(project, "n2")
    assert list(fetch(project, ["n2", "absent"])) == ["n2"]
    assert (list(fetch(project)), list(staging.fetch())) == (["n1", "n2"], ["n3"])


def test_what_a_report_says_of_another_node_is_dropped(project):
    report(project, "n1", interfaces=[interface("mine", "n1"), interface("theirs", "n2")])
    assert fetch(project)["n1"]["interfaces"] == [interface("mine", "n1")]


@pytest.mark.parametrize(
    "status",
    [
        {"phase": "Unreadable"},
        {"released": "all"},
        {"inUse": [{"network": NET, "address": "10.0.0.01"}]},
        {"interfaces": [{"metadata": {"name": "a", "labels": []}, "spec": {"nodeName": "n1"}}]},
        {"surprise": 1},
    ],
)
def test_a_report_that_breaks_its_schema_is_unreadable(project, status):
    report(project, "n1", **status)
    found = fetch(project)["n1"]
    assert (found["phase"], set(found)) == ("Unreadable", {"phase", "message"})
    assert next(iter(status)) in found["message"]


@pytest.mark.parametrize(
    ("file", "data"),
    [
        ("other.json", b"{}"),
        ("report.json/folder", b"{}"),
        ("report.json", b""),
        ("report.json", b"\xff{"),
        ("report.json", b"[" * 5000),
        ("report.json", b'{"metadata":{"name":"n1"}}'),
        ("report.json", b'{"metadata":{"name":"n1"},"status":{"time":"2027-02-30T00:00:00Z"}}'),
        ("report.json", b'{"metadata":{"name":"n2"},"status":{"time":"2027-02-01T00:00:00Z"}}'),
    ],
    ids=range(8),
)
def test_a_branch_without_a_report_of_its_node_is_unreadable(project, file, data):
    (project.clone / file).parent.mkdir(exist_ok=True)
    (project.clone / file).write_bytes(data)
    project.git("push", "origin", f"{project.commit()}:refs/heads/{BRANCH}")
    assert fetch(project)["n1"]["phase"] == "Unreadable"


def test_an_oversized_report_is_unreadable(project, monkeypatch):
    monkeypatch.setattr(node_reports, "MOST_BYTES", 1000)
    report(project, "n1", message="x" * 1000)
    assert "over 1,000" in fetch(project)["n1"]["message"]


def test_a_remote_that_is_away_is_an_error_and_not_an_empty_result(project):
    project.remote.rename(project.remote.with_name("away"))
    with pytest.raises(CannotRunError, match="cannot read"):
        fetch(project)
    with pytest.raises(CannotRunError, match="cannot push"):
        report(project, "n1")
    assert NodeReports(store_of(project)).published("n1") is None


@pytest.mark.parametrize("node", ["", "Worker", "a/b", "a@b", "door.lock"])
def test_a_bad_node_name_is_refused(project, node):
    with pytest.raises(CannotRunError, match="cannot name a node"):
        report(project, node)


@pytest.mark.parametrize("cache", ["agents", "reader"])
def test_superseded_reports_are_pruned(project, cache):
    report(project, "n1")
    fetch(project)
    folder = store_of(project, cache).location.cache / "reports"
    superseded = git(project.remote, "rev-parse", BRANCH)
    litter = [project.clone / f"{number}.json" for number in range(1500)]
    for file in litter:
        file.write_text(file.name)
    git(folder, "hash-object", "-w", *litter)
    report(project, "n1", "10.0.0.1")
    fetch(project)
    kept = git(folder, "cat-file", "--batch-all-objects", "--batch-check=%(objectname)").split()
    assert len(kept) == 3
    assert superseded not in kept
