import pytest

from reconciler.core.resource import Key, Origin, Resource, format_path
from reconciler.validation.catalog import Catalog
from reconciler.validation.policy import Policies
from reconciler.validation.policy.definition import Policy

CATALOG = Catalog.builtin()
EVERYTHING = {"apiGroups": ["*"], "apiVersions": ["*"], "resources": ["*"], "operations": ["*"]}


def policy(*rules, match=None, conditions=(), variables=None):
    spec = {
        "matchConstraints": {"resourceRules": [EVERYTHING | (match or {})]},
        "matchConditions": [{"name": "condition", "expression": each} for each in conditions],
        "variables": [
            {"name": name, "expression": each} for name, each in (variables or {}).items()
        ],
        "validations": [{"expression": each} if isinstance(each, str) else each for each in rules],
    }
    return Policy.parse({"metadata": {"name": "example"}, "spec": spec})


def network(**spec):
    key = Key("network.deckhouse.io", "Network", "web", "lan")
    return Resource(key, "v1alpha1", {"spec": spec}, Origin("a.yaml"))


def check(policy, resource=None, old=None):
    return Policies([policy], CATALOG).check(resource or network(), old)


def paths(findings):
    return [format_path(finding.path) for finding in findings]


def test_failed_rule_points_at_its_field_and_shows_the_value():
    rule = {"expression": "object.spec.size < 5", "message": "too big. Shrink it. Or split it."}
    [finding] = check(policy(rule), network(size=7))
    assert (finding.rule, finding.path) == ("policy/example", ("spec", "size"))
    assert (finding.message, finding.hint) == ("too big (size is 7)", "Shrink it. Or split it.")


@pytest.mark.parametrize(
    ("match", "applies"),
    [
        ({"resources": ["networks"], "scope": "Namespaced", "operations": ["CREATE"]}, True),
        ({"resources": ["ipaddresses", "networks/status"]}, False),
        ({"apiGroups": [""]}, False),
        ({"apiVersions": ["v1"]}, False),
        ({"operations": ["UPDATE"]}, False),
        ({"scope": "Cluster"}, False),
    ],
)
def test_policy_applies_only_where_its_rules_match(match, applies):
    assert bool(check(policy("false", match=match))) == applies


def test_rules_see_the_old_object_and_the_request():
    created = policy("oldObject == null && request.operation == 'CREATE'")
    updated = policy("oldObject.spec.size == 1 && request.operation == 'UPDATE'")
    named = policy("request.namespace == 'web' && request.resource.resource == 'networks'")
    assert check(created) == check(named) == check(updated, old=network(size=1)) == []
    assert len(check(created, old=network())) == 1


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
    assert check(policy(rule, variables={"a": "1"}), network(variables={"a": "variables.a"})) == []


@pytest.mark.parametrize("rule", ["1 +", "nope(1)", "variables.nope", "false) || (true", "1"])
def test_policy_that_does_not_compile_denies(rule):
    [finding] = check(policy(rule))
    assert finding.message.startswith("the policy does not compile")


@pytest.mark.parametrize("rule", ["object.spec.size", "object.spec.?size", "object.spec.empty"])
def test_rule_whose_result_is_not_a_boolean_denies(rule):
    [finding] = check(policy(rule), network(size=1, empty=None))
    assert finding.severity == "error"


def test_rule_with_too_many_iterations_denies_and_says_why():
    [finding] = check(policy("object.spec.ids.all(id, id == 0)"), network(ids=[0] * 10_001))
    assert "10,000 iterations" in finding.message
    assert finding.path == ("spec", "ids")


def test_each_rule_has_its_own_iterations():
    rule = "object.spec.ids.all(id, id == 0)"
    assert check(policy(rule, rule), network(ids=[0] * 6000)) == []


def test_each_failing_element_gets_a_finding_in_its_own_words():
    rule = {
        "expression": "variables.rows.all(row, row.cells.all(cell, cell < 5))",
        "messageExpression": "string(variables.rows[0].cells.filter(c, c >= 5)[0]) + ' is big'",
    }
    rows = [{"cells": [1]}, {"cells": [6, 2, 7]}]
    findings = check(policy(rule, variables={"rows": "object.spec.rows"}), network(rows=rows))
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
    assert paths(check(policy(rule), network(ids=[1, 1]))) == ["spec.ids"]


@pytest.mark.parametrize("expression", ["object.nope", "' '", "1", "nope()"])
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
@pytest.mark.parametrize(("kind", "field"), [("Secret", "token"), ("Network", "rootPass")])
def test_secret_is_never_shown(rule, kind, field):
    resource = network(**{field: "hunter2"})
    resource = resource._replace(key=resource.key._replace(kind=kind))
    rule = {"expression": rule.replace("FIELD", field), "messageExpression": f"object.spec.{field}"}
    [finding] = check(policy(rule), resource)
    assert "hunter2" not in repr(finding)


def test_value_of_a_credential_field_is_not_quoted():
    rule = {"expression": "object.spec.user == object.spec.password", "message": "wrong"}
    [finding] = check(policy(rule), network(user="ann", password="hunter2"))
    assert finding.message == 'wrong (user is "ann")'
