import json
import re

import pytest
import yaml

from reconciler.kinds.yandex import InstanceClassSpecV1Alpha1, YandexInstanceClass
from tests.project import invoke
from tests.shared import shared


def findings(kind, version, **spec):
    head = {"apiVersion": f"deckhouse.io/{version}", "kind": kind, "metadata": {"name": "worker"}}
    outcome = invoke("validate", "-", "--format", "json", stdin=json.dumps(head | {"spec": spec}))
    return [(finding["rule"], finding["path"]) for finding in outcome.json["findings"]]


def test_class_has_the_fields_of_the_published_reference():
    reference = shared("reference/fields-yandex.txt").read_text("utf-8")
    ours = {field.alias for field in InstanceClassSpecV1Alpha1.model_fields.values()}
    assert ours == set(re.findall(r"• spec\.(\w+)", reference))


def test_published_example_is_valid_and_gains_only_a_network_type():
    text = shared("upstream/deckhouse/examples/yandex-instance-class.yaml").read_text("utf-8")
    assert invoke("validate", "-", "--format", "json", stdin=text).rules == []
    spec = YandexInstanceClass.model_validate(yaml.safe_load(text)).spec
    assert spec.model_dump(exclude_none=True) == {
        "cores": 4,
        "memory": 8192,
        "networkType": "Standard",
    }


@pytest.mark.parametrize(
    ("version", "own", "other"),
    [("v1", "Standard", "STANDARD"), ("v1alpha1", "STANDARD", "Standard")],
)
def test_each_version_has_its_own_spelling_of_the_network_type(version, own, other):
    assert findings("YandexInstanceClass", version, cores=2, memory=2048, networkType=own) == []
    assert findings("YandexInstanceClass", version, cores=2, memory=2048, networkType=other) == [
        ("schema/enum", "spec.networkType")
    ]


@pytest.mark.parametrize(
    ("version", "node_type"),
    [("v1", "CloudEphemeral"), ("v1alpha1", "Cloud"), ("v1alpha2", "Cloud")],
)
def test_another_cloud_and_unknown_fields_of_a_node_group_get_only_warnings(version, node_type):
    cloud = {
        "classReference": {"kind": "AWSInstanceClass", "name": "worker"},
        "minPerZone": 1,
        "maxPerZone": 2,
        "standby": "20%",
    }
    spec = {"nodeType": node_type, "cloudInstances": cloud, "kubelet": {"maxPods": 110}}
    assert findings("NodeGroup", version, **spec) == [
        ("policy/node-group-effect", "spec.cloudInstances.classReference.kind"),
        ("policy/node-group-effect", "spec.kubelet"),
    ]


def test_cloud_part_of_a_node_group_is_judged():
    cloud = {"minPerZone": -1, "maxPerZone": 2}
    assert sorted(findings("NodeGroup", "v1", nodeType="CloudEphemeral", cloudInstances=cloud)) == [
        ("schema/range", "spec.cloudInstances.minPerZone"),
        ("schema/required", "spec.cloudInstances.classReference"),
    ]


def test_yandex_class_of_a_node_group_must_exist():
    reference = {"kind": "YandexInstanceClass", "name": "gone"}
    cloud = {"classReference": reference, "minPerZone": 1, "maxPerZone": 2}
    assert findings("NodeGroup", "v1", nodeType="CloudEphemeral", cloudInstances=cloud) == [
        ("reference/not-found", "spec.cloudInstances.classReference.name")
    ]
