import pytest

from reconciler.core.resource import format_path
from tests.policies import WIDGETS, admit, manifest, widget


def schema_policy(schema, **spec):
    spec |= {"matchConstraints": {"resourceRules": [WIDGETS]}, "schema": schema}
    return manifest("reconciler.gitops/v1alpha1", "SchemaPolicy", "shape", spec=spec)


def of_spec(**schema):
    return {"properties": {"spec": schema}}


def test_each_violation_is_at_its_field():
    fields = {"size": {"$ref": "#/$defs/small"}, "old": False, "ip": {"format": "ipv4"}}
    schema = of_spec(required=["a"], properties=fields, additionalProperties=False)
    schema["$defs"] = {"small": {"maximum": 5}}
    findings = admit(schema_policy(schema, message="Ask us."), widget(size=7, old=1, ip="x", new=1))
    assert {format_path(finding.path): finding.message for finding in findings} == {
        "spec.a": "spec.a is required",
        "spec.size": "spec.size is 7, which does not satisfy maximum: 5",
        "spec.ip": 'spec.ip is "x", which does not satisfy format: "ipv4"',
        "spec.old": "spec.old is not allowed",
        "spec.new": "spec.new is not allowed",
    }
    assert {(each.rule, each.hint, each.severity) for each in findings} == {
        ("policy/shape", "Ask us.", "error")
    }


def test_policy_may_only_warn_and_ignores_removals():
    warning = schema_policy({"required": ["a"]}, validationActions=["Warn"])
    [finding] = admit(warning, widget(), old=[widget("gone")])
    assert finding.severity == "warning"


@pytest.mark.parametrize("draft", [{}, {"$schema": "http://json-schema.org/draft-07/schema#"}])
def test_patterns_are_re2(draft):
    names = {"^[[:alpha:]]+$": {"pattern": "^([[:lower:]]+)+$"}}
    check = schema_policy(draft | of_spec(patternProperties=names, additionalProperties=False))
    [finding] = admit(check, widget(good="abc", bad="a" * 100 + "!"))
    assert finding.path == ("spec", "bad")


@pytest.mark.parametrize(
    ("schema", "field"),
    [
        ({"type": "text"}, "type"),
        ({"requierd": ["a"]}, "requierd"),
        ({"pattern": "(?=a)"}, "pattern"),
        ({"patternProperties": {"(": {}}}, "patternProperties.("),
        ({"$ref": "other.json"}, "$ref"),
        ({"$ref": "#/$defs/absent"}, "$ref"),
        ({"$schema": "http://json-schema.org/draft-07/schema#"}, "$schema"),
    ],
)
def test_unusable_schema_is_one_error_at_its_keyword(schema, field):
    [finding] = admit(schema_policy(of_spec(**schema)), widget(), widget("two"))
    assert format_path(finding.path) == f"spec.schema.properties.spec.{field}"


def test_schema_that_never_ends_is_an_error():
    [finding] = admit(schema_policy({"$ref": "#"}), widget())
    assert "Widget web/one" in finding.message


@pytest.mark.parametrize("field", ["rootPass", "password"])
@pytest.mark.parametrize("schema", [{"additionalProperties": {"maxLength": 1}}, {"const": {}}])
def test_secret_is_never_shown(field, schema):
    [finding] = admit(schema_policy(of_spec(**schema)), widget(**{field: "hunter2"}))
    assert "hunter2" not in repr(finding)
