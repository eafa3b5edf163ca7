import base64
import json

import pytest

from reconciler.drivers.control_plane.components import API_SERVER, COMPONENTS, ETCD, SCHEDULER
from reconciler.drivers.control_plane.rollout import preview
from tests.drivers.control_plane.cluster import condition
from tests.drivers.control_plane.world import DAY, World, control_plane, desired_of, places, settled
from tests.project import invoke

TAIL = ("WaitPodReady", "CertObserve")
RENEWALS = {
    "etcd": ("Backup", "SyncCA", "RenewPKICerts", "JoinEtcdCluster", *TAIL),
    "kube-apiserver": (
        "Backup",
        "SyncCA",
        "RenewPKICerts",
        "RenewKubeconfigs",
        "SyncManifests",
        *TAIL,
    ),
    "kube-controller-manager": ("Backup", "SyncCA", "RenewKubeconfigs", "SyncManifests", *TAIL),
    "kube-scheduler": ("Backup", "SyncCA", "RenewKubeconfigs", "SyncManifests", *TAIL),
}


def steps_of(operations):
    return {each.component.pod: each.steps for each in operations}


def webhooks(**fields):
    service = {"name": "picky", "namespace": "tools", "port": 443, "path": "/v1"}
    webhook = {
        "clientConfig": {"service": service, "caBundle": base64.b64encode(b"no").decode()},
        "weight": 2,
    }
    head = {"apiVersion": "deckhouse.io/v1alpha1", "kind": "KubeSchedulerWebhookConfiguration"}
    return head | {"metadata": {"name": "picky"}, "webhooks": [webhook | fields]}


def test_first_install_takes_every_step_and_then_nothing_is_planned():
    world = World()
    assert steps_of(world.settle()) == RENEWALS
    before = world.state
    world.now += 60
    assert (world.settle(), world.state) == ([], before)


@pytest.mark.parametrize("component", COMPONENTS, ids=lambda each: each.pod)
def test_flag_rolls_its_own_component_and_renews_nothing(component):
    world = settled()
    world.set_flag(component, "new")
    assert list(preview(desired_of(world.manifest), world.state, world.now)) == [
        f"{component.pod} would be rolled on n1, n2, n3."
    ]
    assert steps_of(world.settle()) == {component.pod: ("Backup", component.sync, *TAIL)}


def test_new_name_renews_the_api_servers_certificates_alone():
    world = settled()
    world.spec["clusterConfiguration"]["apiServer"] = {"certSANs": ["api.example.org"]}
    assert steps_of(world.settle()) == {"kube-apiserver": RENEWALS["kube-apiserver"]}


def test_certificates_are_renewed_thirty_days_before_they_run_out():
    world = settled()
    world.now += 334 * DAY
    assert world.settle() == []
    world.now += 2 * DAY
    assert steps_of(world.settle()) == RENEWALS


def test_new_authorities_roll_only_once_every_node_has_them():
    world = settled()
    world.nodes["n1"].offered_ca = world.nodes["n2"].offered_ca = "new"
    assert world.settle() == []
    assert condition(world.state.nodes["n1"], "CertificatesHealthy")["reason"] == "SecretDiffers"
    world.nodes["n3"].offered_ca = "new"
    world.settle(3)
    assert world.state.nodes["n1"]["status"]["caChecksum"] == "ca"
    world.settle()
    assert {each["status"]["caChecksum"] for each in world.state.nodes.values()} == {"new"}


def test_signing_key_changes_only_after_every_api_server_trusts_the_next():
    world = settled()
    world.nodes["n1"].signing_since -= 306 * DAY
    world.nodes["n1"].more = {"nextSigningKey": "next"}
    *trusting, renewal = world.settle()
    assert places(trusting) == [("kube-apiserver", name) for name in world.names]
    assert (renewal.node, renewal.steps) == (
        "n1",
        ("Backup", "RenewSignature", "SyncManifests", *TAIL),
    )


@pytest.mark.parametrize(
    ("count", "wish", "lateness", "expected"),
    [
        (3, {}, 0, 3),
        (3, {}, 299, 3),
        (3, {}, 301, 0),
        (3, {}, -1, 0),
        (3, {"enabled": False}, 0, 0),
        (3, {"schedule": "0 2 * * *"}, 0, 0),
        (1, {}, 0, 0),
        (1, {"enabled": True}, 0, 1),
    ],
)
def test_each_member_is_defragmented_once_at_the_scheduled_time(count, wish, lateness, expected):
    world = settled(count, defragmentation=wish)
    world.now += 13 * 3600 + lateness
    assert [each.steps for each in world.settle()] == [("DefragEtcd", "WaitPodReady")] * expected
    assert world.settle() == []


def test_defragmentation_that_is_held_up_blocks_nothing_and_is_dropped():
    world = settled()
    world.nodes["n3"].stopped.add(ETCD)
    world.now += 13 * 3600
    world.set_flag(SCHEDULER, "new")
    assert {each.component for each in world.settle(20)} == {SCHEDULER}
    world.now += 3600
    world.settle(1)
    assert world.active == []


def test_five_old_operations_are_kept_for_each_component():
    world = settled(1)
    for number in range(8):
        world.now += 1
        world.set_flag(API_SERVER, str(number))
        newest = world.settle()
    kept = [each.name for each in world.operations if each.component is API_SERVER]
    assert (len(kept), kept[-1]) == (5, newest[0].name)


def test_arbiter_runs_etcd_alone():
    world = World()
    world.spec["nodes"][2]["arbiter"] = True
    assert [pod for pod, node in places(world.settle()) if node == "n3"] == ["etcd"]


def test_node_that_leaves_the_manifest_is_let_go_with_its_operations():
    world = settled()
    world.spec["nodes"].pop()
    (line,) = preview(desired_of(world.manifest), world.state, world.now)
    assert "n3 would be let go" in line
    assert world.settle() == []
    assert {each.node for each in world.operations} == set(world.state.nodes) == {"n1", "n2"}


def test_documents_in_the_state_fit_their_schemas():
    world = World()
    world.set_flag(API_SERVER, "bad")
    world.settle(12)
    items = [*world.state.nodes.values(), *world.state.operations.values()]
    stream = json.dumps({"apiVersion": "v1", "kind": "List", "items": items})
    rules = invoke("validate", "-", "--format=json", stdin=stream).rules
    assert rules == ["policy/control-plane-generated"] * len(items)


def test_webhook_becomes_an_extender_with_its_defaults():
    assert desired_of(control_plane(), webhooks()).extenders == [
        {
            "urlPrefix": "https://picky.tools.svc.cluster.local:443/v1",
            "filterVerb": "filter",
            "prioritizeVerb": "prioritize",
            "weight": 2,
            "httpTimeout": "10s",
            "ignorable": False,
            "nodeCacheCapable": True,
            "enableHTTPS": True,
            "tlsConfig": {"caFile": "/etc/kubernetes/deckhouse/extra-files/ca.crt"},
        }
    ]


def test_extender_has_the_settings_of_its_webhook_and_no_empty_verb():
    cluster = {"kubernetesVersion": "v1.34.3", "networking": {"dnsDomain": "corp"}}
    hooks = webhooks(filterVerb="", preemptVerb="evict", failurePolicy="Ignore", timeoutSeconds=3)
    (extender,) = desired_of(control_plane(clusterConfiguration=cluster), hooks).extenders
    assert "filterVerb" not in extender
    assert extender["urlPrefix"].startswith("https://picky.tools.svc.corp:")
    assert [extender[name] for name in ("preemptVerb", "ignorable", "httpTimeout")] == [
        "evict",
        True,
        "3s",
    ]
