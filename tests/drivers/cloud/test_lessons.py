"""Failures that have hurt other controllers of Linode, and the cost of a pass at scale."""

import threading
import time

import pytest

from reconciler.drivers.cloud.linode import transport
from tests.drivers.cloud.linode_scenario import REGION, firewall, independent, resource
from tests.drivers.cloud.passes import remove_everything, unready


@pytest.mark.parametrize(
    ("table", "wanted"),
    [("firewalls", firewall("edge")), ("nodebalancers", resource("LinodeCluster", "edge", REGION))],
)
def test_an_object_created_despite_a_client_timeout_is_found_and_not_made_again(
    project, linode, monkeypatch, table, wanted
):
    monkeypatch.setattr(transport, "TIMEOUT", 1)
    pass_is_over = threading.Event()
    linode.lose_reply(f"POST .*/{table}$", then=pass_is_over.wait)
    try:
        assert project.start(wanted).code == 0
    finally:
        pass_is_over.set()
    assert len(linode.table(table)) == 1
    assert len([write for write in linode.writes if write.path.endswith(table)]) == 1


@pytest.mark.parametrize("takes_effect", [False, True])
def test_502s_on_updates_and_deletes_are_retried_within_the_pass(project, linode, takes_effect):
    project.start(firewall("edge"), firewall("spare"))
    faults = [linode.fail(verb, times=2, takes_effect=takes_effect) for verb in ("PUT", "DELETE")]

    assert project.apply(firewall("edge", port=8443)).code == 0

    (left,) = linode.table("firewalls")
    assert (left["label"], left["rules"]["inbound"][0]["ports"]) == ("edge", "8443")
    assert [fault.seen for fault in faults] == [3, 3]


def test_a_502_on_a_create_is_left_to_the_next_pass(project, linode):
    linode.fail("POST")
    assert unready(project.start(firewall("edge"))) == {"LinodeFirewall/edge": "Failed"}
    assert len(linode.writes) == 1
    assert project.reconcile().code == 0
    assert len(linode.table("firewalls")) == 1


def test_a_stranger_that_takes_the_name_after_a_failed_create_is_untouched(project, linode):
    linode.fail("POST")
    project.start(firewall("edge"))
    body = linode.writes[0].json | {"tags": [], "status": "enabled"}
    linode.table("firewalls").add(body)

    assert unready(project.reconcile()) == {"LinodeFirewall/edge": "Failed"}
    remove_everything(project)
    assert project.reconcile().code == 0
    assert len(linode.writes) == 1


def test_a_listing_that_fails_on_a_later_page_is_not_absence(project, linode):
    for number in range(500):
        linode.table("vpcs").add(REGION | {"label": f"other-{number}"})
    project.start(resource("LinodeVPC", "net", REGION))
    linode.fail("GET", 403, times=float("inf"), only=lambda request: request.query["page"] == "2")

    assert unready(project.reconcile()) == {"LinodeVPC/net": "Failed"}
    assert len(linode.writes) == 1


def test_retry_after_is_honoured(project, linode):
    moments = []
    note = {"then": lambda: moments.append(time.monotonic())}
    linode.fail("POST", 429, headers={"Retry-After": 2}, **note)
    linode.lose_reply("POST", nth=2, **note)

    assert project.start(firewall("edge")).code == 0

    throttled, repeated = moments
    assert repeated - throttled >= 2
    assert len(linode.table("firewalls")) == 1


def test_a_pass_that_exceeds_the_rate_limit_still_makes_each_object_once(project, linode):
    linode.limit, linode.window = 10, 1
    assert project.start(*independent(18)).code == 0
    assert [len(linode.table(name)) for name in ("firewalls", "vpcs", "groups")] == [6, 6, 6]


def test_a_converged_pass_over_1000_resources_lists_by_page_and_writes_nothing(project, linode):
    firewalls = [firewall(f"more-{number}") for number in range(400)]
    assert project.start(*independent(600), *firewalls).code == 0
    state = project.state_commit()

    with linode.watching() as requests:
        assert project.reconcile().code == 0

    assert sorted((repr(request), request.query["page"]) for request in requests) == [
        ("GET /v4/networking/firewalls", "1"),
        ("GET /v4/networking/firewalls", "2"),
        ("GET /v4/placement/groups", "1"),
        ("GET /v4/vpcs", "1"),
    ]
    assert project.state_commit() == state
