import json

from jsonschema import Draft7Validator
from referencing import Registry
from referencing.jsonschema import DRAFT7

from reconciler.core.bundled import SCHEMAS
from tests.project import invoke
from tests.resources import claim
from tests.shared import shared


def test_field_is_shown_with_its_meaning_limits_and_children():
    text = invoke("explain", "networks.spec").stdout
    assert "Network.spec <object>" in text
    assert "one of VLAN; default VLAN" in text
    assert "at least 1; at most 4094" in invoke("explain", "network.spec.vlan.id").stdout


def test_without_a_subject_the_kinds_are_listed(project):
    rows = [line.split() for line in project.run("explain").stdout.splitlines()]
    assert ["IPAddress", "network.deckhouse.io", "namespaced", "ipaddresses"] in rows


def test_misspelt_kind_field_or_version_gets_a_suggestion():
    assert "did you mean IPAddress?" in invoke("explain", "ipadress").stderr
    assert "did you mean static?" in invoke("explain", "ipaddress.spec.statik").stderr
    assert invoke("explain", "ipaddress", "--api-version", "v9").code == 2


def test_kind_of_a_crd_in_the_clone_is_explained(project):
    (project.clone / "crd.yaml").write_bytes(shared("conformance/widget-crd.yaml").read_bytes())
    assert (
        "one of Fast, Safe"
        in project.run("explain", "widgets.conformance.example.spec.mode").stdout
    )


def test_schema_for_editors_picks_the_kind():
    def load(name):
        return DRAFT7.create_resource(json.loads((SCHEMAS / name).read_text()))

    editor = Draft7Validator(load("any.json").contents, registry=Registry(retrieve=load))
    assert editor.is_valid(claim("a"))
    assert not editor.is_valid(claim("a") | {"spec": {"type": "Manual"}})
