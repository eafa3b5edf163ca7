from tests.drivers.cloud.passes import remove_everything, unready
from tests.machines import linode as manifest

FIELDS = {
    "label": "spread",
    "region": "us-ord",
    "placement_group_type": "anti_affinity:local",
    "placement_group_policy": "strict",
}


def group(**spec):
    return manifest("LinodePlacementGroup", "spread", {"region": "us-ord", **spec})


def existing(linode, **fields):
    return linode.table("groups").add(FIELDS | {"members": []} | fields)


def test_group_is_made_once_even_if_the_reply_is_lost(project, linode):
    linode.lose_reply()
    assert project.start(group(placementGroupPolicy="flexible")).code == 0
    assert project.reconcile().code == 0
    assert [each.json for each in linode.writes] == [
        FIELDS | {"placement_group_policy": "flexible"}
    ]
    assert project.get("lpg")[0]["status"]["ready"] is True


def test_changed_label_is_put_back(project, linode):
    project.start(group())
    linode.table("groups").one()["label"] = "meddled"
    assert project.reconcile().code == 0
    assert linode.table("groups").one()["label"] == "spread"


def test_deletion_waits_for_members_and_never_evicts_them(project, linode):
    project.start(group())
    made = linode.table("groups").one()
    made["members"] = [{"linode_id": 7, "is_compliant": True}]
    remove_everything(project)
    (trouble,) = project.reconcile("--cloud-wait", "0s").json["clouds"]["unready"]
    assert trouble["message"].endswith("leave it: 7")
    assert len(linode.writes) == 1
    made["members"] = []
    assert project.reconcile().code == 0
    assert not linode.table("groups")


def test_group_of_the_same_name_is_ours_only_by_its_id(project, linode):
    theirs = existing(linode)
    assert unready(project.start(group())) == {"LinodePlacementGroup/spread": "Failed"}
    assert project.apply(group(pgID=theirs["id"])).code == 0
    assert linode.writes == []


def test_group_with_another_policy_is_not_replaced(project, linode):
    theirs = existing(linode, placement_group_policy="flexible")
    (trouble,) = project.start(group(pgID=theirs["id"])).json["clouds"]["unready"]
    assert "'flexible', and cannot become 'strict'" in trouble["message"]
    assert linode.writes == []


def test_group_that_could_not_be_adopted_is_not_deleted_with_the_resource(project, linode):
    project.start(group(pgID=existing(linode, region="eu-west")["id"]))
    remove_everything(project)
    assert project.reconcile().code == 0
    assert linode.writes == []
