import json

import pytest

from reconciler.core.bundled import POLICIES
from tests.project import invoke
from tests.resources import claim

ONLY_AUTO = "object.spec.type == 'Auto'"


def policy(expression=ONLY_AUTO, resources=("ipaddresses",), operations=("CREATE",), **spec):
    rule = {"apiGroups": ["*"], "apiVersions": ["*"]}
    rule |= {"operations": list(operations), "resources": list(resources)}
    spec |= {"validations": [{"expression": expression, "message": "use Auto"}]}
    spec["matchConstraints"] = spec.get("matchConstraints", {}) | {"resourceRules": [rule]}
    head = {"apiVersion": "admissionregistration.k8s.io/v1", "kind": "ValidatingAdmissionPolicy"}
    return {**head, "metadata": {"name": "mine"}, "spec": spec}


def case(expect, resource, **rest):
    return {"name": "a case", "object": resource, "expect": expect, **rest}


@pytest.fixture
def run(project):
    def run(tested, *cases):
        project.write(tested, file="policies/mine.yaml")
        if cases:
            project.write({"cases": list(cases)}, file="policies/mine.test.yaml")
        return project.run("policy", "test", "--format", "json")

    return run


def test_cases_that_hold_pass_and_are_no_manifests(run, project):
    denied = case("deny", claim("a", "10.0.0.1"), fields=["spec.type"], says="use Auto")
    outcome = run(policy(), case("allow", claim("a")), denied)
    assert (outcome.code, outcome.json["notes"]) == (
        0,
        ["Policies tested: 1; 2 cases passed and 0 failed."],
    )
    assert project.run("validate").code == 0


@pytest.mark.parametrize(
    ("wrong", "path"),
    [
        (case("deny", claim("a")), "cases[0].expect"),
        (case("deny", claim("a", "10.0.0.1"), fields=["spec.static"]), "cases[0].fields"),
        (case("deny", claim("a", "10.0.0.1"), says="something else"), "cases[0].says"),
        (case("denied", claim("a")), "cases[0].expect"),
        (case("allow", claim("a") | {"spec": {"type": "Auto"}}), "spec.networkRef"),
    ],
)
def test_case_that_does_not_hold_is_pointed_at(run, wrong, path):
    findings = run(policy(), wrong).json["findings"]
    assert [each["path"] for each in findings if each["file"].endswith("test.yaml")] == [path]


def test_evaluation_error_does_not_count_as_a_denial(run):
    outcome = run(policy("object.spec.static.ip != ''"), case("deny", claim("a")))
    assert "could not be evaluated" in outcome.json["findings"][0]["message"]


def test_case_can_be_a_removal_or_have_resources_around_it(run):
    quota = policy("count('IPAddress', 'web') < 2", operations=["CREATE", "DELETE"])
    removal = {"name": "removal", "oldObject": claim("a"), "expect": "allow"}
    crowded = case("deny", claim("a"), resources=[claim("b")])
    assert run(quota, case("allow", claim("a")), crowded, removal).rules == []


@pytest.mark.parametrize(
    ("expression", "advice"),
    [
        ("!has(object.spec.statik)", "object.spec.statik is not a field"),
        ("object.?spec.?networkRef.?nmae.orValue('') != 'x'", "Did you mean name?"),
        ("!has(object.metadata.lables)", "Did you mean labels?"),
        ("oldObject == null || has(oldObject.spec.typ)", "Did you mean type?"),
    ],
)
def test_misspelt_field_is_reported_even_where_it_would_pass(run, expression, advice):
    (finding,) = run(policy(expression), case("allow", claim("a"))).json["findings"]
    assert (finding["rule"], finding["path"]) == (
        "policy/unknown-field",
        "spec.validations[0].expression",
    )
    assert advice in finding["message"]


def test_fields_of_kinds_without_a_schema_are_not_doubted(run, project):
    project.write({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "site"}})
    assert run(policy("!has(object.spec.replicas)", ["ipaddresses", "deployments"])).rules == []


@pytest.mark.parametrize(
    ("tested", "advice"),
    [
        (policy(resources=["ipaddresses", "ipadresspools"]), "Did you mean ipaddresspools?"),
        (policy(resources=["IPAddress"]), "Did you mean ipaddresses?"),
        (policy(resources=["networks"]), "matches no resource"),
        (policy(matchConstraints={"objectSelector": {"matchLabels": {"a": "b"}}}), "matches no"),
    ],
)
def test_policy_that_matches_nothing_is_reported(run, project, tested, advice):
    project.write(claim("a"))
    (finding,) = run(tested).json["findings"]
    assert finding["rule"] == "policy/matches-nothing"
    assert advice in finding["message"]


def test_built_in_policies_pass_as_a_users_would():
    outcome = invoke("policy", "test", POLICIES)
    assert outcome.code == 0, outcome.stdout
    assert "Policies tested: 0" not in outcome.stdout


@pytest.mark.parametrize("name", ["mine.test.YAML", "mine.Test.yml", "mine_test.yaml"])
def test_failing_case_never_passes_for_the_name_of_its_file(run, project, name):
    project.write({"cases": [case("deny", claim("a"))]}, file=f"policies/{name}")
    assert "policy/test-failed" in run(policy()).rules


def test_cases_without_their_policy_fail_however_they_were_saved(project):
    text = json.dumps({"cases": [case("allow", claim("a"))]})
    (project.clone / "gone.test.json").write_text(text, "utf-16")
    assert project.run("policy", "test", "--format", "json").rules == ["policy/test-failed"]
