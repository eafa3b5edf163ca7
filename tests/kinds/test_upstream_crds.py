import json

import pytest
import yaml

from reconciler.core.bundled import SCHEMAS
from tests.shared import shared

PROVIDERS = {"linode": 11, "ionos": 6}
# Upstream writes it to the spec, as we never do.
OUR_OWN = "LinodeCluster.status.controlPlaneEndpoint"


def bundled(name):
    return json.loads((SCHEMAS / name).read_text("utf-8"))


def crds_of(provider):
    files = sorted(shared(f"upstream/{provider}/crds").glob("*.yaml"))
    assert len(files) == PROVIDERS[provider]
    return [yaml.load(file.read_text("utf-8"), yaml.CSafeLoader)["spec"] for file in files]


def index_entry(crd):
    entries = {(entry["group"], entry["kind"]): entry for entry in bundled("index.json")}
    return entries[crd["group"], crd["names"]["kind"]]


def facts(node, path):
    """Yield each keyword that bears on a verdict, with its path, so that a diff names the field."""
    node = {key: value for key, value in node.items() if key not in ("description", "example")}
    fields = node.pop("properties", {})
    for name in node.pop("required", []):
        if "default" not in fields[name]:  # Defaults are filled in first, so it is never missing.
            yield f"{path}.{name}", "required", True
    for rule in node.pop("x-kubernetes-validations", []):
        yield path, "rule", json.dumps(rule | {"message": None}, sort_keys=True)
    for value in node.pop("enum", []):
        yield path, "enum", value
    children = fields | {
        key: node.pop(key) for key in ("items", "additionalProperties") if key in node
    }
    for name, child in children.items():
        yield from facts(child, f"{path}.{name}")
    for keyword, value in node.items():
        yield path, keyword, json.dumps(value, sort_keys=True)


def implied_facts(crd, version):
    """What an API server demands of every resource, and our schemas spell out for editors."""
    kind = crd["names"]["kind"]
    yield f"{kind}.apiVersion", "enum", f"{crd['group']}/{version['name']}"
    yield f"{kind}.kind", "enum", kind
    for name in ("apiVersion", "kind", "metadata"):
        yield f"{kind}.{name}", "required", True


@pytest.mark.parametrize("provider", PROVIDERS)
def test_schemas_equal_the_upstream_crds_in_structure(provider):
    ours, theirs = set(), set()
    for crd in crds_of(provider):
        kind, versions = crd["names"]["kind"], index_entry(crd)["versions"]
        for version in crd["versions"]:
            ours.update(facts(bundled(versions[version["name"]]["schema"]), kind))
            theirs.update(facts(version["schema"]["openAPIV3Schema"], kind))
            theirs.update(implied_facts(crd, version))
    assert {fact for fact in ours if not fact[0].startswith(OUR_OWN)} == theirs


@pytest.mark.parametrize("provider", PROVIDERS)
def test_kinds_are_served_as_upstream_serves_them(provider):
    for crd in crds_of(provider):
        entry = index_entry(crd)
        assert entry["scope"] == crd["scope"]
        assert entry["plural"] == crd["names"]["plural"]
        assert entry["shortNames"] == crd["names"].get("shortNames", [])
        assert {name: ours["statusSubresource"] for name, ours in entry["versions"].items()} == {
            version["name"]: "status" in version.get("subresources", {})
            for version in crd["versions"]
            if version["served"]
        }
