"""The files that users copy."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.project import git
from tests.resources import BASE, claim
from tests.rigs.programs import program

CHECKOUT = Path(__file__).parents[3]
ACTION = yaml.safe_load((CHECKOUT / "action.yml").read_text())


def lint(folder, workflow):
    """actionlint reads an action's inputs only if the action is local, so ours is made so."""
    git(folder, "init")
    (folder / ".github/workflows").mkdir(parents=True)
    (folder / "action").mkdir()
    shutil.copy(CHECKOUT / "action.yml", folder / "action")
    (folder / ".github/workflows/copied.yml").write_text(workflow)
    local = workflow.replace("uses: YOUR-ORG/reconciler@main", "uses: ./action")
    (folder / ".github/workflows/local.yml").write_text(local)
    return subprocess.run([program("actionlint")], cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize("name", ["github.yml", "gitea.yml"])
def test_workflow_passes_actionlint(name, tmp_path):
    done = lint(tmp_path, (CHECKOUT / "hooks/ci" / name).read_text())
    assert done.returncode == 0, done.stdout + done.stderr


def test_actionlint_knows_the_inputs_of_the_action(tmp_path):
    workflow = (CHECKOUT / "hooks/ci/github.yml").read_text().replace("format:", "formt:")
    assert 'input "formt" is not defined' in lint(tmp_path, workflow).stdout


def test_no_script_of_the_action_interpolates_anything():
    assert not [step for step in ACTION["runs"]["steps"] if "${{" in step["run"]]


def test_action_runs_the_check_with_its_other_inputs_empty(project, tmp_path):
    project.start(*BASE)
    project.write(*BASE, claim("api"))
    project.commit()
    (tmp_path / "reconciler").mkdir()
    (tmp_path / "reconciler/bin").symlink_to(Path(sys.executable).parent)
    workflow = yaml.safe_load((CHECKOUT / "hooks/ci/github.yml").read_text())
    inputs = workflow["jobs"]["check"]["steps"][-1]["with"] | {"base": "origin/main"}
    step = ACTION["runs"]["steps"][-1]
    variables = {
        name: inputs.get(re.search(r"inputs\.(\S+)", value)[1], "")
        for name, value in step["env"].items()
    }
    environment = os.environ | variables | {"RUNNER_TEMP": str(tmp_path)}
    done = subprocess.run(["bash", "-ec", step["run"]], env=environment, capture_output=True)
    assert done.returncode == 0, done.stderr


def test_gitlab_job_of_a_fork_fetches_from_the_target_project(project, tmp_path):
    project.start(*BASE)
    tip = project.git("rev-parse", "HEAD")
    project.git("update-ref", "-d", "refs/remotes/origin/main")
    project.git("remote", "set-url", "origin", f"{tmp_path}/fork.git")
    job = yaml.safe_load((CHECKOUT / "hooks/ci/gitlab.yml").read_text())["reconciler-check"]
    variables = {
        "CI_REPOSITORY_URL": f"{tmp_path}/fork.git",
        "CI_PROJECT_PATH": "fork",
        "CI_MERGE_REQUEST_PROJECT_PATH": "remote",
        "TARGET": "main",
    }
    script = "\n".join(line for line in job["script"] if line.startswith("git "))
    subprocess.run(["bash", "-ec", script], env=os.environ | variables, check=True)
    assert project.git("rev-parse", "origin/main") == tip
