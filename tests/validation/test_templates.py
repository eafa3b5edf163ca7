import pytest

from reconciler.core.resource import LINODE_GROUP, Key
from reconciler.judge import Context, judge
from tests.machines import MACHINE, linode, load, machine, template

WEB = Key(LINODE_GROUP, "LinodeMachine", "web", "aaa")
FIREWALLS = [linode("LinodeFirewall", name, {"enabled": True}) for name in ("inner", "outer")]


def heir(spec=None, of="small", name="aaa", **rest):
    return machine(name, None, spec, template=of, **rest)


def small(**fields):
    return template(spec=MACHINE | fields)


def merged(*resources):
    return load(*resources).resources[WEB].body


def findings(*resources, old=(), is_accepted=False):
    revision, before = load(*resources), load(*old)
    context = Context(0, before.resources, accepted=(lambda: before) if is_accepted else None)
    return revision.located(judge(revision, context).findings)


def blamed(*resources, **context):
    return [(found.resource.name, found.rule) for found in findings(*resources, **context)]


def test_machine_needs_no_spec_of_its_own():
    assert findings(heir(), small()) == []
    assert merged(heir(), small())["spec"] == MACHINE | {"interfaceGeneration": "legacy_config"}


def test_default_does_not_hide_what_the_template_says():
    body = merged(small(interfaceGeneration="linode"), heir({"tags": ["a"]}))
    assert body["spec"]["interfaceGeneration"] == "linode"


@pytest.mark.parametrize(
    ("field", "inherited", "own", "result"),
    [
        ("type", "g6-standard-2", "g6-nanode-1", "g6-nanode-1"),
        ("tags", ["a"], ["b"], ["b"]),
        ("osDisk", {"size": "9G", "label": "a"}, {"size": "8G"}, {"size": "8G", "label": "a"}),
        ("vpcRef", {"name": "a", "namespace": "b"}, {"name": "c"}, {"name": "c"}),
        ("firewallID", 7, None, None),
    ],
)
def test_own_fields_are_laid_over_the_templates(field, inherited, own, result):
    assert merged(small(**{field: inherited}), heir({field: own}))["spec"].get(field) == result


def test_labels_and_annotations_are_inherited_but_a_rename_is_not():
    given = template(labels={"a": "1", "b": "1"}, keep="true", renamed_from="tiny")
    own = linode(WEB.kind, "aaa", None, labels={"b": "2"}, template="small")
    metadata = merged(given, own)["metadata"]
    assert metadata["labels"] == {"a": "1", "b": "2"}
    assert set(metadata["annotations"]) == {"reconciler.gitops/keep", "reconciler.gitops/template"}


def test_missing_template_is_one_finding_with_a_suggestion():
    (found,) = findings(small(), heir(of="smal"))
    assert (found.rule, found.hint) == ("reference/not-found", "Did you mean small?")


def test_template_of_another_namespace_is_not_used():
    (found,) = findings(template(namespace="other"), heir())
    assert "There is one in the namespace other" in found.hint


def test_template_in_an_unreadable_file_is_not_missed():
    revision = load(heir(), broken=b"metadata: {name: small\n")
    assert [found.stage for found in judge(revision, Context(0)).findings] == ["yaml"]


@pytest.mark.parametrize(
    "spec",
    [
        "text",
        {"region": "us-ord"},
        MACHINE | {"imag": "linode/debian12"},
        MACHINE | {"rootPass": "hunter2"},
        MACHINE | {"firewallRef": {"name": "absent"}},
    ],
)
def test_broken_template_causes_no_findings_in_its_users(spec):
    assert [name for name, _ in blamed(template(spec=spec), heir(), heir(name="bbb"))] == ["small"]


def test_own_mistake_is_reported_beside_the_templates():
    found = blamed(small(tags=1), heir({"imag": "x"}))
    assert found == [("small", "schema/type"), ("aaa", "schema/unknown-field")]


def test_policies_judge_the_merged_resource():
    found = blamed(*FIREWALLS, small(firewallID=7), heir({"firewallRef": {"name": "inner"}}))
    assert found == [("aaa", "policy/machine-exclusive-fields")]


def test_tolerated_mistake_in_a_template_lets_no_new_user_in():
    old = small(rootPass="hunter2"), heir()
    found = findings(*old, heir(name="bbb"), old=old, is_accepted=True)
    severities = [(each.resource.name, each.severity) for each in found]
    assert severities == [("small", "warning"), ("bbb", "error")]


def test_changes_of_tags_and_firewall_id_carry_over():
    new = small(tags=["b"], firewallID=8), heir()
    assert findings(*new, old=[small(tags=["a"], firewallID=7), heir()]) == []
    assert merged(*new)["spec"].items() >= {"tags": ["b"], "firewallID": 8}.items()


@pytest.mark.parametrize(
    "change",
    [{"type": "g6-nanode-1"}, {"image": "linode/debian12"}, {"firewallRef": {"name": "outer"}}],
)
def test_immutable_field_of_a_template_is_refused_once(change):
    before = {"firewallRef": {"name": "inner"}}
    old = *FIREWALLS, small(**before), heir()
    (found,) = findings(*FIREWALLS, small(**before | change), heir(), old=old)
    assert found.resource.name == "small"
    assert next(iter(change)) in found.message


def test_another_template_may_not_change_an_immutable_field():
    large = template("large", spec=MACHINE | {"type": "g6-standard-8"})
    (found,) = findings(small(), large, heir(of="large"), old=[small(), heir()])
    assert found.resource == WEB
    assert found.hint.startswith("spec.type comes from LinodeMachineTemplate web/large.")
    assert "(see resources.yaml:" in found.message


def test_another_template_may_not_drop_an_immutable_field():
    old = small(image="linode/debian12"), template("bare"), heir()
    (found,) = findings(*old[:2], heir(of="bare"), old=old)
    assert "comes from LinodeMachineTemplate web/bare, which has no image." in found.hint


def test_moving_a_spec_into_a_template_changes_no_field():
    assert findings(small(), heir(), old=[machine("aaa", None)]) == []
