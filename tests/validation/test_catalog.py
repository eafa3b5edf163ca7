import subprocess
import sys
from copy import deepcopy
from functools import partial

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from reconciler.core.resource import NETWORK_GROUP, Document, Key, Origin
from reconciler.validation.catalog import Catalog, Kind
from reconciler.validation.schema.kind import Version
from reconciler.validation.schema.structure import Schema
from tests.shared import shared

CATALOG = Catalog.builtin()
API = f"{NETWORK_GROUP}/v1alpha1"
CLAIM = {"type": "Auto", "networkRef": {"kind": "Network", "name": "net"}}


def manifest(kind="IPAddress", api=API, **fields):
    return {"apiVersion": api, "kind": kind, "metadata": {"name": "one"}, **fields}


def identify(body, catalog=CATALOG):
    return catalog.identify(Document(body, Origin("file.yaml")))


def findings_of(body):
    resource, findings = identify(body)
    return findings + (CATALOG.check(resource) if resource else [])


@pytest.mark.parametrize("word", ["NNI", "nodenetworkinterfaces", f"nni.{NETWORK_GROUP}"])
def test_kind_is_found_by_any_of_its_names(word):
    assert CATALOG.find(word) is CATALOG.get(NETWORK_GROUP, "NodeNetworkInterface")
    assert CATALOG.find(f"{word}.example") is None


def test_plural_and_scope_are_known_for_other_peoples_kinds():
    kinds = ["Ingress", "NetworkPolicy", "Gateway", "Endpoints"]
    plurals = ["ingresses", "networkpolicies", "gateways", "endpoints"]
    assert [CATALOG.plural("x.example", kind) for kind in kinds] == plurals
    assert CATALOG.is_namespaced("apps", "Deployment")
    assert not CATALOG.is_namespaced("rbac.authorization.k8s.io", "ClusterRole")


def test_defaults_replace_nulls_without_changing_the_document():
    body = manifest("Network", spec={"networkClass": "a", "type": None, "vlan": None}, status={})
    written = deepcopy(body)
    resource, _ = identify(body)
    assert body == written
    assert resource.key == Key(NETWORK_GROUP, "Network", "default", "one")
    assert resource.body == manifest(
        "Network",
        metadata={"name": "one", "namespace": "default"},
        spec={"networkClass": "a", "type": "VLAN"},
    )


def test_cluster_wide_resource_loses_its_namespace():
    resource, _ = identify(manifest("NetworkClass", metadata={"name": "a", "namespace": "web"}))
    assert (resource.key.namespace, resource.body["metadata"]) == ("", {"name": "a"})


def test_kind_that_needs_no_name_is_called_after_itself():
    versions = {"v1": Version("v1", partial(Schema, {"type": "object"}))}
    catalog = Catalog([Kind("x.example", "Dials", "dials", False, versions, needs_name=False)])
    resource, _ = identify({"apiVersion": "x.example/v1", "kind": "Dials"}, catalog)
    assert resource.key.name == "dials"
    assert catalog.check(resource) == []


@pytest.mark.parametrize(
    ("body", "rule", "hint"),
    [
        (manifest("IPAdress"), "unknown-kind", "IPAddress?"),
        (manifest("Netwrok"), "unknown-kind", "Network?"),
        (manifest("ipaddresspools"), "unknown-kind", "IPAddressPool?"),
        (manifest("Configmap", "v1"), "unknown-kind", "ConfigMap?"),
        (manifest(api=f"{NETWORK_GROUP}/v1"), "unknown-version", API),
        (manifest(api="networking.deckhouse.io/v1alpha1"), "unknown-group", API),
        (manifest(api="deckhouse.io/v1alpha1"), "unknown-group", API),
        (manifest(api=NETWORK_GROUP), "unknown-group", API),
        (manifest("Secret", "core/v1"), "unknown-group", "apiVersion: v1"),
        ({"kind": "IPAddress"}, "required", API),
        ({"apiversion": API, "kind": "IPAddress"}, "unknown-field", "apiVersion?"),
        (manifest(["IPAddress"]), "type", "string"),
        (manifest(metadata=None), "required", "metadata.name"),
        (manifest(metadata={"nmae": "a"}), "unknown-field", "name?"),
        (manifest(metadata={"name": 7}), "type", '"7"'),
        (manifest(metadata={"name": "a", "namespace": 7}), "type", '"7"'),
    ],
)
def test_document_that_cannot_be_identified_says_what_was_meant(body, rule, hint):
    resource, [finding] = identify(body)
    assert (resource, finding.rule) == (None, f"schema/{rule}")
    assert hint in finding.hint


@pytest.mark.parametrize(
    ("api", "kind"),
    [
        ("apps/v1", "Deployment"),
        ("v1", "Service"),
        ("cluster.x-k8s.io/v1beta1", "Cluster"),
        (API, "SystemNetwork"),
        (API, "NodeNetworkInterfaceAttachment"),
        ("deckhouse.io/v1alpha1", "ModuleConfig"),
        ("config.openshift.io/v1", "Network"),
        ("metallb.io/v1beta1", "IPAddressPool"),
        ("networking.k8s.io/v1", "IPAddress"),
    ],
)
def test_other_peoples_kinds_get_only_the_rules_of_metadata(api, kind):
    body = manifest(kind, api, metadata={"name": "system:Any"}, spec={"any": None})
    assert identify(body)[0].key.kind == kind
    assert findings_of(body) == []
    [finding] = findings_of(body | {"metadata": {"name": "a", "lables": {}}})
    assert finding.hint == "Did you mean labels?"


@pytest.mark.parametrize(
    "body",
    [
        {"apiVersion": "kustomize.config.k8s.io/v1beta1", "kind": "Kustomization"},
        manifest("Job", "batch/v1", metadata={"generateName": "a-"}),
        {"apiVersion": "v2", "name": "chart", "version": "1.0.0"},
        {"kind": "pipeline", "steps": []},
    ],
)
def test_document_for_another_tool_is_skipped(body):
    assert identify(body) == (None, [])


def test_published_example_is_told_to_quote_its_vlan_id():
    bodies = yaml.safe_load_all(shared("upstream/deckhouse/examples/sdn-admin.yaml").read_bytes())
    [finding] = [finding for body in bodies for finding in findings_of(body)]
    assert finding.message == "spec.vlan.idPool[1] must be a string, not the number 1200"
    assert finding.hint == 'Put it in quotes: "1200".'


@pytest.mark.parametrize(
    ("body", "path", "hint"),
    [
        (manifest(spec=CLAIM | {"type": "auto"}), "type", "Did you mean Auto?"),
        (manifest(spec=CLAIM | {"type": 1}), "type", "Use Static or Auto."),
        (manifest(spec={"type": "Auto", "netwrkRef": {}}), "netwrkRef", "mean networkRef?"),
        (manifest(spec=CLAIM | {"ip": "10.0.0.1"}), "ip", "belongs under static"),
        (manifest(spec=CLAIM | {"static": {}}), "ip", "ip: 10.0.0.7"),
        (manifest("Network", spec={"networkClass": "a", "vlan": {"id": "7"}}), "id", "quotes: 7"),
        (manifest("Network", spec={"networkClass": "a", "vlan": {"id": 4095}}), "id", "4094"),
        (manifest("IPAddressPool", spec={"pools": [{"ranges": ["x"]}]}), 0, "10.0.0.10-"),
        (manifest(metadata={"name": "Web_1"}), "name", "lower-case"),
        (manifest(metadata={"name": "a\n"}), "name", "lower-case"),
        (manifest("Namespace", "v1", metadata={"name": "a.b"}), "name", "63"),
        (manifest(metadata={"name": "a", "labels": {"a b": "c"}}), "a b", "prefix"),
        (manifest(metadata={"name": "a", "labels": {"0": True}}), "0", "quotes"),
        (manifest(metadata={"name": "a", "annotations": {"a": "x" * 2**18}}), "annotations", "KiB"),
    ],
)
def test_one_mistake_gives_one_finding_with_its_fix(body, path, hint):
    [finding] = findings_of(body)
    assert finding.path[-1] == path
    assert hint in finding.hint


def test_status_of_a_live_export_is_tolerated():
    assert findings_of(manifest(spec=CLAIM, status={"usedByPods": [{"a": 1}], "phase": 3})) == []


def test_encrypted_secret_is_valid():
    data = {"a": "ENC[AES256_GCM,data:aGk=,type:str]", "b": "aGk=", "c": ""}
    assert findings_of(manifest("Secret", "v1", data=data, sops={"age": [{}]})) == []


def test_values_of_a_secret_are_never_shown():
    findings = findings_of(manifest("Secret", "v1", data={"a": "hunter2!"}, stringData={"b": 9876}))
    assert len(findings) == 2
    assert "hunter2" not in repr(findings)
    assert "9876" not in repr(findings)


def test_long_value_is_clipped():
    [finding] = findings_of(manifest(spec=CLAIM | {"type": "x" * 10_000}))
    assert len(finding.message) < 150


WORDS = st.sampled_from(
    ["name", "namespace", "labels", "type", "pools", "ranges", "vlan", "finalizers", "0", "~/"]
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(-9, 9) | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=4),
    max_leaves=10,
)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.sampled_from(list(CATALOG)), st.dictionaries(WORDS, VALUES, max_size=2), VALUES)
def test_any_document_is_left_unchanged_and_each_finding_has_a_hint(kind, metadata, spec):
    api = kind.api_version(next(iter(kind.versions)))
    body = manifest(kind.name, api, metadata={"name": "a"} | metadata, spec=spec, status=spec)
    written = deepcopy(body)
    assert all(found.stage == "schema" and found.hint for found in findings_of(body))
    assert body == written


def test_catalog_starts_without_pydantic():
    script = "import sys, reconciler.validation.references; sys.exit('pydantic' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_no_break_spaces_are_named_where_they_hide_a_field():
    body = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": None, "\u00a0\u00a0name": "a"}
    _, (finding,) = Catalog.builtin().identify(Document(body, Origin("a.yaml")))
    assert "no-break spaces" in finding.message
