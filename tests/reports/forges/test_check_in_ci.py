"""`reconciler check` with nothing but a job's variables."""

import json

import pytest

from tests.reports.forges.simulators import TOKEN, GitHub
from tests.resources import BASE, claim

only_github = pytest.mark.parametrize("forge", [GitHub], indirect=True)


@pytest.fixture
def check(project, forge, tmp_path, monkeypatch):
    """Commit the claims to a branch, and run the job of its pull request."""
    project.start(*BASE)
    base = project.git("rev-parse", "HEAD")
    project.git("switch", "--create", "change")

    def run(*claims, options=(), **variables):
        project.write(*claims, file="claims.yaml")
        forge.head = project.commit()
        usual = forge.variables(tmp_path, base) | {"RECONCILER_FORGE_TOKEN": TOKEN}
        for name, value in (usual | variables).items():
            monkeypatch.setenv(name, value)
        return project.run("check", *options)

    return run


def test_bad_change_goes_red_and_its_fix_edits_the_same_comment(forge, check):
    assert check(claim("api", on="missing")).code == 1
    fixed = check(claim("api"))
    assert (fixed.code, fixed.stderr) == (0, "")
    assert forge.states == ["pending", forge.failure, "pending", "success"]
    assert forge.statuses[-1]["commit"] == forge.head
    assert forge.statuses[-1]["target_url"].endswith("/900")
    (comment,) = forge.comments
    assert "10.0.0.1" in comment["body"]


def test_base_is_the_fetched_tip_of_the_target_branch(project, check):
    project.git("switch", "main")
    project.write(claim("first", "10.0.0.9"), file="first.yaml")
    project.push()
    project.git("switch", "change")
    assert check(claim("second", "10.0.0.9")).code == 1


def test_base_that_is_not_fetched_is_the_commit_that_the_forge_names(project, check):
    project.git("update-ref", "-d", "refs/remotes/origin/main")
    assert check(claim("api")).code == 0


@only_github
@pytest.mark.parametrize(("token", "reason"), [(TOKEN, "read-only"), ("", "no token")])
def test_fork_keeps_its_exit_code_and_summary(forge, check, tmp_path, token, reason):
    forge.is_read_only = True
    outcome = check(claim("api"), RECONCILER_FORGE_TOKEN=token)
    (line,) = outcome.stderr.splitlines()
    assert (outcome.code, forge.statuses, forge.comments) == (0, [], [])
    assert reason in line
    assert "10.0.0.1" in (tmp_path / "summary.md").read_text()


def test_check_that_cannot_run_sets_the_error_status(forge, check):
    assert check(options=["--base", "nowhere"]).code == 2
    assert forge.states == ["pending", forge.error]


@only_github
def test_verdict_on_another_commit_is_not_posted(forge, check):
    outcome = check(claim("api", on="missing"), options=["--head", "main"])
    assert (outcome.code, forge.requests) == (0, [])
    assert "Nothing is posted" in outcome.stderr


@only_github
def test_merge_queue_gets_a_status_and_no_comment(project, forge, check, tmp_path):
    base, head = project.git("rev-parse", "main"), project.commit()
    event = tmp_path / "queue.json"
    event.write_text(json.dumps({"merge_group": {"base_sha": base, "head_sha": head}}))
    assert check(GITHUB_EVENT_PATH=str(event)).code == 0
    assert (forge.statuses[-1]["commit"], forge.comments) == (head, [])


def test_base_is_required_outside_a_pull_request(project):
    outcome = project.run("check")
    assert outcome.code == 2
    assert "--base" in outcome.stderr
