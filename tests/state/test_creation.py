import shutil

import pytest

from tests.project import git
from tests.resources import BASE, claim, network, network_class, pool
from tests.state import branch
from tests.state.branch import STATE


def test_only_init_creates_state_and_only_once(project):
    project.write(*BASE)
    project.push()
    for command in (["reconcile"], ["plan"], ["status"], ["approve", "0" * 16]):
        outcome = project.run(*command)
        assert outcome.code == 2
        assert "run `reconciler init`" in outcome.stderr
    assert git(project.remote, "branch", "--list", STATE) == ""
    assert "Created" in project.run("init").stdout
    created = project.state_commit()
    assert "exists already" in project.run("init", "--branch", "refs/heads/main").stdout
    assert project.state_commit() == created


def test_init_follows_the_default_branch(project):
    project.push()
    project.git("push", "origin", "HEAD:refs/heads/trunk")
    git(project.remote, "symbolic-ref", "HEAD", "refs/heads/trunk")
    assert "follows trunk" in project.run("init").stdout


def test_init_can_come_before_the_first_push(project):
    assert "follows main" in project.run("init").stdout
    assert project.apply(*BASE, claim("a")).code == 0
    assert project.addresses() == {"a": "10.0.0.1"}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--branch", "mian"], "has no branch mian; it has main"),
        (["--branch", STATE], "cannot hold both"),
        (["--path", "nowhere"], "has no folder nowhere"),
        (["--path", "../up"], "leads out of the repository"),
        (["--state-branch", "main"], "holds no intact state"),
        (["--state-branch", "a b"], "a b"),
        (["--move"], "has no state branch"),
    ],
)
def test_init_explains_a_mistake_and_writes_nothing(project, options, words):
    project.push()
    before = git(project.remote, "for-each-ref")
    outcome = project.run("init", *options)
    assert outcome.code == 2
    assert words in outcome.stderr
    assert git(project.remote, "for-each-ref") == before


def test_init_refuses_while_nodes_report_to_that_state(project):
    project.push()
    project.git("push", "origin", "HEAD:refs/heads/reconciler/nodes/one")
    outcome = project.run("init")
    assert outcome.code == 2
    assert "reconciler/nodes/one" in outcome.stderr
    assert project.run("init", "--state-branch", "reconciler/staging").code == 0


def test_move_takes_the_leases_to_another_branch_and_folder(project):
    project.start(*BASE, claim("z"))
    project.git("switch", "--create", "next")
    project.git("rm", "resources.yaml")
    project.write(*BASE, claim("a"), claim("z"), file="net/all.yaml")
    project.push()
    assert "add --move" in project.run("init", "--branch", "next").stderr
    assert project.run("init", "--move", "--branch", "next", "--path", "./net/").code == 0
    assert project.reconcile().code == 0
    assert project.addresses() == {"a": "10.0.0.2", "z": "10.0.0.1"}
    assert "accepted/all.yaml" in branch.files(project)


def test_two_environments_share_a_repository_and_nothing_else(project):
    cidrs = {"staging": "10.1.0.0/24", "production": "10.2.0.0/24"}
    for name, cidr in cidrs.items():
        project.write(network_class(), pool(cidr), network(), claim("a"), file=f"{name}/all.yaml")
    project.push()
    for name in cidrs:
        project.run("init", "--path", name, "--state-branch", f"reconciler/{name}")
        assert project.reconcile("--state-branch", f"reconciler/{name}").code == 0
    project.write(claim("b", on="nowhere"), file="staging/mistake.yaml")
    project.push()
    refusal = project.reconcile("--state-branch", "reconciler/staging")
    assert refusal.json["findings"][0]["file"] == "staging/mistake.yaml"
    assert project.reconcile("--state-branch", "reconciler/production").code == 0
    assert project.addresses("--state-branch", "reconciler/staging") == {"a": "10.1.0.1"}
    assert project.addresses("--state-branch", "reconciler/production") == {"a": "10.2.0.1"}


def test_separate_state_repository_is_read_without_the_source(project, tmp_path, monkeypatch):
    git(tmp_path, "init", "--bare", "state.git")
    monkeypatch.setenv("RECONCILER_STATE_REPO", str(tmp_path / "state.git"))
    project.start(*BASE, claim("a"))
    commit = project.git("rev-parse", "HEAD")
    assert git(project.remote, "branch", "--format=%(refname)") == "refs/heads/main"
    monkeypatch.chdir(tmp_path)
    shutil.rmtree(project.remote)
    shutil.rmtree(project.cache)
    assert project.addresses() == {"a": "10.0.0.1"}
    assert project.run("status", "--wait", commit).code == 0
    assert "was not judged" in project.run("status", "--wait", "a" * 40, "--timeout", "0").stderr
    assert "--repo" in project.reconcile().stderr
    assert "--repo" in project.run("run").stderr
    git(tmp_path, "--git-dir=state.git", "fsck", "--connectivity-only")


def test_sha256_repository_is_refused_in_words(project, tmp_path):
    git(tmp_path, "init", "--object-format=sha256", "long")
    git(tmp_path / "long", "commit", "--allow-empty", "--message", "Start")
    outcome = project.run("init", "--repo", tmp_path / "long")
    assert outcome.code == 2
    assert "hash algorithm" in outcome.stderr
    project.run("init", "--repo", tmp_path / "long", "--state-repo", project.remote)
    outcome = project.reconcile("--repo", tmp_path / "long", "--state-repo", project.remote)
    assert "not a SHA-1 repository" in outcome.stderr
