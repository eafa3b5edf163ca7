"""A pull request's whole life, on a real Gitea."""

import pytest

from tests.reports.forges.simulators import pull_request_event
from tests.resources import BASE, claim
from tests.rigs.gitea import OWNER, gitea
from tests.rigs.programs import wait_until

REPOSITORY = f"/repos/{OWNER}/net"


@pytest.fixture
def api(project, tmp_path, monkeypatch):
    """Move the project to Gitea, protect main, and set the variables of a job."""
    (tmp_path / "gitea").mkdir()
    with gitea(tmp_path / "gitea") as (client, token):
        server = f"127.0.0.1:{client.base_url.port}"
        client.post("/user/repos", json={"name": "net", "private": True}).raise_for_status()
        project.git("remote", "set-url", "origin", f"http://{OWNER}:{token}@{server}/{OWNER}/net")
        project.start(*BASE, claim("api", "10.0.0.1"))
        required = {"enable_status_check": True, "status_check_contexts": ["reconciler"]}
        protection = {"rule_name": "main", **required}
        client.post(f"{REPOSITORY}/branch_protections", json=protection).raise_for_status()
        variables = {
            "GITEA_ACTIONS": "true",
            "GITHUB_ACTIONS": "true",
            "GITHUB_SERVER_URL": f"http://{server}",
            "GITHUB_API_URL": f"http://{server}/api/v1",
            "GITHUB_REPOSITORY": f"{OWNER}/net",
            "GITHUB_RUN_NUMBER": "1",
            "GITHUB_EVENT_PATH": str(tmp_path / "event.json"),
            "GITEA_TOKEN": token,
        }
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        yield client


def test_red_blocks_the_merge_and_the_fix_gets_the_previewed_lease(project, api, tmp_path):
    base = project.git("rev-parse", "HEAD")

    def propose(resource):
        project.write(resource, file="cache.yaml")
        return project.push()

    def check(head):
        pull_request_event(tmp_path, 1, base, head)
        outcome = project.run("check")
        assert outcome.stderr == ""
        (status,) = api.get(f"{REPOSITORY}/commits/{head}/status").json()["statuses"]
        (comment,) = api.get(f"{REPOSITORY}/issues/1/comments").json()
        return (outcome.code, status["status"]), comment

    def merge():
        """Return None while Gitea is still working out whether the branches conflict."""
        response = api.post(f"{REPOSITORY}/pulls/1/merge", json={"Do": "merge"})
        return None if "try again later" in response.text else response

    project.git("switch", "--create", "change")
    taken = propose(claim("cache", "10.0.0.1"))
    pull = {"title": "Add a cache", "base": "main", "head": "change"}
    wait_until(lambda: api.post(f"{REPOSITORY}/pulls", json=pull).is_success, "a pull request", 30)
    verdict, red = check(taken)
    assert verdict == (1, "failure")
    assert "allocation/address-in-use" in red["body"]
    assert "status checks" in wait_until(merge, "a refusal", 30).json()["message"]

    verdict, green = check(propose(claim("cache")))
    assert verdict == (0, "success")
    assert green["id"] == red["id"]
    assert "10.0.0.2" in green["body"]
    wait_until(lambda: (response := merge()) and response.is_success, "the merge", 30)

    assert project.reconcile().code == 0
    assert project.addresses() == {"api": "10.0.0.1", "cache": "10.0.0.2"}
