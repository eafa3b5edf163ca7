import gzip
import random
from base64 import b64decode
from urllib.request import urlopen

import pytest

from tests.drivers.cloud.passes import approve_deletions, remove_everything, unready
from tests.machines import MACHINE, machine
from tests.machines import linode as resource
from tests.simulators.linode.instances import destroy

REGION = {"region": "us-ord"}
SUBNETS = [{"label": "front", "ipv4": "10.1.0.0/24"}, {"label": "back", "ipv4": "10.2.0.0/24"}]
VPC = resource("LinodeVPC", "net", REGION | {"subnets": SUBNETS})
FIREWALL = resource("LinodeFirewall", "wall", {"enabled": True})
GROUP = resource("LinodePlacementGroup", "apart", REGION)
DATA = {"dataDisks": {"sdc": {"size": "10Gi"}, "sdd": {"size": "1G", "filesystem": "raw"}}}


def web(**spec):
    return machine("web", None, MACHINE | spec)


def member(**spec):
    return machine("web", "prod", MACHINE | spec)


def cluster(network=(), **spec):
    external = {"loadBalancerType": "external", **dict(network)}
    endpoint = {"controlPlaneEndpoint": {"host": "api.example.com", "port": 6443}}
    return resource("LinodeCluster", "prod", REGION | endpoint | spec | {"network": external})


def ready(outcome):
    assert (outcome.code, unready(outcome)) == (0, {}), outcome.stdout
    return outcome.json["clouds"]["changes"]


def complaint(outcome):
    assert outcome.code == 1
    (entry,) = outcome.json["clouds"]["unready"]
    return entry["message"]


def instance(linode):
    return linode.table("instances").one()


def status(project):
    return project.get("linodemachine")[0]["status"]


def internal_addresses(project):
    addresses = status(project)["addresses"]
    return [each["address"] for each in addresses if each["type"] == "InternalIP"]


def sizes(linode):
    return [disk["size"] for disk in linode.table("disks")]


def foreign_firewall(linode, label):
    rules = {"inbound_policy": "DROP", "outbound_policy": "DROP", "inbound": [], "outbound": []}
    fields = {"label": label, "tags": [], "status": "enabled", "rules": rules}
    return linode.table("firewalls").add(fields)["id"]


def put_secret(folder, name, **entries):
    (folder / "web" / name).mkdir(parents=True)
    for entry, value in entries.items():
        (folder / "web" / name / entry).write_bytes(value)


def test_a_machine_is_made_unbooted_and_booted_last_through_slow_states(project, linode):
    linode.polls = 1
    spec = {"configuration": {"kernel": "linode/direct-disk"}, "networkHelper": False}
    ready(project.start(web(**DATA, **spec, tags=["blue"])))

    made, profile = instance(linode), linode.table("profiles").one()
    assert made["_request"]["booted"] is False
    assert linode.writes[-1].path.endswith("/boot")
    assert sizes(linode) == [81_920 - 512 - 11_738, 512, 10_738, 1_000]
    assert [each["disk_id"] for each in profile["devices"].values()] == [
        *linode.table("disks").rows
    ]
    assert (profile["kernel"], profile["helpers"]["network"]) == ("linode/direct-disk", False)
    shown = status(project)
    assert (shown["ready"], shown["instanceState"], shown["tags"]) == (True, "running", ["blue"])
    assert [each["address"] for each in shown["addresses"]] == [
        made["ipv4"][0],
        made["ipv6"].removesuffix("/128"),
        made["ipv4"][1],
    ]


def test_options_reach_linode_and_the_random_password_goes_nowhere_else(project, linode):
    spec = {"image": "linode/debian12", "group": "old", "backupsEnabled": True, "privateIP": False}
    keys = {"authorizedKeys": ["ssh-ed25519 AAAA"], "authorizedUsers": ["ada"]}
    outcome = project.start(web(**spec, **keys, diskEncryption="enabled"))

    ready(outcome)
    sent = dict(instance(linode)["_request"])
    password = sent.pop("root_pass")
    assert sent == MACHINE | {
        "label": "web",
        "image": "linode/debian12",
        "group": "old",
        "backups_enabled": True,
        "private_ip": False,
        "authorized_keys": ["ssh-ed25519 AAAA"],
        "authorized_users": ["ada"],
        "disk_encryption": "enabled",
        "booted": False,
        "tags": sent["tags"],
    }
    history = project.git(f"--git-dir={project.remote}", "log", "--patch", "--all")
    assert "instance" in history
    assert password not in history + outcome.stdout + outcome.stderr


def test_a_converged_pass_asks_for_no_single_machine_and_writes_nothing(project, linode):
    spec = MACHINE | DATA | {"firewallRef": {"name": "wall"}}
    ready(project.start(FIREWALL, *(machine(f"web{n}", None, spec) for n in range(8))))
    before = project.state_commit()

    with linode.watching() as requests:
        assert ready(project.reconcile()) == []

    ends = sorted(request.path.rsplit("/")[-1] for request in requests)
    assert ends == ["devices", "firewalls", "instances"]
    assert project.state_commit() == before


def test_foreign_tags_survive_and_those_that_left_the_manifest_go(project, linode):
    ready(project.start(web(tags=["blue", "old"])))
    (mark,) = set(instance(linode)["tags"]) - {"blue", "old"}
    instance(linode)["tags"].append("billing")
    assert ready(project.reconcile()) == []

    ready(project.apply(web(tags=["blue", "new"])))

    assert set(instance(linode)["tags"]) == {"blue", "new", "billing", mark}


def test_drift_in_power_firewall_placement_and_backups_is_repaired(project, linode):
    refs = {"firewallRef": {"name": "wall"}, "placementGroupRef": {"name": "apart"}}
    ready(project.start(FIREWALL, GROUP, web(**refs, backupsEnabled=True)))
    made, wall = instance(linode), linode.table("firewalls").one()["id"]
    made.update(status="offline", placement_group=None, backups={"enabled": False})
    made["_firewalls"] = [foreign_firewall(linode, "other")]

    changes = ready(project.reconcile())

    assert all(change["drift"] for change in changes)
    assert (made["status"], made["_firewalls"]) == ("running", [wall])
    assert (made["placement_group"]["label"], made["backups"]["enabled"]) == ("apart", True)


def test_an_instance_that_someone_deleted_is_made_again(project, linode):
    ready(project.start(FIREWALL, web(**DATA, firewallRef={"name": "wall"})))
    first, layout = instance(linode), sizes(linode)
    destroy(linode, first)

    ready(project.reconcile())

    assert instance(linode)["id"] != first["id"]
    assert (instance(linode)["status"], sizes(linode)) == ("running", layout)
    assert status(project)["addresses"][0]["address"] == instance(linode)["ipv4"][0]


def test_a_rename_keeps_the_instance(project, linode):
    ready(project.start(web(**DATA)))
    id = instance(linode)["id"]

    ready(project.apply(machine("app", None, MACHINE | DATA, renamed_from="web")))

    assert (instance(linode)["id"], instance(linode)["label"]) == (id, "app")


def test_an_instance_is_taken_over_by_its_id_and_never_by_its_name(project, linode):
    ready(project.start(machine("web", None, keep="true"), FIREWALL))
    ready(project.apply(FIREWALL))
    id = instance(linode)["id"]
    assert "exists already" in complaint(project.apply(FIREWALL, web()))

    ready(project.apply(FIREWALL, web(providerID=f"linode://{id}", tags=["ours"])))

    assert instance(linode)["id"] == id
    assert "ours" in instance(linode)["tags"]


def test_a_machine_goes_once_approved_and_before_what_it_is_in(project, linode):
    refs = {"firewallRef": {"name": "wall"}, "placementGroupRef": {"name": "apart"}}
    vpc = resource(
        "LinodeVPC", "net", REGION | {"subnets": SUBNETS[:1]}
    )  # an unused one need not wait
    ready(project.start(vpc, FIREWALL, GROUP, web(**DATA, **refs, vpcRef={"name": "net"})))
    remove_everything(project)
    linode.polls = 1

    with linode.watching() as requests:
        ready(project.reconcile())

    assert next(each.path for each in requests if each.is_write).split("/")[-2] == "instances"
    assert not any(linode.account.tables.values())


@pytest.mark.parametrize("write", ["instances$", "resize", "disks$", "configs", "boot"])
def test_a_lost_reply_duplicates_nothing(project, linode, write):
    fault = linode.lose_reply(f"(POST|PUT) .*{write}")
    project.start(web(**DATA))

    ready(project.reconcile())

    assert fault.has_struck
    assert instance(linode)["status"] == "running"
    assert sizes(linode) == [69_670, 512, 10_738, 1_000]


def test_the_root_disk_takes_its_size_and_sdb_replaces_the_swap(project, linode):
    disks = {"osDisk": {"size": "20G", "label": "root"}, "dataDisks": {"sdb": {"size": "5G"}}}
    ready(project.start(web(**disks)))

    made = [(disk["label"], disk["size"]) for disk in linode.table("disks")]
    assert made == [("root", 20_000), ("sdb", 5_000)]


def test_disks_beyond_the_plan_leave_the_machine_unbooted(project, linode):
    outcome = project.start(web(dataDisks={"sdc": {"size": "90G"}}))

    assert "8,593 MB more than the plan has" in complaint(outcome)
    assert instance(linode)["status"] == "offline"


def test_a_disk_added_later_waits_for_a_shutdown_and_spares_attached_volumes(project, linode):
    ready(project.start(web()))
    linode.table("profiles").one()["devices"]["sdh"] = {"volume_id": 7}
    assert "Shut it down" in complaint(project.apply(web(**DATA)))
    instance(linode)["status"] = "offline"

    ready(project.reconcile())

    devices = linode.table("profiles").one()["devices"]
    assert (sorted(devices), devices["sdh"]) == (
        ["sda", "sdb", "sdc", "sdd", "sdh"],
        {"volume_id": 7},
    )
    assert instance(linode)["status"] == "running"


def test_a_data_disk_never_shrinks_and_goes_only_once_approved(project, linode):
    ready(project.start(web(dataDisks={"sdc": {"size": "2G"}})))
    assert "lose data" in complaint(project.apply(web(dataDisks={"sdc": {"size": "1G"}})))
    held = project.apply(web())
    assert unready(held) == {"LinodeMachine/web": "NeedsApproval"}
    assert 2_000 in sizes(linode)
    approve_deletions(project, held)
    instance(linode)["status"] = "offline"

    ready(project.reconcile())

    assert 2_000 not in sizes(linode)
    assert instance(linode)["status"] == "running"


@pytest.mark.parametrize("generation", ["legacy_config", "linode"])
def test_a_new_firewall_replaces_the_old_and_a_wrong_id_costs_none(project, linode, generation):
    old, new = foreign_firewall(linode, "old"), foreign_firewall(linode, "new")
    ready(project.start(web(interfaceGeneration=generation, firewallID=old)))
    protected = linode.table("interfaces" if generation == "linode" else "instances").one()

    complaint(project.apply(web(interfaceGeneration=generation, firewallID=1)))
    assert protected["_firewalls"] == [old]
    ready(project.apply(web(interfaceGeneration=generation, firewallID=new)))
    assert protected["_firewalls"] == [new]
    ready(project.apply(web(interfaceGeneration=generation)))
    assert protected["_firewalls"] == []


@pytest.mark.parametrize("generation", ["legacy_config", "linode"])
def test_a_member_joins_its_clusters_subnet_with_ipv6(project, linode, generation):
    prod = cluster({"subnetName": "back"}, vpcRef={"name": "net"})
    options = {"ipv6Options": {"enableSLAAC": True}, "privateIP": False}
    ready(project.start(VPC, prod, member(interfaceGeneration=generation, **options)))

    ipv4, ipv6 = internal_addresses(project)
    assert (ipv4, ipv6.endswith("::2")) == ("10.2.0.2", True)
    assert "prod" in instance(linode)["tags"]


def test_a_clusters_vpc_id_comes_before_the_machines_reference(project, linode):
    vpc = linode.table("vpcs").add(REGION | {"label": "theirs", "description": ""})
    subnet = {"label": "only", "ipv4": "10.9.0.0/24", "linodes": [], "_vpc": vpc["id"]}
    linode.table("subnets").add(subnet)

    ready(project.start(VPC, cluster(vpcID=vpc["id"]), member(vpcRef={"name": "net"})))

    assert internal_addresses(project)[0] == "10.9.0.2"


@pytest.mark.parametrize("generation", ["legacy_config", "linode"])
def test_a_member_gets_its_leased_address_on_the_vlan(project, linode, generation):
    ready(project.start(cluster({"useVlan": True}), member(interfaceGeneration=generation)))

    public, vlan = instance(linode)["_request"]["interfaces"]
    assert public in ({"purpose": "public"}, {"public": {}})
    vlan = vlan.get("vlan", vlan)
    assert vlan["ipam_address"] == "10.0.0.1/11"
    assert vlan.get("label", vlan.get("vlan_label")).startswith("prod-")
    assert internal_addresses(project)[0] == "10.0.0.1"


def test_newer_interfaces_are_sent_as_linode_spells_them(project, linode):
    own = foreign_firewall(linode, "own")
    address = {"address": "10.1.0.9", "nat1to1Address": "auto"}
    interfaces = [
        {"vpc": {"ipv4": {"addresses": [address]}}, "defaultRoute": {"ipv4": True}},
        {"public": {}, "firewallID": own},
        {"vlan": {"vlanLabel": "side", "ipamAddress": "10.5.0.1/24"}},
    ]
    refs = {"vpcRef": {"name": "net"}, "firewallRef": {"name": "wall"}}
    ready(project.start(VPC, FIREWALL, web(linodeInterfaces=interfaces, **refs)))

    assert instance(linode)["_request"]["interfaces"] == [
        {
            "vpc": {
                "subnet_id": linode.table("subnets").one(label="front")["id"],
                "ipv4": {"addresses": [{"address": "10.1.0.9", "nat_1_1_address": "auto"}]},
            },
            "default_route": {"ipv4": True},
            "firewall_id": linode.table("firewalls").one(label="wall")["id"],
        },
        {"public": {}, "firewall_id": own},
        {"vlan": {"vlan_label": "side", "ipam_address": "10.5.0.1/24"}},
    ]


def test_what_cannot_take_effect_is_refused_with_its_reason(project, linode):
    specs = {
        "linode://12345": {"providerID": "aws:///i-1"},
        "different instances": {"providerID": "linode://1", "instanceID": 2},
        "restored as it is": {"backupID": 1, "image": "linode/debian12"},
        "apply in a VPC": {"ipv6Options": {"enableSLAAC": True}},
        "needs a subnet": {"interfaces": [{"purpose": "vpc"}]},
        "decides the filesystem": {"osDisk": {"size": "9G", "filesystem": "raw"}},
        "same label": {"dataDisks": {"sdc": {"size": "1G", "label": "sdd"}, "sdd": {"size": "1G"}}},
    }
    machines = [machine(f"web{n}", None, MACHINE | spec) for n, spec in enumerate(specs.values())]

    entries = project.start(*machines).json["clouds"]["unready"]

    for reason, entry in zip(specs, entries, strict=True):
        assert entry["reason"] == "Refused"
        assert reason in entry["message"]
    assert linode.requests == []


def test_a_plan_shows_a_new_machine_and_writes_nothing(project, linode):
    ready(project.start(web()))
    spec = MACHINE | DATA | {"firewallRef": {"name": "wall"}, "interfaceGeneration": "linode"}
    project.write(FIREWALL, web(firewallID=1), machine("app", None, spec))
    project.push()

    with linode.watching() as requests:
        changes = project.run("plan", "--format", "json").json["clouds"]["changes"]

    assert {"instance app", "disk sdc", "firewall wall"} <= {each["object"] for each in changes}
    assert not any(request.is_write for request in requests)


def payload(linode):
    return b64decode(instance(linode)["_request"]["metadata"]["user_data"])


@pytest.mark.parametrize(("size", "unpack"), [(16_383, bytes), (16_384, gzip.decompress)])
def test_user_data_goes_inline_and_is_gzipped_when_it_must_be(
    project, linode, secrets_dir, size, unpack
):
    put_secret(secrets_dir, "boot", value=b"#" * size)
    ready(project.start(machine("web", None, user_data="boot")))
    assert unpack(payload(linode)) == b"#" * size

    (secrets_dir / "web/boot/value").unlink()
    assert ready(project.reconcile()) == []


def test_no_instance_is_made_without_its_user_data(project, linode, secrets_dir):
    assert "web/boot is not found" in complaint(
        project.start(machine("web", None, user_data="boot"))
    )
    put_secret(secrets_dir, "boot", value=random.Random(1).randbytes(20_000))
    assert "objectStore" in complaint(project.reconcile())
    assert linode.writes == []


def test_no_instance_is_made_outside_the_cluster_that_its_label_names(project, linode):
    assert "LinodeCluster prod" in complaint(project.start(member()))
    assert linode.writes == []


LARGE = random.Random(1).randbytes(20_000)


@pytest.fixture
def with_store(secrets_dir):
    """A cluster whose object store, and the key to it, come with the same revision."""
    put_secret(secrets_dir, "boot", value=LARGE)
    entries = {"bucket": "BucketName", "endpoint": "S3Endpoint"}
    entries |= {"access": "AccessKey", "secret": "SecretKey"}
    key = {
        "bucketAccess": [REGION | {"bucketName": "parcels", "permissions": "read_write"}],
        "generatedSecret": {
            "format": {name: "{{ .X }}".replace("X", entries[name]) for name in entries}
        },
    }
    return [
        resource("LinodeObjectStorageBucket", "parcels", REGION),
        resource("LinodeObjectStorageKey", "store", key),
        cluster(objectStore={"credentialsRef": {"name": "store-obj-key"}}),
    ]


def parcels(linode):
    return list(linode.table("buckets").one()["_objects"].values())


def test_large_user_data_is_served_by_a_link_and_deleted_when_that_expires(
    project, linode, with_store
):
    ready(project.start(*with_store, machine("web", user_data="boot")))
    directive, link = payload(linode).decode().split()
    assert (directive, link.startswith(linode.urls["s3"])) == ("#include", True)
    with urlopen(link) as reply:
        assert reply.read() == LARGE

    project.now += 15 * 60
    assert (ready(project.reconcile()), parcels(linode)) == ([], [LARGE])
    project.now += 1
    ready(project.reconcile())

    assert parcels(linode) == []
    assert not any("until" in tag for tag in instance(linode)["tags"])


def test_stored_user_data_goes_with_an_instance_that_fails_or_is_deleted(
    project, linode, with_store
):
    linode.fail("POST .*/instances$", 400)
    complaint(project.start(*with_store, machine("web", user_data="boot")))
    assert parcels(linode) == []
    ready(project.reconcile())
    assert parcels(linode) == [LARGE]

    approve_deletions(project, project.apply(*with_store))
    ready(project.reconcile())

    assert (parcels(linode), len(linode.table("instances"))) == ([], 0)
