"""Crossplane's conventions: references, policies, annotations, Secrets and status."""

import pytest

from tests.drivers.cloud.ionos_scenario import LOCATION, config, foundation, lan, pool, resource
from tests.drivers.cloud.passes import remove_everything, unready

EXTERNAL_NAME = "crossplane.io/external-name"


def with_metadata(manifest, **metadata):
    return manifest | {"metadata": manifest["metadata"] | metadata}


def datacenter(name="main", **spec):
    return resource("Datacenter", name, LOCATION, **spec)


def labelled(name):
    return with_metadata(datacenter(name), labels={"site": "a"})


def selecting_lan(**policy):
    selector = {"matchLabels": {"site": "a"}, "policy": policy}
    wanted = {"public": False, "datacenterConfig": {"datacenterIdSelector": selector}}
    return resource("Lan", "main", wanted)


def test_a_selector_keeps_its_choice_unless_it_is_always_resolved(project, ionos):
    assert unready(project.start(labelled("b"), datacenter(), selecting_lan())) == {}
    assert ionos.one("lans").parent.properties["name"] == "b"
    sites = [labelled("a"), labelled("b"), datacenter()]

    assert unready(project.apply(*sites, selecting_lan())) == {}
    outcome = project.apply(*sites, selecting_lan(resolve="Always"))

    assert unready(outcome) == {"Lan/main": "Refused"}
    assert "more than one Datacenter matches" in outcome.stdout


def test_an_id_wins_over_a_reference(project, ionos):
    theirs = ionos.add("/datacenters", name="theirs", **LOCATION)
    manifest = lan()
    manifest["spec"]["forProvider"]["datacenterConfig"]["datacenterId"] = theirs.id

    assert unready(project.start(datacenter(), manifest)) == {}
    assert ionos.one("lans").parent is theirs


def test_a_missing_optional_lan_is_left_out(project, ionos):
    reference = {"name": "absent", "policy": {"resolution": "Optional"}}
    lans = [{"lanConfig": {"lanIdRef": reference}}, config("lan")]

    assert unready(project.start(*foundation(), lan(), pool(lans=lans))) == {}
    assert len(ionos.one("nodepools").properties["lans"]) == 1


def test_a_lan_does_not_follow_its_reference_to_another_datacenter(project, ionos):
    sites = [datacenter(), datacenter("other")]
    project.start(*sites, lan())

    moved = resource("Lan", "main", config("datacenter", "other") | {"public": False})
    outcome = project.apply(*sites, moved)

    assert "cannot move" in outcome.stdout
    assert ionos.one("lans").parent.properties["name"] == "main"


def test_lans_are_made_again_in_a_datacenter_that_was_made_again(project, ionos):
    project.start(datacenter(), lan("a"), lan("b"))
    ionos.remove(ionos.one("datacenters"))

    assert unready(project.reconcile()) == {}
    assert sorted(row.properties["name"] for row in ionos.rows("lans")) == ["a", "b"]


def test_what_is_only_observed_is_reported_and_never_written(project, ionos):
    theirs = ionos.add("/ipblocks", name="theirs", size=2, **LOCATION)
    block = resource("IPBlock", "main", LOCATION | {"size": 1}, managementPolicies=["Observe"])

    project.start(with_metadata(block, annotations={EXTERNAL_NAME: theirs.id}))
    (shown,) = project.get("ipblock")
    remove_everything(project)

    assert project.reconcile().code == 0
    assert ionos.writes == []
    observed = {"ipBlockId": theirs.id, "state": "AVAILABLE", "ips": theirs.properties["ips"]}
    assert shown["status"]["atProvider"] == observed
    conditions = [(each["type"], each["status"]) for each in shown["status"]["conditions"]]
    assert conditions == [("Ready", "True"), ("Synced", "True")]


def test_what_may_not_be_created_must_exist(project, ionos):
    outcome = project.start(datacenter(managementPolicies=["Observe", "Update"]))
    assert (unready(outcome), ionos.writes) == ({"Datacenter/main": "Failed"}, [])


def test_an_external_name_adopts(project, ionos):
    theirs = ionos.add("/datacenters", name="theirs", **LOCATION)
    project.start(with_metadata(datacenter(), annotations={EXTERNAL_NAME: theirs.id}))
    assert ionos.one("datacenters", name="main") is theirs


def test_policies_decide_what_a_removal_deletes(project, ionos):
    project.start(
        datacenter("default"),
        datacenter("orphan", deletionPolicy="Orphan"),
        datacenter("undeletable", managementPolicies=["Observe", "Create"]),
        datacenter(
            "spelt", deletionPolicy="Orphan", managementPolicies=["Observe", "Create", "Delete"]
        ),
    )
    remove_everything(project)

    assert project.reconcile().code == 0
    left = {row.properties["name"] for row in ionos.rows("datacenters")}
    assert left == {"orphan", "undeletable"}


def test_an_annotation_or_no_policies_pauses(project, ionos):
    annotated = with_metadata(datacenter("a"), annotations={"crossplane.io/paused": "true"})
    outcome = project.start(annotated, datacenter("b", managementPolicies=[]))
    assert unready(outcome) == {"Datacenter/a": "Paused", "Datacenter/b": "Paused"}
    assert ionos.requests == []


def test_a_clusters_details_go_to_its_secrets_and_leave_with_them(project, ionos, secrets_dir):
    outcome = project.start(
        *foundation(
            writeConnectionSecretToRef={"namespace": "default", "name": "admin"},
            publishConnectionDetailsTo={"name": "admin"},
        )
    )
    folders = [secrets_dir / namespace / "admin" for namespace in ("default", "crossplane-system")]
    token = f"admin-token-of-{ionos.one('k8s').id}"

    assert [(folder / "token").read_text() for folder in folders] == [token, token]
    assert (folders[0] / "caData").read_text() == "the authority"
    assert token not in outcome.stdout
    assert project.apply(*foundation()).code == 0
    assert not any(folder.exists() for folder in folders)


@pytest.mark.parametrize(
    ("extra", "reason"),
    [
        ({"configRef": {"name": "vault"}}, "no secret store vault"),
        ({"metadata": {"type": "Opaque"}}, "Remove metadata"),
    ],
)
def test_a_publication_that_cannot_take_effect_is_refused(project, ionos, extra, reason):
    outcome = project.start(datacenter(publishConnectionDetailsTo={"name": "admin"} | extra))
    assert unready(outcome) == {"Datacenter/main": "Refused"}
    assert reason in outcome.stdout
