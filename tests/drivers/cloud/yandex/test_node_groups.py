import json
import sys

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.drivers.cloud.passes import unready
from tests.simulators.yandex import TOKEN, Bounds
from tests.simulators.yandex.rules import FOLDER, IMAGE, SUBNETS

ZONE = "ru-central1-a"
REPLICAS = "reconciler.gitops/replicas-per-zone"


def manifest(version, kind, name, spec, annotations=None):
    metadata = {"name": name, "annotations": annotations or {}}
    return {"apiVersion": version, "kind": kind, "metadata": metadata, "spec": spec}


def cloud(name="default", **spec):
    usual = {"folderID": FOLDER, "zones": [ZONE], "subnets": SUBNETS, "defaultImageID": IMAGE}
    return manifest("reconciler.gitops/v1alpha1", "YandexCloud", name, usual | spec)


def class_(version="v1", **spec):
    spec = {"cores": 2, "memory": 4096} | spec
    return manifest(f"deckhouse.io/{version}", "YandexInstanceClass", "small", spec)


def group(annotations=None, name="web", **order):
    reference = {"kind": "YandexInstanceClass", "name": "small"}
    order = {"classReference": reference, "minPerZone": 1, "maxPerZone": 3} | order
    spec = {"nodeType": "CloudEphemeral", "cloudInstances": order}
    return manifest("deckhouse.io/v1", "NodeGroup", name, spec, annotations)


def attempt(project, *resources):
    project.write(*resources)
    project.push()
    return project.reconcile()


def creations(yandex):
    return [each for each in yandex.requests if each.path == "/InstanceService/Create"]


@pytest.fixture(autouse=True)
def _started(project, yandex):
    project.start()


def test_every_field_of_a_class_reaches_the_instance(project, yandex):
    shape = class_(
        cores=4,
        coreFraction=50,
        memory=8192,
        gpus=1,
        platformID="gpu-standard-v3",
        preemptible=True,
        imageID="fd8other",
        diskType="network-ssd-nonreplicated",
        diskSizeGB=93,
        mainSubnet="main",
        additionalSubnets=["second"],
        assignPublicIPAddress=True,
        networkType="SoftwareAccelerated",
        additionalLabels={"tier": "web"},
    )
    place = cloud(sshPublicKey="ssh-ed25519 AAAA", labels={"tier": "any", "team": "net"})
    project.apply(place, shape, group())

    (sent,) = (json.loads(each.body) for each in creations(yandex))
    assert sent["labels"].pop("reconciler.gitops/mark").startswith("rc-")
    assert sent.pop("name") == sent.pop("hostname")
    disk = {"type_id": "network-ssd-nonreplicated", "size": str(93 << 30), "image_id": "fd8other"}
    public = {"one_to_one_nat_spec": {"ip_version": "IPV4"}}
    assert sent == {
        "folder_id": FOLDER,
        "zone_id": ZONE,
        "platform_id": "gpu-standard-v3",
        "labels": {"tier": "web", "team": "net"},
        "metadata": {"ssh-keys": "user:ssh-ed25519 AAAA"},
        "resources_spec": {
            "cores": "4",
            "core_fraction": "50",
            "gpus": "1",
            "memory": "8589934592",
        },
        "boot_disk_spec": {"mode": "READ_WRITE", "auto_delete": True, "disk_spec": disk},
        "network_interface_specs": [
            {"subnet_id": "main", "primary_v4_address_spec": public},
            {"subnet_id": "second", "primary_v4_address_spec": {}},
        ],
        "scheduling_policy": {"preemptible": True},
        "network_settings": {"type": "SOFTWARE_ACCELERATED"},
    }
    status = project.get("nodegroup")[0]["status"]
    assert (status["instances"], status["ready"]) == (1, 1)
    assert status["machines"][0]["providerID"] == f"yandex://{yandex.instances()[0].id}"


@pytest.mark.parametrize(
    ("version", "platform", "disk"),
    [("v1", "standard-v3", "network-ssd"), ("v1alpha1", "standard-v2", "network-hdd")],
)
def test_each_version_of_a_class_has_its_own_defaults(project, yandex, version, platform, disk):
    project.apply(cloud(), class_(version), group())
    project.apply(cloud(), class_(platformID=platform, diskType=disk, diskSizeGB=50), group())

    (sent,) = (json.loads(each.body) for each in creations(yandex))
    assert sent["platform_id"] == platform
    assert sent["boot_disk_spec"]["disk_spec"]["type_id"] == disk


def test_the_annotation_scales_within_min_and_max_without_approval(project, yandex):
    for asked, expected in [("9", 3), ("2", 2), ("0", 1)]:
        project.apply(cloud(), class_(), group({REPLICAS: asked}))
        assert len(yandex.instances()) == expected


def test_emptying_a_group_waits_for_approval(project, yandex):
    project.apply(cloud(), class_(), group())
    outcome = attempt(project, cloud(), class_(), group(minPerZone=0))
    assert unready(outcome) == {"NodeGroup/web": "NeedsApproval"}
    assert len(yandex.instances()) == 1


def test_groups_that_are_not_ours_ask_nothing_of_the_cloud(project, yandex):
    static = manifest("deckhouse.io/v1", "NodeGroup", "metal", {"nodeType": "Static"})
    elsewhere = group(classReference={"kind": "AWSInstanceClass", "name": "big"})
    assert attempt(project, static, elsewhere).code == 0
    assert not yandex.requests


@pytest.mark.parametrize(
    ("place", "nodes", "reason"),
    [
        (cloud("other"), group(), "there is no YandexCloud default"),
        (cloud(), group(zones=["ru-central1-b"]), "has no zone ru-central1-b"),
        (cloud(subnets={}), group(), f"the zone {ZONE} has no subnet"),
        (cloud(), group({REPLICAS: "many"}), "Give a whole number"),
        (cloud(), group(minPerZone=10**6, maxPerZone=10**6), "Split the group"),
        (cloud(labels={"reconciler.gitops/mark": "x"}), group(), "which instances are ours"),
        (cloud(labels={f"l{n}": "" for n in range(64)}), group(), "Use at most 63"),
    ],
)
def test_a_group_that_cannot_be_made_is_refused_with_a_reason(
    project, yandex, place, nodes, reason
):
    outcome = attempt(project, place, class_(), nodes)
    assert unready(outcome) == {"NodeGroup/web": "Refused"}
    assert reason in outcome.stdout
    assert not yandex.requests


def test_a_group_can_name_its_cloud_and_need_not_be_a_hostname(project, yandex):
    nodes = group({"reconciler.gitops/yandex-cloud": "other"}, name="1st.web")
    project.apply(cloud("other"), class_(), nodes)
    assert yandex.instances()[0].name.startswith("n1st-web-")


def test_labels_of_the_cloud_change_in_place(project, yandex):
    project.apply(cloud(), class_(), group())
    project.apply(cloud(labels={"team": "net"}), class_(), group())
    assert len(creations(yandex)) == 1
    assert set(yandex.instances()[0].labels) == {"team", "reconciler.gitops/mark"}


@pytest.mark.parametrize(("surge", "unavailable"), [(1, 0), (0, 1), (2, 1)])
def test_a_rollout_is_foretold_and_keeps_to_its_bounds(project, yandex, surge, unavailable):
    nodes = group(minPerZone=3, maxSurgePerZone=surge, maxUnavailablePerZone=unavailable)
    project.apply(cloud(), class_(), nodes)
    yandex.bounds = Bounds(3 - unavailable, 3 + surge)
    project.write(cloud(), class_(cores=4), nodes)
    project.push()

    plan = project.run("plan").stdout
    assert f"at most {3 + surge} existing and at least {3 - unavailable} available" in plan
    assert project.reconcile().code == 0
    assert [each.resources.cores for each in yandex.instances()] == [4, 4, 4]


def test_an_operation_that_fails_between_passes_is_an_error_and_is_tried_anew(project, yandex):
    yandex.compute.polls = 1000
    project.write(cloud(), class_(), group())
    project.push()
    assert unready(project.reconcile("--cloud-wait", "0s")) == {"NodeGroup/web": "InProgress"}
    yandex.compute.polls = 0
    yandex.compute.instances.clear()
    (operation,) = yandex.compute.operations.values()
    operation.done, operation.error.message = True, "the zone is full"

    outcome = project.reconcile()
    assert unready(outcome) == {"NodeGroup/web": "Failed"}
    assert "the zone is full" in outcome.stdout
    assert project.reconcile().code == 0
    assert len({each.headers["idempotency-key"] for each in creations(yandex)}) == 2


def test_an_instance_that_was_resized_by_hand_is_reported_and_left_running(project, yandex):
    project.apply(cloud(), class_(), group())
    yandex.instances()[0].resources.cores = 8
    outcome = project.reconcile()
    assert unready(outcome) == {"NodeGroup/web": "Failed"}
    assert "is 8, not 2. Delete the instance" in outcome.stdout


def with_secret(secrets_dir, name, value):
    folder = secrets_dir / "infra" / "yandex"
    folder.mkdir(parents=True)
    (folder / name).write_text(value)
    return cloud(credentialsRef={"namespace": "infra", "name": "yandex"})


def test_a_service_accounts_key_is_exchanged_once_for_a_token(project, yandex, secrets_dir):
    pair, pem = rsa.generate_private_key(65537, 2048), serialization.Encoding.PEM
    private = pair.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    yandex.public_keys["key"] = pair.public_key().public_bytes(
        pem, serialization.PublicFormat.SubjectPublicKeyInfo
    )
    key = {"id": "key", "service_account_id": "robot", "private_key": private.decode()}
    yandex.tokens.remove(TOKEN)
    place = with_secret(secrets_dir, "serviceAccountJSON", json.dumps(key))
    project.apply(place, class_(), group(minPerZone=2))
    assert (len(yandex.instances()), len(yandex.tokens)) == (2, 1)


@pytest.mark.parametrize(
    ("name", "value", "reason"),
    [
        ("token", "hunter2 twice", "is not a token"),
        ("password", "hunter2", "neither token nor serviceAccountJSON"),
        ("serviceAccountJSON", '["hunter2"]', "is not an authorized key"),
        (
            "serviceAccountJSON",
            '{"id": "a", "service_account_id": "b", "private_key": "hunter2"}',
            "is not a private RSA key",
        ),
    ],
)
def test_a_bad_secret_is_explained_and_not_quoted(
    project, yandex, secrets_dir, name, value, reason
):
    outcome = attempt(project, with_secret(secrets_dir, name, value), class_(), group())
    assert reason in outcome.stdout
    assert "hunter2" not in outcome.stdout + outcome.stderr
    assert not yandex.requests


def test_without_the_extra_the_driver_says_what_to_install(project, monkeypatch):
    monkeypatch.delitem(sys.modules, "reconciler.drivers.cloud.yandex.transport", raising=False)
    monkeypatch.setitem(sys.modules, "grpc", None)
    outcome = attempt(project, cloud(), class_(), group())
    assert project.run("validate").code == 0
    assert "pip install '.[yandex]'" in outcome.stdout


def test_a_dropped_zone_keeps_its_instances_while_the_new_zone_fails(project, yandex):
    project.apply(cloud(), class_(), group(minPerZone=2))
    broken = cloud(zones=["ru-central1-x"], subnets={"ru-central1-x": "missing"})

    outcome = attempt(project, broken, class_(), group(minPerZone=2))

    assert unready(outcome) == {"NodeGroup/web": "Failed"}
    assert "/InstanceService/Delete" not in {each.path for each in yandex.requests}


def test_an_order_that_cannot_be_honoured_is_refused(project, yandex):
    outcome = attempt(project, cloud(), class_(), group(standby=1))

    assert "cloudInstances.standby is not supported" in outcome.stdout
    assert creations(yandex) == []


def test_a_group_moves_to_another_zone_by_creating_first(project, yandex):
    project.apply(cloud(), class_(), group())

    assert unready(project.apply(cloud(zones=["ru-central1-b"]), class_(), group())) == {}

    verbs = [each.path.rpartition("/")[2] for each in yandex.writes]
    assert verbs == ["Create", "Create", "Delete"]
