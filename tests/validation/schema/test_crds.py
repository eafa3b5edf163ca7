"""A CRD in the repository: the kind that it adds, its rules, and its own mistakes."""

import json
from copy import deepcopy
from pathlib import Path

import pytest
import yaml

from reconciler.core.resource import format_path
from reconciler.manifests.reader import Reader
from reconciler.manifests.sources import Contents
from reconciler.revision import Revision

CRD = yaml.safe_load(Path(__file__).with_name("gadget-crd.yaml").read_text())
RULES = "x-kubernetes-validations"


def gadget(spec, version="v1", **metadata):
    head = {"apiVersion": f"example.com/{version}", "kind": "Gadget"}
    return head | {"metadata": {"name": "one", **metadata}, "spec": spec}


def load(*bodies):
    files = {f"{number}.json": json.dumps(body).encode() for number, body in enumerate(bodies)}
    return Revision.load(Contents(files), Reader())


def check(new, old=None, crd=CRD):
    revision = load(new, crd)
    resource = next(iter(revision.resources.values()))
    former = old and load(old, crd).resources[resource.key]
    return revision.findings + revision.catalog.check(resource, former)


def with_field(node):
    crd = deepcopy(CRD)
    root = crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]
    root["properties"]["spec"] = {"type": "object", "properties": {"field": node}}
    return crd


def disks(**sizes):
    return {"disks": [{"name": name, "size": size} for name, size in sizes.items()]}


def test_a_crd_adds_its_kind_even_to_the_files_before_it():
    revision = load(gadget({}, namespace="web") | {"status": {"ready": True}}, CRD)
    resource = next(iter(revision.resources.values()))
    assert resource.body == gadget({"most": 10})
    assert revision.catalog.find("gd").plural == "gadgets"


def test_a_version_that_is_not_served_is_refused():
    assert [f.rule for f in load(CRD, gadget({}, "v1alpha1")).findings] == [
        "schema/unknown-version"
    ]


@pytest.mark.parametrize(
    ("good", "bad"),
    [
        ({"namespace": "b"}, {"namespace": "a"}),
        ({"a.b": 5}, {"a.b": 6}),
        ({"note": None}, {"note": "a"}),
        ({"port": "http"}, {"port": 0}),
        ({"wait": "2 days"}, {"wait": "3 days"}),
        ({"day": "2024-01-01"}, {"day": "2019-01-01"}),
        ({"at": "2024-01-01T13:00:00+03:00"}, {"at": "2024-01-01T13:00:00Z"}),
        ({"key": "aGk="}, {"key": "aGVs"}),
        ({"zones": ["a", "c"]}, {"zones": ["a", "b"]}),
        ({"class": "new"}, {"class": "legacy"}),
    ],
)
def test_rules_see_values_as_the_schema_types_them(good, bad):
    assert check(gadget(good)) == []
    (finding,) = check(gadget(bad))
    assert (finding.rule, "breaks a rule" in finding.message) == ("schema/rule", True)


@pytest.mark.parametrize(
    ("old", "new", "blamed"),
    [
        ({"zones": ["x", "y"]}, {"zones": ["y", "x"]}, []),
        ({"zones": ["x", "y"]}, {"zones": ["x"]}, ["spec.zones"]),
        ({}, {"zones": ["x"]}, []),
        (disks(a=1, b=5), disks(b=5, a=1, c=0), []),
        (disks(a=1, b=5), disks(b=4, a=9), ["spec.disks[0].size"]),
        ({"limits": {"a": 9, "b": 1}}, {"limits": {"a": 4, "b": 1}}, ["spec.limits.a"]),
        ({"extra": {"any": 1}}, {"extra": {"any": 2}}, ["spec.extra"]),
        ({"class": "new"}, {"class": "legacy"}, []),
    ],
)
def test_transition_rules_pair_each_value_with_its_old_self(old, new, blamed):
    assert [format_path(found.path) for found in check(gadget(new), gadget(old))] == blamed


def test_an_old_object_of_another_version_is_defaulted_to_the_new_one():
    old = gadget({"extra": {}}, "v1beta1")
    assert check(gadget({"extra": {"level": 1}}), old) == []
    assert len(check(gadget({"extra": {"level": 2}}), old)) == 1


@pytest.mark.parametrize(("size", "said"), [(11, "at most 10"), (100, "too big")])
def test_a_blank_computed_message_gives_way_to_the_fixed_one(size, said):
    (finding,) = check(gadget({"size": size}))
    assert finding.message == f"spec.size is {size}, which breaks a rule: {said}"
    assert finding.path == ("spec", "size")


def test_a_password_is_never_shown():
    (finding,) = check(gadget({"token": "hunter2"}))
    assert "hunter2" not in repr(finding)


def test_rules_wait_until_the_structure_is_right():
    assert [f.rule for f in check(gadget({"size": "big", "namespace": "a"}))] == ["schema/type"]


@pytest.mark.parametrize(
    ("good", "bad"),
    [
        (gadget({"ratio": 0}), gadget({"ratio": 0.25})),
        (gadget({"ratio": 7.25}), gadget({"ratio": 7})),
        (gadget({"step": 0.3}), gadget({"step": 0.25})),
        (gadget({"pause": "1.5h"}), gadget({"pause": f"{10**20}s"})),
        (gadget({}, generateName="a.-"), gadget({}, generateName="a_b-")),
    ],
)
def test_the_servers_oddities_are_kept(good, bad):
    assert (len(check(good)), len(check(bad))) == (0, 1)


def test_an_update_is_lenient_about_the_prefix_of_a_name():
    assert check(gadget({}, generateName="A b"), gadget({})) == []
    assert len(check(gadget({}, generateName="a/b"), gadget({}))) == 1


def ruled(rule, **more):
    fields = {"count": {"type": "integer"}}
    return {"type": "object", "properties": fields, RULES: [{"rule": rule, **more}]}


@pytest.mark.parametrize(
    ("node", "keyword"),
    [
        ({}, "type"),
        ({"type": "text"}, "type"),
        ({"type": "array"}, "items"),
        ({"type": "string", "maxLenght": 1}, "maxLenght"),
        ({"type": "string", "maxLength": "1"}, "maxLength"),
        ({"type": "string", "pattern": "(?=a)"}, "pattern"),
        ({"type": "string", "default": 1}, "default"),
        ({"type": "string", "anyOf": [{"nullable": True}]}, "nullable"),
        (ruled("1 +"), "rule"),
        (ruled("self.count"), "rule"),
        (ruled("true", messageExpression="self.count"), "messageExpression"),
        (ruled("self.cuont > 1"), "rule"),
        (ruled("self.count == 'a'"), "rule"),
        (ruled("true", fieldPath=".absent"), "fieldPath"),
        ({"type": "array", "items": ruled("self == oldSelf")}, "rule"),
        ({"type": "array", "items": ruled("true"), RULES: [{"rule": "self.all(x, x.y)"}]}, "rule"),
    ],
)
def test_a_faulty_crd_gets_the_finding_and_its_resources_none(node, keyword):
    (finding,) = check(gadget({"field": [1], "surplus": 1}), crd=with_field(node))
    assert (finding.stage, finding.origin.file, finding.path[-1]) == ("schema", "1.json", keyword)


def test_a_crd_is_named_after_its_plural_and_group():
    (finding,) = load(CRD | {"metadata": {"name": "gadgets"}}).findings
    assert finding.hint == "Use gadgets.example.com."


def test_a_kind_has_one_crd():
    rival = deepcopy(CRD) | {"metadata": {"name": "gizmos.example.com"}}
    rival["spec"]["names"]["plural"] = "gizmos"
    assert [found.path for found in load(CRD, rival).findings] == [("spec", "names", "kind")]


def test_a_crd_cannot_weaken_a_built_in_kind():
    crd = deepcopy(CRD)
    crd["spec"] |= {"group": "network.deckhouse.io", "names": {"kind": "IPAddress", "plural": "a"}}
    assert load(crd).catalog.find("ipaddress") is load().catalog.find("ipaddress")


@pytest.mark.parametrize("junk", [None, 1, "a", [], [1], {}, {"a": None}])
def test_junk_anywhere_in_a_crd_never_crashes(junk):
    def variants(value):
        yield junk
        if isinstance(value, dict):
            yield from (value | {k: v} for k in value for v in variants(value[k]))
        elif isinstance(value, list):
            yield from ([item] for item in variants(value[0]))

    crd = with_field(ruled("self.count > 0", fieldPath=".count") | {"default": {"count": 1}})
    verdicts = [load(variant, gadget({})).findings for variant in variants(crd)]
    assert any(verdicts)
    assert {found.stage for findings in verdicts for found in findings} <= {"schema", "yaml"}
