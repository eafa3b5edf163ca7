import pytest

from reconciler.core.resource import format_path
from tests.policies import admit, manifest, policy, widget


def check(policy, resource=None, old=None):
    return admit(policy, resource or widget(), old=[old] if old else [])


def paths(findings):
    return [format_path(finding.path) for finding in findings]


def test_failed_rule_points_at_its_field_and_shows_the_value():
    rule = {"expression": "object.spec.size < 5", "message": "too big. Shrink it. Or split it."}
    [finding] = check(policy(rule), widget(size=7))
    assert (finding.rule, finding.path) == ("policy/example", ("spec", "size"))
    assert (finding.message, finding.hint) == ("too big (size is 7)", "Shrink it. Or split it.")


@pytest.mark.parametrize(
    ("match", "applies"),
    [
        ({"resources": ["widgets"], "scope": "Namespaced", "operations": ["CREATE"]}, True),
        ({"resources": ["ipaddresses", "widgets/status"]}, False),
        ({"apiGroups": [""]}, False),
        ({"apiVersions": ["v2"]}, False),
        ({"operations": ["UPDATE"]}, False),
        ({"scope": "Cluster"}, False),
    ],
)
def test_policy_applies_only_where_its_rules_match(match, applies):
    assert bool(check(policy("false", rule=match))) == applies


def test_rules_see_the_old_object_and_the_request():
    created = policy("oldObject == null && request.operation == 'CREATE'")
    updated = policy("oldObject.spec.size == 1 && request.operation == 'UPDATE'")
    named = policy("request.namespace == 'web' && request.resource.resource == 'widgets'")
    assert check(created) == check(named) == check(updated, old=widget(size=1)) == []
    assert len(check(created, old=widget(size=2))) == 1


def test_false_condition_skips_the_policy_even_if_another_fails():
    assert check(policy("false", conditions=["object.nope", "false"])) == []


def test_condition_that_cannot_be_evaluated_is_an_error():
    [finding] = check(policy("true", conditions=["object.nope"]))
    assert finding.message.startswith("a match condition could not be evaluated")


def test_broken_variable_matters_only_if_it_is_reached():
    variables = {"broken": "object.nope", "alias": "variables.broken"}
    assert check(policy("true ? true : variables.alias", variables=variables)) == []
    [finding] = check(policy("variables.alias", variables=variables))
    assert "nope" in finding.message


def test_variables_may_form_a_long_chain():
    variables = {"v0": "0"} | {f"v{n + 1}": f"variables.v{n} + 1" for n in range(20)}
    assert check(policy("variables.v20 == 20", variables=variables)) == []


def test_strings_comments_and_fields_are_not_taken_for_variables():
    rule = "object.spec.variables.a == 'variables.a' // it's variables.b\n && variables.a == 1"
    assert check(policy(rule, variables={"a": "1"}), widget(variables={"a": "variables.a"})) == []


@pytest.mark.parametrize("rule", ["1 +", "nope(1)", "variables.nope", "false) || (true", "1"])
@pytest.mark.parametrize("widgets", [[], [widget("one"), widget("two")]])
def test_policy_that_does_not_compile_is_one_error_at_its_expression(rule, widgets):
    [finding] = admit(policy("true", rule, failurePolicy="Ignore"), *widgets)
    assert finding.message.startswith("the policy does not compile")
    assert (finding.severity, finding.origin.file) == ("error", "example.yaml")
    assert format_path(finding.path) == "spec.validations[1].expression"


@pytest.mark.parametrize(
    ("broken", "field"),
    [
        (policy("variables.a", variables={"a": "nope()"}), "variables[0].expression"),
        (policy("true", variables={"a": "variables.b", "b": "1"}), "variables[0].expression"),
        (policy("true", conditions=["true", "'yes'"]), "matchConditions[1].expression"),
        (
            policy({"expression": "true", "messageExpression": "1"}),
            "validations[0].messageExpression",
        ),
    ],
)
def test_every_expression_must_compile(broken, field):
    assert paths(check(broken)) == [f"spec.{field}"]


def test_authorizer_is_refused_with_the_reason():
    [finding] = admit(policy("authorizer.group('').resource('pods').check('get').allowed()"))
    assert "no authorizer outside a cluster" in finding.hint


@pytest.mark.parametrize(("on_failure", "severity"), [("Fail", "error"), ("Ignore", "warning")])
def test_evaluation_error_is_at_the_expression_and_names_the_resource(on_failure, severity):
    [finding] = check(policy("object.spec.nope", failurePolicy=on_failure))
    assert (finding.origin.file, finding.related.file) == ("example.yaml", "one.yaml")
    assert (finding.severity, finding.resource.name) == (severity, "one")
    assert format_path(finding.path) == "spec.validations[0].expression"
    assert "Widget web/one" in finding.message


@pytest.mark.parametrize("rule", ["object.spec.size", "object.spec.?size", "object.spec.empty"])
def test_rule_whose_result_is_not_a_boolean_denies(rule):
    [finding] = check(policy(rule), widget(size=1, empty=None))
    assert finding.severity == "error"


def test_rule_with_too_many_iterations_denies_and_says_why():
    [finding] = check(policy("object.spec.ids.all(id, id == 0)"), widget(ids=[0] * 10_001))
    assert "10,000 iterations" in finding.message


def test_each_rule_has_its_own_iterations():
    rule = "object.spec.ids.all(id, id == 0)"
    assert check(policy(rule, rule), widget(ids=[0] * 6000)) == []


def test_each_failing_element_gets_a_finding_in_its_own_words():
    rule = {
        "expression": "variables.rows.all(row, row.cells.all(cell, cell < 5))",
        "messageExpression": "string(variables.rows[0].cells.filter(c, c >= 5)[0]) + ' is big'",
    }
    rows = [{"cells": [1]}, {"cells": [6, 2, 7]}]
    findings = check(policy(rule, variables={"rows": "object.spec.rows"}), widget(rows=rows))
    assert paths(findings) == ["spec.rows[1].cells[0]", "spec.rows[1].cells[2]"]
    assert [finding.message for finding in findings] == ["6 is big", "7 is big"]


@pytest.mark.parametrize(
    "rule",
    [
        "object.spec.ids.exists(id, id == 9)",
        "object.spec.ids.all(a, object.spec.ids.exists_one(b, a == b))",
    ],
)
def test_list_is_blamed_when_no_single_element_is_at_fault(rule):
    assert paths(check(policy(rule), widget(ids=[1, 1]))) == ["spec.ids"]


@pytest.mark.parametrize("expression", ["object.nope", "' '", "object.spec"])
def test_message_stands_in_for_a_message_expression_that_fails(expression):
    rule = {"expression": "false", "message": "plain", "messageExpression": expression}
    assert [finding.message for finding in check(policy(rule))] == ["plain"]


@pytest.mark.parametrize(
    "rule",
    [
        "object.spec.FIELD == ''",
        "ip(object.spec.FIELD).family() == 4",
        "object.spec[object.spec.FIELD]",
    ],
)
@pytest.mark.parametrize(("kind", "field"), [("Secret", "token"), ("Widget", "rootPass")])
def test_secret_is_never_shown(rule, kind, field):
    resource = manifest("example.com/v1", kind, "one", spec={field: "hunter2"})
    rule = {"expression": rule.replace("FIELD", field), "messageExpression": f"object.spec.{field}"}
    [finding] = check(policy(rule), resource)
    assert "hunter2" not in repr(finding)


def test_value_of_a_credential_field_is_not_quoted():
    rule = {"expression": "object.spec.user == object.spec.password", "message": "wrong"}
    [finding] = check(policy(rule), widget(user="ann", password="hunter2"))
    assert finding.message == 'wrong (user is "ann")'


def test_value_of_a_credential_in_an_environment_variable_is_not_quoted():
    rule = "object.spec.env.all(each, !has(each.value))"
    env = [{"name": "DB_PASSWORD", "value": "hunter2"}, {"name": "MODE", "value": "fast"}]
    hidden, shown = check(policy(rule), widget(env=env))
    assert "hunter2" not in hidden.message
    assert "fast" in shown.message


CONTAINERS = [{"image": "a:1", "limits": {"cpu": "1"}}, {"image": "b:latest", "limits": {}}]


@pytest.mark.parametrize(
    ("rule", "field", "value"),
    [
        ("object.spec.pods.all(c, !c.image.endsWith('latest'))", "spec.pods[1].image", "b:latest"),
        ("object.spec.pods.all(c, has(c.limits.cpu))", "spec.pods[1].limits.cpu", ""),
        ("'owner' in object.metadata.labels", "metadata.labels", ""),
        ("object.metadata.labels['a/b'] == 'x'", "metadata.labels.a/b", '"long"'),
        ("object.metadata.labels.all(k, !k.contains('/'))", "metadata.labels.a/b", '"long"'),
        ("object.metadata.labels.all(k, v, size(v) < 3)", "metadata.labels.a/b", '"long"'),
        ("object.spec.sizes.all(k, object.spec.sizes[k].gb < 9)", "spec.sizes.b.gb", "gb is 10"),
    ],
)
def test_typical_rules_point_at_the_value_at_fault(rule, field, value):
    sizes = {"a": {"gb": 1}, "b": {"gb": 10}}
    resource = widget(labels={"c": "ok", "a/b": "long"}, pods=CONTAINERS, sizes=sizes)
    [finding] = check(policy({"expression": rule, "message": "wrong"}), resource)
    assert format_path(finding.path) == field
    assert value in finding.message


def test_expression_is_never_blamed_for_its_type_when_it_only_nests_too_deeply():
    findings = [each for n in range(26, 36) for each in check(policy("(" * n + "true" + ")" * n))]
    assert findings
    assert all("levels deep" in each.message for each in findings)


@pytest.mark.parametrize(
    "rule",
    [
        "object.metadata.name != 'two'",
        "object.metadata['name'] != 'two'",
        "object .metadata. name != 'two'",
        "object.?metadata.?name.orValue('') != 'two'",
        "[object].all(each, each.metadata.name != 'two')",
        "object.metadata.all(field, object.spec.size > 0 && field != 'labels')",
        "object.metadata.size // of a map\n() == 2",
        "!has(object.metadata.labels)",
        "request.name != 'two'",
        "object.metadata.namespace == 'web'",
        "object.spec.size == 1",
        "type(object.spec.flag) == int",
    ],
)
def test_resource_never_passes_for_being_like_one_that_passed(rule):
    first = widget("one", size=1, flag=1)
    second = widget("two", "data", {"a": "b"}, size=1, flag=1)
    if ".spec.size ==" in rule or "flag" in rule:
        second = widget("two", size=2 if "size" in rule else 1, flag=True)
    assert [each.resource.name for each in admit(policy(rule), first, second)] == ["two"]


def test_null_field_is_not_like_an_absent_one():
    resources = widget("one"), widget("two") | {"extra": None}
    findings = admit(policy("!has(object.extra)"), *resources)
    assert [each.resource.name for each in findings] == ["two"]


def test_namespaces_differ_by_the_label_that_holds_their_name():
    rule = policy("object.metadata.labels['kubernetes.io/metadata.name'] != 'two'")
    match = {"apiGroups": [""], "resources": ["namespaces"]}
    rule["spec"]["matchConstraints"]["resourceRules"][0] |= match
    namespaces = [
        {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}}
        for name in ("one", "two")
    ]
    assert [each.resource.name for each in admit(rule, *namespaces)] == ["two"]
