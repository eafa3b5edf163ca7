import pytest
import yaml

from reconciler.kinds.export import all_models
from tests.project import invoke
from tests.shared import shared

EXAMPLES = {
    "all": ["config"],
    "config": [],
    "datacenter": ["config"],
    "ipblock": ["config"],
    "k8s-cluster": ["config"],
    "k8s-nodepool": ["config", "datacenter", "k8s-cluster"],
    "lan": ["config", "datacenter"],
    "private-k8s-cluster": ["config"],
}
"""Each published example, with those that it refers to."""


def example(name):
    text = shared(f"upstream/ionos/examples/{name}.yaml").read_text("utf-8")
    return list(yaml.safe_load_all(text))


def rules(*bodies):
    return invoke("validate", "-", "--format", "json", stdin=yaml.safe_dump_all(bodies)).rules


def lan(**datacenter):
    return {
        "apiVersion": "compute.ionoscloud.crossplane.io/v1alpha1",
        "kind": "Lan",
        "metadata": {"name": "back"},
        "spec": {"forProvider": {"public": False, "datacenterConfig": datacenter}},
    }


@pytest.mark.parametrize("name", EXAMPLES)
def test_example_gets_no_finding_beside_what_it_refers_to(name):
    assert rules(*(body for each in (name, *EXAMPLES[name]) for body in example(each))) == []


@pytest.mark.parametrize("name", EXAMPLES)
def test_models_read_an_example_and_write_it_back(name):
    models = {model.__name__: model for model in all_models() if "ionos" in model.api.group}
    for body in example(name):
        assert models[body["kind"]].model_validate(body).model_dump(exclude_unset=True) == body


def test_reference_beside_an_id_may_dangle_and_gets_a_warning():
    identifier = "1e072e52-2ed3-492f-b6b6-c6b116907521"
    assert rules(lan(datacenterId=identifier, datacenterIdRef={"name": "gone"})) == [
        "policy/ionos-target-effect"
    ]


def test_optional_reference_may_dangle():
    assert rules(lan(datacenterIdRef={"name": "gone", "policy": {"resolution": "Optional"}})) == []


@pytest.mark.parametrize("policy", [{}, {"policy": {"resolve": "Always"}}])
def test_any_other_reference_must_resolve(policy):
    assert rules(lan(datacenterIdRef={"name": "gone"} | policy)) == ["reference/not-found"]
