"""The simulator itself, since the driver's tests are only as strict as it is."""

import json

import httpx
import pytest

from tests.shared import shared
from tests.simulators.linode import Linode, contract

GROUP = {
    "label": "spread",
    "region": "us-ord",
    "placement_group_type": "anti_affinity:local",
    "placement_group_policy": "strict",
}
GROUPS = "/placement/groups"


@pytest.fixture
def linode():
    with Linode().running() as simulator:
        yield simulator


@pytest.fixture
def client(linode):
    settings = linode.environment()
    headers = {"Authorization": f"Bearer {settings['LINODE_TOKEN']}"}
    url = settings["RECONCILER_LINODE_URL"]
    with httpx.Client(base_url=url, headers=headers, trust_env=False) as made:
        yield made


def labels(client, **options):
    return [row["label"] for row in client.get(GROUPS, **options).json()["data"]]


def test_listings_are_paged_and_filtered(client):
    for number in range(30):
        client.post(GROUPS, json=GROUP | {"label": f"g{number:02}"})
    assert labels(client, params={"page": 2, "page_size": 25}) == [f"g{n}" for n in range(25, 30)]
    wanted = {"+or": [{"label": "g03"}, {"label": {"+gt": "g28"}}]}
    wanted |= {"+order_by": "label", "+order": "desc"}
    assert labels(client, headers={"X-Filter": json.dumps(wanted)}) == ["g29", "g03"]
    assert client.get(GROUPS, params={"page_size": 501}).status_code == 400


def test_a_label_is_unique_within_an_account(client, linode):
    client.post(GROUPS, json=GROUP)
    again = client.post(GROUPS, json=GROUP)
    assert again.status_code == 400
    assert again.json() == {"errors": [{"reason": "Label must be unique", "field": "label"}]}
    other = {"Authorization": "Bearer other"}
    assert client.post(GROUPS, json=GROUP, headers=other).status_code == 401
    linode.add_account("other")
    assert client.post(GROUPS, json=GROUP, headers=other).status_code == 200


def test_requests_past_the_rate_limit_are_told_when_to_return(client, linode):
    linode.limit = 2
    replies = [client.get(GROUPS) for _ in range(3)]
    assert [reply.status_code for reply in replies] == [200, 200, 429]
    assert [reply.headers["X-RateLimit-Remaining"] for reply in replies] == ["1", "0", "0"]
    assert 0 < int(replies[2].headers["Retry-After"]) <= linode.window


def test_a_fault_strikes_before_or_after_the_write_takes_effect(client, linode):
    linode.fail(nth=1)
    linode.lose_reply(nth=2)
    assert client.post(GROUPS, json=GROUP).status_code == 502
    assert labels(client) == []
    with pytest.raises(httpx.RemoteProtocolError):
        client.post(GROUPS, json=GROUP)
    assert labels(client) == ["spread"]


def test_traffic_that_departs_from_the_openapi_document_is_found(client, linode, pytestconfig):
    document = contract.load(shared(contract.DOCUMENT), getattr(pytestconfig, "cache", None))
    client.post(GROUPS, json=GROUP)
    client.get(GROUPS)
    assert contract.breaches(document, linode) == []
    client.post(GROUPS, json=GROUP | {"label": "other", "colour": "red"})
    assert "POST /placement/groups request colour: unknown field" in contract.breaches(
        document, linode
    )
