"""The rules of the simulated IONOS that a driver could otherwise break unnoticed."""

import pytest
import requests

from tests.shared import shared
from tests.simulators.ionos import Ionos, contract
from tests.simulators.ionos.api import ROOT, TOKEN

POOL = {"name": "pool", "nodeCount": 1, "coresCount": 1, "ramSize": 2048, "storageSize": 10}
POOL |= {"availabilityZone": "AUTO", "storageType": "HDD"}


@pytest.fixture
def cloud():
    with Ionos().running() as simulator:
        yield simulator


def call(cloud, method, path, token=TOKEN, **properties):
    url, headers = cloud.urls["api"] + ROOT + path, {"Authorization": f"Bearer {token}"}
    body = {"properties": properties} if properties else None
    return requests.request(method, url, headers=headers, json=body, timeout=5)


def test_a_list_is_paged_and_needs_depth_to_show_properties(cloud):
    for _ in range(101):
        cloud.add("/ipblocks", name="same", location="us/las", size=1)
    first = call(cloud, "GET", "/ipblocks").json()["items"]
    assert (len(first), set(first[0])) == (100, {"id", "type", "href"})
    (last,) = call(cloud, "GET", "/ipblocks?depth=1&offset=100").json()["items"]
    assert last["properties"]["name"] == "same"
    assert call(cloud, "GET", "/ipblocks?limit=1001").status_code == 422
    assert call(cloud, "GET", "/ipblocks", token="wrong").json()["httpStatus"] == 401


def test_a_request_is_done_after_its_polls(cloud):
    cloud.polls = 1
    reply = call(cloud, "POST", "/datacenters", location="us/las")
    assert (reply.status_code, reply.json()["metadata"]["state"]) == (202, "BUSY")
    path = reply.headers["Location"].partition(ROOT)[2]
    states = [call(cloud, "GET", path).json()["metadata"]["status"] for _ in range(2)]
    assert states == ["RUNNING", "DONE"]


def test_a_pool_comes_after_its_cluster_and_goes_before_what_it_uses(cloud):
    cloud.polls = 1
    datacenter = cloud.add("/datacenters", location="us/las")
    call(cloud, "POST", "/k8s", name="main")
    cluster, pool = cloud.one("k8s"), POOL | {"datacenterId": datacenter.id}
    assert call(cloud, "POST", f"{cluster.path}/nodepools", **pool).status_code == 422
    cloud.settle()
    assert call(cloud, "POST", f"{cluster.path}/nodepools", **pool).status_code == 202
    rows = [cloud.one("nodepools"), cluster, datacenter]
    assert [call(cloud, "DELETE", row.path).status_code for row in rows] == [422] * 3
    for row in rows:
        cloud.settle()
        assert call(cloud, "DELETE", row.path).status_code == 202


def test_the_contract_notices_a_field_that_the_api_lacks(cloud, pytestconfig):
    document = contract.load(shared(contract.DOCUMENT), getattr(pytestconfig, "cache", None))
    call(cloud, "POST", "/datacenters", location="us/las")
    call(cloud, "POST", "/k8s", name="main", colour="red")
    assert contract.breaches(document, cloud) == [
        "POST /k8s reply properties.colour: unknown field",
        "POST /k8s request properties.colour: unknown field",
    ]
