"""The service and private remotes, on a real Gitea that speaks HTTPS and SSH."""

import itertools
import socket
import subprocess
from types import SimpleNamespace

import pytest

from reconciler.service.commit_status import forge_access
from tests.resources import BASE, claim
from tests.rigs.gitea import OWNER, gitea
from tests.rigs.programs import ssh_key, wait_until
from tests.rigs.service import SECRET

pytestmark = pytest.mark.xdist_group("gitea")

NUMBERS = itertools.count()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gitea")
    with gitea(folder, "https") as (api, token):
        yield SimpleNamespace(api=api, token=token, folder=folder)


@pytest.fixture
def forge(project, server, monkeypatch):
    """A private repository that has a state. No credential is left where the product would look."""
    wanted = {"name": f"net-{next(NUMBERS)}", "private": True}
    made = server.api.post("/user/repos", json=wanted).raise_for_status().json()
    for name in ("GIT_SSL_CAINFO", "SSL_CERT_FILE"):
        monkeypatch.setenv(name, str(server.folder / "tls.crt"))
    with_token = made["clone_url"].replace("://", f"://{OWNER}:{server.token}@")
    project.git("remote", "set-url", "origin", with_token)
    project.start(*BASE, claim("api"))
    urls = {"https": made["clone_url"], "ssh": made["ssh_url"], "with_token": with_token}
    return SimpleNamespace(**vars(server), **urls, path=f"/repos/{made['full_name']}")


@pytest.fixture
def prompt(tmp_path, monkeypatch):
    """A desktop's password dialog, which nobody answers. The file shows that it was opened."""
    dialog, opened = tmp_path / "dialog", tmp_path / "opened"
    dialog.write_text(f"#!/bin/sh\ntouch '{opened}'\nsleep 20\n")
    dialog.chmod(0o755)
    monkeypatch.setenv("SSH_ASKPASS", str(dialog))
    monkeypatch.setenv("DISPLAY", ":none")
    return opened


def test_push_arrives_by_webhook_gets_its_lease_and_shows_its_status(project, forge, serve):
    tokens = dict.fromkeys(("RECONCILER_GIT_TOKEN", "RECONCILER_FORGE_TOKEN"), forge.token)
    service = serve(f"--repo={forge.https}", "--forge=gitea", **tokens)
    config = {"url": f"{service.url}/webhook", "content_type": "json", "secret": SECRET}
    hook = {"type": "gitea", "active": True, "events": ["push"], "config": config}
    forge.api.post(f"{forge.path}/hooks", json=hook).raise_for_status()

    def status_of(*resources):
        project.write(*resources)
        path = f"{forge.path}/commits/{project.push()}/statuses"
        (status,) = wait_until(lambda: forge.api.get(path).json(), "a status")
        assert status["context"] == "reconciler/apply"
        return status["status"], status["description"]

    assert status_of(*BASE, claim("api"), claim("cache")) == ("success", "Applied")
    assert project.addresses()["cache"] == "10.0.0.2"
    refused = ("failure", "Refused: 1 error, first reference/not-found in resources.yaml")
    assert status_of(*BASE, claim("api", on="nowhere")) == refused
    outcome, description = status_of()
    assert (outcome, description[:24]) == ("pending", "Held: reconciler approve")
    wait_until(
        lambda: service.metric("reconciler_webhooks_total", outcome="ignored"), "our own push"
    )
    assert (
        service.passes() <= 1 + service.metric("reconciler_webhooks_total", outcome="accepted") <= 5
    )


def test_missing_credential_fails_without_a_prompt(project, forge, prompt, monkeypatch):
    outcome = project.run("status", f"--repo={forge.https}")
    assert (outcome.code, prompt.exists()) == (2, False)
    assert f"cannot read {forge.https}" in outcome.stderr
    monkeypatch.setenv("RECONCILER_GIT_TOKEN", forge.token)
    assert project.run("status", f"--repo={forge.https}").code == 0


def test_token_of_the_source_does_not_go_to_another_server(project, forge, monkeypatch):
    status = ("status", "--repo=https://git.example.com/net.git", f"--state-repo={forge.https}")
    monkeypatch.setenv("RECONCILER_GIT_TOKEN", forge.token)
    assert project.run(*status).code == 2
    monkeypatch.setenv("RECONCILER_STATE_GIT_TOKEN", forge.token)
    assert project.run(*status).code == 0


def test_ssh_works_with_a_key_and_asks_for_no_passphrase_or_host(
    project, forge, prompt, tmp_path, monkeypatch
):
    for name, passphrase in (("open", ""), ("locked", "a passphrase")):
        key = {"title": name, "key": ssh_key(tmp_path / name, passphrase), "read_only": False}
        forge.api.post(f"{forge.path}/keys", json=key).raise_for_status()
    host = "[127.0.0.1]:" + forge.ssh.split(":")[2].split("/")[0]
    (tmp_path / "known").write_text(f"{host} {(forge.folder / 'host.key.pub').read_text()}")

    def reconcile(key, hosts):
        files = f"-i {tmp_path / key} -o UserKnownHostsFile={tmp_path / hosts}"
        monkeypatch.setenv("GIT_SSH_COMMAND", f"ssh -F none -o IdentityAgent=none {files}")
        return project.run("reconcile", f"--repo={forge.ssh}")

    project.write(*BASE, claim("api"), claim("cache"))
    project.push()
    assert "Host key verification failed" in reconcile("open", "unknown").stderr
    assert "Permission denied" in reconcile("locked", "known").stderr
    assert not prompt.exists()
    assert "leased 10.0.0.2" in reconcile("open", "known").stdout


def test_no_credential_shows_in_the_log_the_page_or_the_cache(project, forge, serve):
    service = serve(
        f"--repo={forge.with_token}", "--forge=gitea", RECONCILER_FORGE_TOKEN="wrong-token"
    )
    service.await_log("cannot set the status")
    forge.api.delete(forge.path).raise_for_status()
    service.make_pass()
    assert "cannot read https://127.0.0.1" in service.log
    shown = [service.http.get(path).text for path in ("/", "/metrics", "/readyz")]
    assert "is failing" in shown[0]
    for secret in (forge.token, "wrong-token", SECRET):
        assert not any(secret in text for text in [service.log, *shown])
        assert subprocess.run(["grep", "-rq", secret, project.cache]).returncode == 1


def test_remote_that_never_answers_is_given_up(project):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"https://127.0.0.1:{silent.getsockname()[1]}/net.git"
        outcome = project.run("reconcile", f"--repo={url}", "--git-timeout=1s")
    assert outcome.code == 2
    assert "did not finish within 1 seconds" in outcome.stderr


@pytest.mark.parametrize(
    ("kind", "remote", "api", "repository"),
    [
        ("github", "git@github.com:infra/net.git", "https://api.github.com", "infra/net"),
        (
            "github",
            "https://u:p@git.example.com/infra/net",
            "https://git.example.com/api/v3",
            "infra/net",
        ),
        (
            "gitlab",
            "ssh://git@git.example.com:22/a/b/c.git",
            "https://git.example.com/api/v4",
            "a/b/c",
        ),
    ],
)
def test_forge_is_found_from_the_remote(kind, remote, api, repository):
    access = forge_access(kind, remote, None, None, "token")
    assert (access.api_url, access.repository) == (api, repository)
