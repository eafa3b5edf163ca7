import pytest

from tests.project import git
from tests.reporting import on
from tests.resources import BASE, claim, network, network_class, pool


def propose(project, *resources, file="resources.yaml", start="main"):
    project.git("checkout", "-B", "change", start)
    project.write(*resources, file=file)
    project.commit()


def land(project, *resources, file):
    project.git("checkout", "main")
    project.write(*resources, file=file)
    project.push()


def check(project, base="main"):
    return project.run("check", "--base", base, "--head", "change", "--format", "json")


def leases(outcome):
    events = outcome.json["plan"]["leases"]
    return [(each["action"], each.get("address", each.get("vlanID"))) for each in events]


def test_preview_shows_resources_leases_and_pool_use_and_writes_nothing(project):
    project.start(*BASE, claim("api"), claim("old"))
    state = project.state_commit()
    propose(project, *BASE, claim("api", "10.0.0.1"), claim("new"), network("second", pool=None))
    outcome = check(project)
    plan = outcome.json["plan"]
    assert (outcome.code, plan["verdict"], plan["provisional"]) == (0, "accepted", True)
    assert {each["name"]: each["action"] for each in plan["resources"]} == {
        "api": "changed",
        "new": "added",
        "old": "removed",
        "second": "added",
    }
    assert leases(outcome) == [("assigned", 601), ("orphaned", "10.0.0.2"), ("leased", "10.0.0.3")]
    (use,) = plan["pools"]
    assert (use["before"]["free"], use["after"]["free"], use["after"]["orphaned"]) == (252, 251, 1)
    assert project.state_commit() == state


def test_preview_shows_node_assignments_in_json_and_markdown(project):
    project.start(*BASE, on("n1", claim("api")))
    propose(project, *BASE, on("n2", claim("api")), on("n2", claim("new")))
    nodes = check(project).json["plan"]["nodes"]
    assert [(each["action"], each["address"], each["from"], each["to"]) for each in nodes] == [
        ("recalled", "10.0.0.1", "n1", None),
        ("assigned", "10.0.0.2", None, "n2"),
    ]
    markdown = project.run("check", "--base", "main", "--format", "markdown").stdout
    assert "| assigned | `10.0.0.2` | `IPAddress web/new` |  | `n2` |" in markdown


def test_result_of_the_merge_is_judged_and_not_the_head(project):
    project.start(*BASE)
    propose(project, claim("mine", "10.0.0.9"), file="mine.yaml")
    land(project, claim("theirs", "10.0.0.9"), file="theirs.yaml")
    project.reconcile()
    outcome = check(project)
    assert (outcome.code, outcome.rules) == (1, ["allocation/address-in-use"])
    assert outcome.json["findings"][0]["file"] == "mine.yaml"


def test_preview_is_right_when_the_reconciler_lags_behind_the_base(project):
    project.start(*BASE)
    propose(project, claim("aaa"), file="mine.yaml")
    land(project, claim("zzz"), file="theirs.yaml")
    assert leases(check(project)) == [("leased", "10.0.0.2")]


def test_base_that_is_behind_the_state_does_not_seem_to_remove_claims(project):
    project.start(*BASE)
    stale = project.git("rev-parse", "main")
    propose(project, claim("aaa"), file="mine.yaml")
    land(project, claim("zzz"), file="theirs.yaml")
    project.reconcile()
    assert leases(check(project, stale)) == [("leased", "10.0.0.2")]


def test_without_a_state_only_the_changes_own_leases_are_shown(project):
    project.write(*BASE, claim("zzz"))
    project.push()
    propose(project, claim("aaa"), file="mine.yaml")
    outcome = check(project)
    assert (outcome.code, leases(outcome)) == (0, [("leased", "10.0.0.2")])


def test_digest_of_a_large_removal_can_be_approved_before_the_merge(project):
    project.start(*BASE, *(claim(f"c{number}") for number in range(8)))
    propose(project, *BASE)
    held = check(project)
    assert (held.code, held.json["plan"]["verdict"], len(leases(held))) == (1, "held", 8)
    project.run("approve", held.json["plan"]["hold"]["digest"])
    assert check(project).code == 0
    project.git("push", "origin", "change:main")
    assert project.reconcile().json["plan"]["verdict"] == "accepted"


def test_undoing_a_refused_change_passes_every_gate(project):
    supply = (network_class(), pool(), pool("10.1.0.0/24", name="other"))
    project.start(*supply, network())
    assert project.apply(*supply, network(pool="other")).rules == ["policy/ipam-immutable"]
    project.git("fetch")
    project.write(*supply, network())
    project.git("add", ".")
    assert project.run("pre-commit").code == 0
    propose(project, *supply, network())
    assert check(project).code == 0


def test_conflict_names_the_file(project):
    project.start(*BASE)
    propose(project, claim("a"), file="both.yaml")
    land(project, claim("b"), file="both.yaml")
    outcome = check(project)
    assert (outcome.code, outcome.rules) == (1, ["conflict/merge"])
    assert outcome.json["findings"][0]["file"] == "both.yaml"


@pytest.mark.parametrize("branches", ["--single-branch", "--no-single-branch"])
def test_shallow_clone_is_told_what_to_fetch(project, tmp_path, monkeypatch, branches):
    project.start(*BASE)
    propose(project, claim("a"), file="mine.yaml")
    project.git("push", "origin", "change")
    land(project, claim("b"), file="theirs.yaml")
    url = f"file://{project.remote}"
    git(tmp_path, "clone", "--depth=1", branches, "--branch=change", url, "shallow")
    monkeypatch.chdir(tmp_path / "shallow")
    outcome = check(project, "origin/main")
    assert outcome.code == 2
    for command in outcome.stderr.split("`")[1::2]:
        git(".", *command.split()[1:])
    assert leases(check(project, "origin/main")) == [("leased", "10.0.0.2")]
