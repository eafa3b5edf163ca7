import shutil
import subprocess

import pytest
import yaml

from tests.project import CHECKOUT, git, snapshot_of_checkout
from tests.resources import BASE, claim, network, network_class, pool

LOST = claim("lost", on="nowhere")


def commit(*arguments, folder=None):
    command = ["git", "commit", "--message=Change", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


@pytest.fixture
def hooked(project):
    shutil.copy(CHECKOUT / "hooks/pre-commit", project.clone / ".git/hooks")
    return project


def test_real_tool_installs_the_hook_and_refuses_deleting_a_pool_in_use(
    project, tmp_path, monkeypatch
):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    source = snapshot_of_checkout(tmp_path)
    entry = {
        "repo": str(source),
        "rev": git(source, "rev-parse", "HEAD"),
        "hooks": [{"id": "reconciler"}],
    }
    (project.clone / ".pre-commit-config.yaml").write_text(yaml.safe_dump({"repos": [entry]}))
    subprocess.run(["pre-commit", "install"], check=True)
    project.write(network_class(), network(), claim("api"))
    project.write(pool(), file="pool.yaml")
    project.git("add", ".")
    first = commit()
    assert (first.returncode, "Passed" in first.stderr) == (0, True), first.stderr
    project.git("rm", "pool.yaml")
    refused = commit()
    assert refused.returncode == 1
    assert "names IPAddressPool web/pool, which does not exist" in refused.stderr


def test_only_what_is_staged_counts(hooked):
    hooked.write(*BASE, LOST)
    hooked.git("add", ".")
    hooked.write(*BASE)
    assert commit().returncode == 1
    hooked.git("add", ".")
    hooked.write(*BASE, LOST)
    hooked.write(LOST, file="untracked.yaml")
    assert commit().returncode == 0


@pytest.mark.parametrize("arguments", [["--all"], ["resources.yaml"]])
def test_commit_that_stages_as_it_goes_is_judged_as_it_will_be(hooked, arguments):
    hooked.write(*BASE)
    hooked.commit()
    hooked.write(*BASE, LOST)
    assert "[reference/not-found]" in commit(*arguments).stderr


def test_linked_work_tree_is_judged_offline_against_the_last_fetched_leases(hooked, tmp_path):
    hooked.start(*BASE, claim("api"))
    hooked.git("fetch")
    shutil.rmtree(hooked.remote)
    hooked.git("worktree", "add", tmp_path / "linked")
    hooked.write(claim("aaa", "10.0.0.1"), file=tmp_path / "linked/new.yaml")
    git(tmp_path / "linked", "add", ".")
    assert "[allocation/address-in-use]" in commit(folder=tmp_path / "linked").stderr


def test_our_own_configuration_runs_it_on_the_examples(project):
    (local,) = yaml.safe_load((CHECKOUT / ".pre-commit-config.yaml").read_text())["repos"]
    (entry,) = (hook["entry"] for hook in local["hooks"] if hook["id"] == "examples")
    shutil.copytree(CHECKOUT / "examples", project.clone / "examples")
    project.git("add", ".")
    assert project.run(*entry.split()[1:]).code == 0
    project.git("rm", "--force", "examples/repository/cluster/classes.yaml")
    assert project.run(*entry.split()[1:]).code == 1
