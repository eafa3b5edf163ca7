import json
import socket
import time
from urllib.parse import urlencode

import pytest

from reconciler.service.webhook import MOST_BYTES
from tests.resources import BASE, claim
from tests.rigs.programs import wait_until
from tests.rigs.service import SECRET, signed
from tests.state import branch

PUSH = json.dumps({"ref": "refs/heads/main"}).encode()
FORM = urlencode({"payload": PUSH}).encode()


def from_github(body, content_type="application/json", secret=SECRET):
    signature = f"sha256={signed(body, secret)}"
    return {
        "content": body,
        "headers": {"X-Hub-Signature-256": signature, "Content-Type": content_type},
    }


def test_push_of_each_forge_starts_a_pass(project, serve):
    project.start(*BASE)
    service = serve()
    notices = {
        "github": from_github(PUSH),
        "github-form": from_github(FORM, "application/x-www-form-urlencoded"),
        "gitlab": {"content": PUSH, "headers": {"X-Gitlab-Token": SECRET}},
        "gitea": {"content": PUSH, "headers": {"X-Gitea-Signature": signed(PUSH)}},
    }
    for name, notice in notices.items():
        project.write(claim(name), file=f"{name}.yaml")
        project.push()
        assert service.http.post("/webhook", **notice).status_code == 202
        service.await_log(f"leased [0-9.]+ to IPAddress web/{name} ")


def test_what_is_forged_malformed_too_large_or_our_own_starts_no_pass(project, serve):
    project.start(*BASE)
    service = serve()
    refusals = [
        ({"content": PUSH}, 401),
        (from_github(PUSH, secret="guess"), 401),
        (from_github(PUSH) | {"content": PUSH + b" "}, 401),
        ({"content": PUSH, "headers": {"X-Gitlab-Token": "é".encode()}}, 401),
        (from_github(b"not json"), 400),
        (from_github(b"[" * 100_000), 400),
        (from_github(b'{"zen": "a ping"}'), 200),
        (from_github(b"[]"), 200),
    ]
    for notice, status in refusals:
        assert service.http.post("/webhook", **notice).status_code == status
    for ref in ("heads/reconciler/state", "heads/reconciler/nodes/a", "heads/other", "tags/main"):
        assert service.notify(f"refs/{ref}").text == "ignored\n"
    with socket.create_connection(("127.0.0.1", service.http.base_url.port)) as sender:
        sender.sendall(b"POST /webhook HTTP/1.1\r\nContent-Length: %d\r\n\r\n" % (MOST_BYTES + 1))
        assert b" 413 " in sender.recv(100)
    service.make_pass()
    assert service.passes() == 2


@pytest.mark.parametrize("secret", ["", " \n"])
def test_webhook_is_off_without_a_secret(project, serve, secret):
    project.start(*BASE)
    service = serve(RECONCILER_WEBHOOK_SECRET=secret)
    assert service.http.post("/webhook", **from_github(PUSH, secret="")).status_code == 404


def test_burst_during_a_pass_folds_into_one_more(project, serve, tmp_path):
    project.start(*BASE)
    service, begun, gate = serve(), tmp_path / "begun", tmp_path / "gate"
    waiting = (
        f"touch '{begun}'; for _ in $(seq 1200); do test -e '{gate}' && break; sleep 0.1; done"
    )
    project.write(claim("first"), file="first.yaml")
    project.push()
    hook = branch.hook(project, "pre-receive", waiting)
    service.notify()
    wait_until(begun.exists, "the pass to push")
    hook.unlink()
    for number in range(10):
        project.write(claim(f"later-{number}"), file=f"{number}.yaml")
        project.push()
        service.notify()
    gate.touch()
    service.await_log("later-9")
    time.sleep(0.5)
    assert (service.passes(), len(project.addresses())) == (3, 11)
