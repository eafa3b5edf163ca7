import re

import pytest
import yaml

from reconciler.core.resource import LINODE_GROUP
from reconciler.kinds.export import all_models
from reconciler.reports.documents import as_yaml
from tests.project import invoke
from tests.shared import shared

API_VERSION = f"{LINODE_GROUP}/v1alpha2"
MODELS = {model.__name__: model for model in all_models() if model.api.group == LINODE_GROUP}
VARIABLES = {
    "CLUSTER_NAME": "demo",
    "LINODE_REGION": "us-ord",
    "LINODE_MACHINE_TYPE": "g6-standard-2",
    "LINODE_CONTROL_PLANE_MACHINE_TYPE": "g6-standard-4",
    "LINODE_SSH_PUBKEY": "ssh-ed25519 AAAA",
}
INNERMOST_VARIABLE = re.compile(r"\$\{(\w+)(?::=([^${}]*))?\}")

REGION = {"region": "us-ord"}
MACHINE = REGION | {"type": "g6-standard-2"}
RULE = {"label": "web", "action": "ACCEPT", "protocol": "TCP", "ports": "443"}
ADDRESSES = {"ipv4": ["10.0.0.0/8"]}
ACCESS = REGION | {"bucketName": "logs", "permissions": "read_only"}
SPECS = {
    "AddressSet": ADDRESSES,
    "FirewallRule": RULE | {"addresses": ADDRESSES},
    "LinodeCluster": REGION,
    "LinodeClusterTemplate": {"template": {"spec": REGION}},
    "LinodeFirewall": {"enabled": True},
    "LinodeMachine": MACHINE,
    "LinodeMachineTemplate": {"template": {"spec": MACHINE}},
    "LinodeObjectStorageBucket": REGION,
    "LinodeObjectStorageKey": {"bucketAccess": [ACCESS], "generatedSecret": {}},
    "LinodePlacementGroup": REGION,
    "LinodeVPC": REGION,
}
REF = {"name": "target"}
REFERENCES = [
    ("FirewallRule", {"addressSetRefs": [REF]}, "AddressSet"),
    ("LinodeCluster", {"vpcRef": REF}, "LinodeVPC"),
    ("LinodeCluster", {"nodeBalancerFirewallRef": REF}, "LinodeFirewall"),
    ("LinodeFirewall", {"inboundRuleRefs": [REF]}, "FirewallRule"),
    ("LinodeFirewall", {"outboundRuleRefs": [REF]}, "FirewallRule"),
    ("LinodeFirewall", {"inboundRules": [RULE | {"addressSetRefs": [REF]}]}, "AddressSet"),
    ("LinodeMachine", {"vpcRef": REF}, "LinodeVPC"),
    ("LinodeMachine", {"firewallRef": REF}, "LinodeFirewall"),
    ("LinodeMachine", {"placementGroupRef": REF}, "LinodePlacementGroup"),
    ("LinodeMachineTemplate", {"template": {"spec": MACHINE | {"vpcRef": REF}}}, "LinodeVPC"),
    ("LinodeObjectStorageBucket", {"accessKeyRef": REF}, "LinodeObjectStorageKey"),
]


def resource(kind, name="demo", **fields):
    spec = SPECS[kind] | fields
    return {"apiVersion": API_VERSION, "kind": kind, "metadata": {"name": name}, "spec": spec}


def validate(folder):
    return invoke("validate", folder, "--format", "json").json


def errors(report):
    return [found["rule"] for found in report["findings"] if found["severity"] == "error"]


def judge(folder, *documents):
    (folder / "resources.yaml").write_text(as_yaml(documents))
    return validate(folder)


def filled_in(text):
    while INNERMOST_VARIABLE.search(text):
        text = INNERMOST_VARIABLE.sub(lambda found: VARIABLES.get(found[1], found[2]), text)
    return text


@pytest.fixture
def examples(tmp_path):
    for file in shared("upstream/linode/examples").glob("*.yaml"):
        (tmp_path / file.name).write_text(filled_in(file.read_text("utf-8")))
    return tmp_path


def test_published_examples_get_no_error(examples):
    report = validate(examples)
    assert errors(report) == []
    assert report["summary"]["files"] == 7


def test_models_read_the_published_examples_and_write_them_back(examples):
    bodies = [body for file in examples.iterdir() for body in yaml.safe_load_all(file.read_text())]
    ours = [body for body in bodies if body["apiVersion"] == API_VERSION]
    assert len(ours) == 13
    for body in ours:
        assert MODELS[body["kind"]].model_validate(body).model_dump(exclude_unset=True) == body


@pytest.mark.parametrize("kind", MODELS)
def test_each_item_of_a_typed_list_is_judged_as_its_kind(tmp_path, kind):
    items = [resource(kind), resource(kind, "other", colour="red")]
    report = judge(tmp_path, {"apiVersion": API_VERSION, "kind": f"{kind}List", "items": items})
    [finding] = [found for found in report["findings"] if found["severity"] == "error"]
    assert finding["rule"] == "schema/unknown-field"
    assert finding["resource"] == {"kind": kind, "namespace": "default", "name": "other"}
    assert report["summary"]["resources"] == 2


@pytest.mark.parametrize(("kind", "fields", "target"), REFERENCES)
def test_a_reference_must_name_a_resource_of_the_right_kind(tmp_path, kind, fields, target):
    referrer = resource(kind, **fields)
    assert errors(judge(tmp_path, referrer)) == ["reference/not-found"]
    assert errors(judge(tmp_path, referrer, resource(target, "target"))) == []


def test_credentials_need_not_be_in_the_repository(tmp_path):
    assert errors(judge(tmp_path, resource("LinodeVPC", credentialsRef=REF))) == []
