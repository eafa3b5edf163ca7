import sys
import threading
import time

import pytest

from reconciler.drivers.cloud.calls import (
    BusyError,
    Caller,
    CloudError,
    ThrottledError,
    UncertainError,
)
from reconciler.drivers.cloud.linode import connect, transport
from reconciler.drivers.cloud.objects import Account
from reconciler.drivers.secrets import Secrets
from tests.drivers.cloud.passes import unready
from tests.machines import linode as manifest
from tests.simulators.linode.api import TOKEN
from tests.simulators.linode.tables import ApiError

VPC = {"label": "prod", "region": "us-ord"}


def client_of(secrets_dir, *secret):
    caller = Caller(lambda: True, pause=0.001)
    return connect(Account("linode", *secret), Secrets(secrets_dir, None), caller)


def store(secrets_dir, **tokens):
    data = {name: token.encode() for name, token in tokens.items()}
    Secrets(secrets_dir, None).write("web", "cloud", data)


def vpc(**reference):
    return manifest("LinodeVPC", "prod", {"region": "us-ord", "credentialsRef": reference})


@pytest.fixture
def client(linode, secrets_dir):
    return client_of(secrets_dir)


def test_listing_reads_every_page_of_500(linode, client):
    for number in range(1001):
        linode.table("groups").add({"label": f"group-{number}"})
    assert len({each["id"] for each in client.all("/placement/groups")}) == 1001
    assert len(linode.requests) == 3


def test_failed_page_fails_the_whole_listing(linode, client):
    for number in range(501):
        linode.table("groups").add({"label": f"group-{number}"})
    linode.fail("GET", nth=2, times=99)
    with pytest.raises(UncertainError):
        client.all("/placement/groups")


@pytest.mark.parametrize("status", [408, 500, 502, 504, None])
def test_transient_failure_repeats_an_update_but_never_a_create(linode, client, status):
    linode.fail("POST", status, takes_effect=True)
    with pytest.raises(UncertainError):
        client.create("/vpcs", VPC)
    linode.fail("PUT", status)
    client.put(f"/vpcs/{linode.table('vpcs').one()['id']}", {"label": "live"})
    assert [each.method for each in linode.writes] == ["POST", "PUT", "PUT"]


def test_throttled_create_is_repeated(linode, client):
    linode.fail("POST", 429, headers={"Retry-After": "0"})
    client.create("/vpcs", VPC)
    assert (len(linode.writes), len(linode.table("vpcs"))) == (2, 1)


@pytest.mark.parametrize(
    ("headers", "wait"),
    [
        ({"Retry-After": "7", "X-RateLimit-Reset": "1030"}, "7"),
        ({"X-RateLimit-Reset": "1030"}, "30"),
    ],
)
def test_throttling_says_how_long_to_wait(linode, monkeypatch, headers, wait):
    monkeypatch.setattr(time, "time", lambda: 1000.0)
    linode.fail("GET", 429, headers=headers)
    with pytest.raises(ThrottledError) as raised:
        transport.Transport(TOKEN).send("get", "/vpcs", None, None)
    assert raised.value.retry_after == wait


def test_request_that_is_not_answered_times_out(linode, secrets_dir, monkeypatch):
    monkeypatch.setattr(transport, "TIMEOUT", 0.05)
    linode.lose_reply(then=(gave_up := threading.Event()).wait)
    try:
        with pytest.raises(UncertainError, match="Timeout"):
            client_of(secrets_dir).create("/vpcs", VPC)
    finally:
        gave_up.set()


@pytest.mark.parametrize(
    ("reason", "kind"), [("Linode busy.", BusyError), (f"{TOKEN} may not", CloudError)]
)
def test_refusal_is_classified_and_never_quotes_the_token(linode, client, reason, kind):
    linode.error = lambda status: ApiError(status, reason).reply
    linode.fail("POST", 400)
    with pytest.raises(CloudError) as raised:
        client.create("/vpcs", VPC)
    assert type(raised.value) is kind
    assert TOKEN not in str(raised.value)


def test_deleting_what_is_gone_succeeds(linode, client):
    client.delete("/vpcs/7")
    assert [each.reply.status for each in linode.log] == [404]


@pytest.mark.parametrize(("tokens", "used"), [({}, "team"), ({"dnsToken": "zones"}, "zones")])
def test_dns_uses_its_own_token_where_there_is_one(linode, secrets_dir, tokens, used):
    store(secrets_dir, apiToken="team", **tokens)
    linode.add_account(used)
    client_of(secrets_dir, "web", "cloud").dns.all("/vpcs")
    assert linode.requests[0].headers["Authorization"] == f"Bearer {used}"


def test_resource_is_made_in_the_account_of_its_secret(project, linode, secrets_dir):
    store(secrets_dir, apiToken="team\n")
    team = linode.add_account("team")
    assert project.start(vpc(name="cloud")).code == 0
    assert (len(team.table("vpcs")), len(linode.table("vpcs"))) == (1, 0)


@pytest.mark.parametrize("tokens", [None, {"other": "hunter2"}, {"apiToken": "hunter2\nmore"}])
def test_broken_secret_never_falls_back_to_the_operator(project, linode, secrets_dir, tokens):
    if tokens:
        store(secrets_dir, **tokens)
    outcome = project.start(vpc(name="cloud"))
    assert unready(outcome) == {"LinodeVPC/prod": "Failed"}
    assert "web/cloud" in outcome.stdout
    assert "hunter2" not in outcome.stdout + outcome.stderr
    assert linode.requests == []


def test_secret_of_another_namespace_is_not_used(project, linode, secrets_dir):
    Secrets(secrets_dir, None).write("ops", "cloud", {"apiToken": TOKEN.encode()})
    assert project.start(vpc(name="cloud", namespace="ops")).code == 1
    assert linode.requests == []


def test_missing_token_says_where_to_put_one(linode, secrets_dir, monkeypatch):
    monkeypatch.delenv("LINODE_TOKEN")
    with pytest.raises(CloudError, match="set LINODE_TOKEN"):
        client_of(secrets_dir)


def test_missing_sdk_says_what_to_install(linode, secrets_dir, monkeypatch):
    monkeypatch.delitem(sys.modules, transport.__name__)
    monkeypatch.setitem(sys.modules, "linode_api4", None)
    with pytest.raises(CloudError, match=r"pip install '\.\[linode\]'"):
        client_of(secrets_dir)
