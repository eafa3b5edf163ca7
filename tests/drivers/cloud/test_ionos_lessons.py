"""Failures that have hurt other controllers of IONOS."""

import pytest

from tests.drivers.cloud.ionos_scenario import LOCATION, config, foundation, lan, pool, resource
from tests.drivers.cloud.passes import remove_everything, unready

AUTOSCALED = {"autoScaling": {"minNodeCount": 1, "maxNodeCount": 9}}


def writes_of_a_pass(project, ionos):
    with ionos.watching() as requests:
        assert unready(project.reconcile()) == {}
    return [request for request in requests if request.is_write]


def test_the_autoscalers_node_count_is_not_drift(project, ionos):
    project.start(*foundation(), pool(**AUTOSCALED), pool("fixed"))
    for row in ionos.rows("nodepools"):
        row.properties["nodeCount"] = 7

    (write,) = writes_of_a_pass(project, ionos)

    assert write.path.endswith(ionos.one("nodepools", name="fixed", nodeCount=2).path)
    assert ionos.one("nodepools", name="main").properties["nodeCount"] == 7


def test_a_lans_unset_datacenter_id_is_left_out_of_the_request(project, ionos):
    assert unready(project.start(*foundation(), lan(), pool(lans=[config("lan")]))) == {}
    (attached,) = ionos.writes[-1].json["properties"]["lans"]
    assert attached["id"] == int(ionos.one("lans").id)
    assert "datacenterId" not in attached


def test_a_deleted_object_is_made_again_once_and_its_new_id_is_recorded(project, ionos):
    project.start(*foundation(), pool())
    ionos.remove(lost := ionos.one("nodepools"))

    assert [write.method for write in writes_of_a_pass(project, ionos)] == ["POST"]
    assert writes_of_a_pass(project, ionos) == []

    (shown,) = project.get("nodepool")
    assert shown["status"]["atProvider"]["nodePoolId"] == ionos.one("nodepools").id != lost.id


def test_an_upgrade_keeps_the_node_count_that_the_autoscaler_chose(project, ionos):
    project.start(*foundation("1.32.0"), pool(k8sVersion="1.31.1", **AUTOSCALED))
    ionos.one("nodepools").properties["nodeCount"] = 7

    assert project.apply(*foundation("1.32.0"), pool(k8sVersion="1.32.0", **AUTOSCALED)).code == 0

    upgraded = ionos.one("nodepools").properties
    assert (upgraded["k8sVersion"], upgraded["nodeCount"]) == ("1.32.0", 7)


def test_a_newer_patch_from_maintenance_is_neither_drift_nor_undone_by_an_update(project, ionos):
    project.start(*foundation("1.30.5"), pool(k8sVersion="1.30.5"))
    for kind in ("k8s", "nodepools"):
        ionos.one(kind).properties["k8sVersion"] = "1.30.10"

    assert writes_of_a_pass(project, ionos) == []
    assert project.apply(*foundation("1.30.5"), pool(k8sVersion="1.30.5", nodeCount=3)).code == 0
    assert ionos.one("nodepools", nodeCount=3).properties["k8sVersion"] == "1.30.10"


def test_a_deliberate_patch_upgrade_is_carried_out(project, ionos):
    project.start(*foundation("1.30.5"), pool(k8sVersion="1.30.5"))
    ionos.polls = 1

    assert unready(project.apply(*foundation("1.30.10"), pool(k8sVersion="1.30.10"))) == {}

    versions = [ionos.one(kind).properties["k8sVersion"] for kind in ("k8s", "nodepools")]
    assert versions == ["1.30.10", "1.30.10"]


@pytest.mark.parametrize("path", ["/k8s", "/nodepools"])
def test_a_failed_listing_does_not_make_a_pool_look_deleted(project, ionos, path):
    project.start(*foundation(), pool())
    writes = len(ionos.writes)
    ionos.fail_listing(path, status=403)

    assert "Failed" in unready(project.reconcile()).values()
    assert len(ionos.writes) == writes


def test_a_502_on_a_create_that_was_done_makes_no_twin(project, ionos):
    ionos.fail("POST .*/nodepools$", takes_effect=True)
    project.start(*foundation(), pool())

    assert writes_of_a_pass(project, ionos) == []
    assert len(ionos.rows("nodepools")) == 1


def test_a_429_without_retry_after_is_waited_out(project, ionos):
    fault = ionos.fail("POST .*/k8s$", status=429)
    assert unready(project.start(*foundation())) == {}
    assert (fault.seen, len(ionos.rows("k8s"))) == (2, 1)


def test_a_block_beyond_the_first_page_is_not_taken_for_lost(project, ionos):
    for _ in range(1001):
        ionos.add("/ipblocks", name="theirs", size=1, **LOCATION)
    project.start(resource("IPBlock", "ours", LOCATION | {"size": 1}))

    assert writes_of_a_pass(project, ionos) == []
    assert len(ionos.rows("ipblocks")) == 1002


def test_a_later_stranger_of_the_same_name_is_untouched(project, ionos):
    project.start(*foundation())
    twin = ionos.add("/k8s", name="main")

    assert writes_of_a_pass(project, ionos) == []
    remove_everything(project)
    assert project.reconcile().code == 0
    assert list(ionos.objects.values()) == [twin]


def test_a_long_operation_is_followed_across_passes(project, ionos):
    project.start()
    project.write(*foundation(), pool())
    project.push()
    ionos.polls = float("inf")

    for reason in ("Waiting", "InProgress", None):
        outcome = project.reconcile("--cloud-wait=0s")
        assert (outcome.code, unready(outcome).get("NodePool/main")) == (0, reason)
        ionos.settle()
    assert [write.method for write in ionos.writes] == ["POST"] * 3


def test_a_pool_whose_cluster_and_datacenter_were_deleted_is_made_in_their_successors(
    project, ionos, secrets_dir
):
    secret = {"namespace": "default", "name": "access"}
    project.start(*foundation(writeConnectionSecretToRef=secret), lan(), pool(lans=[config("lan")]))
    ionos.objects.clear()

    assert unready(project.reconcile()) == {}

    cluster, made = ionos.one("k8s"), ionos.one("nodepools")
    assert (made.parent, made.properties["datacenterId"]) == (cluster, ionos.one("lans").parent.id)
    assert cluster.id in (secrets_dir / "default" / "access" / "server").read_text()
