import pytest

from tests.drivers.cloud.passes import remove_everything, unready
from tests.machines import linode as manifest

FRONT = {"label": "front", "ipv4": "10.0.0.0/24"}
BACK = {"label": "back", "ipv4": "10.0.1.0/24"}


def vpc(*subnets, name="prod", renamed_from=None, **spec):
    annotations = {"renamed_from": renamed_from} if renamed_from else {}
    spec = {"region": "us-ord", "subnets": list(subnets), **spec}
    return manifest("LinodeVPC", name, spec, **annotations)


def existing(linode, *subnets, label="theirs", **fields):
    fields = {"label": label, "region": "us-ord", "description": "made earlier", **fields}
    row = linode.table("vpcs").add(fields)
    rows = [{**subnet, "linodes": [], "_vpc": row["id"]} for subnet in subnets]
    return row, *map(linode.table("subnets").add, rows)


def subnets(linode):
    return {row["label"]: row["ipv4"] for row in linode.table("subnets")}


def status(project):
    return project.get("linodevpc")[0]["status"]


def test_vpc_is_made_with_its_subnets_and_is_ready(project, linode):
    assert project.start(vpc(FRONT, BACK, description="The shop")).code == 0
    made = linode.table("vpcs").one(label="prod", region="us-ord")
    assert made["description"].startswith("The shop [rc-")
    assert subnets(linode) == {"front": "10.0.0.0/24", "back": "10.0.1.0/24"}
    assert status(project)["ready"] is True


def test_converged_pass_reads_all_vpcs_and_subnets_in_one_request(project, linode):
    project.start(*(vpc(FRONT, BACK, name=f"net-{number}") for number in range(5)))
    state = project.state_commit()
    with linode.watching() as requests:
        assert project.reconcile().code == 0
    assert [(each.method, each.path) for each in requests] == [("GET", "/v4/vpcs")]
    assert project.state_commit() == state


def test_description_changes_and_keeps_the_mark(project, linode):
    project.start(vpc())
    made = linode.table("vpcs").one()
    mark = made["description"]
    assert project.apply(vpc(description="The shop")).code == 0
    assert made["description"] == f"The shop {mark}"


def test_drift_is_reported_and_repaired(project, linode):
    project.start(vpc(FRONT, BACK))
    linode.table("vpcs").one()["label"] = "meddled"
    linode.table("subnets").one(label="front")["label"] = "meddled"
    linode.table("subnets").remove_where(label="back")
    changes = project.reconcile().json["clouds"]["changes"]
    assert [change["drift"] for change in changes] == [True] * 3
    assert linode.table("vpcs").one()["label"] == "prod"
    assert subnets(linode).keys() == {"front", "back"}


def test_subnet_in_use_takes_a_new_label_in_place(project, linode):
    project.start(vpc(FRONT))
    subnet = linode.table("subnets").one()
    subnet["linodes"] = [{"id": 7}]
    with linode.watching() as requests:
        assert project.apply(vpc(FRONT | {"label": "public"})).code == 0
    assert [each.method for each in requests if each.is_write] == ["PUT"]
    assert subnet["label"] == "public"


def test_removed_subnet_goes_before_one_that_overlaps_it_is_made(project, linode):
    project.start(vpc(FRONT))
    assert project.apply(vpc({"label": "wide", "ipv4": "10.0.0.0/16"})).code == 0
    assert subnets(linode) == {"wide": "10.0.0.0/16"}


def test_new_range_for_a_subnet_is_refused_at_the_gate(project, linode):
    project.start(vpc(FRONT))
    outcome = project.apply(vpc(FRONT | {"ipv4": "10.0.0.0/16"}))
    assert outcome.rules == ["policy/vpc-immutable"]
    assert subnets(linode) == {"front": "10.0.0.0/24"}


def test_renamed_resource_keeps_its_objects(project, linode):
    project.start(vpc(FRONT))
    made, subnet = linode.table("vpcs").one(), linode.table("subnets").one()
    assert project.apply(vpc(FRONT, name="live", renamed_from="prod")).code == 0
    assert linode.table("vpcs").one(label="live") is made
    assert linode.table("subnets").one() is subnet


def test_subnets_are_deleted_before_their_vpc(project, linode):
    project.start(vpc(FRONT, BACK))
    remove_everything(project)
    with linode.watching() as requests:
        assert project.reconcile().code == 0
    assert ["subnets" in each.path for each in requests if each.is_write] == [True, True, False]
    assert not linode.table("vpcs")


def test_subnet_in_use_is_deleted_once_it_is_empty(project, linode):
    project.start(vpc(FRONT))
    subnet = linode.table("subnets").one()
    subnet["linodes"] = [{"id": 7}]
    remove_everything(project)
    assert unready(project.reconcile("--cloud-wait", "0s")) == {"LinodeVPC/prod": "InProgress"}
    subnet["linodes"] = []
    assert project.reconcile().code == 0
    assert not linode.table("vpcs")


def test_retained_vpc_stays_with_only_its_retained_subnets(project, linode):
    project.start(vpc(FRONT | {"retain": True}, BACK, retain=True))
    remove_everything(project)
    assert project.reconcile().code == 0
    assert (len(linode.table("vpcs")), subnets(linode)) == (1, {"front": "10.0.0.0/24"})
    with linode.watching() as requests:
        project.reconcile()
    assert requests == []


def test_adoption_by_id_makes_nothing_and_keeps_the_description(project, linode):
    theirs, subnet = existing(linode, FRONT | {"label": "old"})
    assert project.start(vpc(FRONT | {"subnetID": subnet["id"]}, vpcID=theirs["id"])).code == 0
    assert {each.method for each in linode.writes} == {"PUT"}
    assert (theirs["label"], theirs["description"]) == ("prod", "made earlier")
    assert subnet["label"] == "front"


def test_vpc_is_not_deleted_around_a_subnet_of_someone_else(project, linode):
    theirs, _ = existing(linode, BACK)
    project.start(vpc(FRONT, vpcID=theirs["id"]))
    remove_everything(project)
    (trouble,) = project.reconcile().json["clouds"]["unready"]
    assert "not this resource's: back" in trouble["message"]
    assert subnets(linode) == {"back": "10.0.1.0/24"}


def test_vpc_of_the_same_name_that_is_not_ours_is_untouched(project, linode):
    existing(linode, label="prod")
    assert unready(project.start(vpc(FRONT))) == {"LinodeVPC/prod": "Failed"}
    failed = status(project)
    assert (failed["ready"], failed["failureReason"]) == (False, "CreateError")
    assert "exists already" in failed["failureMessage"]
    remove_everything(project)
    project.reconcile()
    assert linode.writes == []


@pytest.mark.parametrize("path", ["vpcs", "subnets"])
def test_lost_reply_to_a_create_makes_no_duplicate(project, linode, path):
    linode.lose_reply(f"POST .*/{path}$")
    assert project.start(vpc(FRONT)).code == 0
    assert len(linode.writes) == 2


@pytest.mark.parametrize("asked", [{}, {"range": "/52"}, {"range": "2001:DB8:0::/52"}])
def test_ipv6_blocks_are_asked_for_and_then_count_as_converged(project, linode, asked):
    subnet = FRONT | {"ipv6Range": [{"range": "/56"}]}
    assert project.start(vpc(subnet, ipv6Range=[asked | {"allocationClass": "large"}])).code == 0
    assert project.reconcile().code == 0
    assert [each.json["ipv6"] for each in linode.writes] == [
        [{"range": "auto", "allocation_class": "large"} | asked],
        [{"range": "/56"}],
    ]


def test_adopted_vpc_must_have_the_ipv6_blocks_that_the_spec_lists(project, linode):
    (theirs,) = existing(linode, ipv6=[{"range": "2001:db8::/52"}])
    outcome = project.start(vpc(vpcID=theirs["id"], ipv6=[{"range": "2001:db8:1::/52"}]))
    assert unready(outcome) == {"LinodeVPC/prod": "Failed"}
    assert project.apply(vpc(vpcID=theirs["id"], ipv6=theirs["ipv6"])).code == 0


@pytest.mark.parametrize(
    ("resource", "advice"),
    [
        (vpc(FRONT | {"retain": True}), "Set retain on the VPC too"),
        (vpc(description="x" * 221), "Shorten it to 220"),
        (vpc(ipv6=[{"range": "2001:db8::/52"}]), "use ipv6Range"),
    ],
)
def test_field_that_cannot_take_effect_is_refused(project, linode, resource, advice):
    assert unready(project.start(resource)) == {"LinodeVPC/prod": "Refused"}
    assert advice in status(project)["failureMessage"]
    assert linode.writes == []
