import pytest

from reconciler.core.change import predecessors
from reconciler.core.resource import format_path
from reconciler.validation.admission import admit_all, admit_by
from reconciler.validation.policy.builtin import builtin_files, builtin_for, load
from tests.policies import CATALOG, admit, binding, identified, manifest, policy, widget
from tests.resources import pool

KEEP = policy(
    {"expression": "!oldObject.spec.kept", "message": "kept"}, rule={"operations": ["DELETE"]}
)
SECRET = manifest("v1", "Secret", "key", "web", stringData={"word": "hunter2"})
LIMIT = {"apiVersion": "v1", "kind": "ConfigMap"}
BY_NAME = {"name": "limit", "parameterNotFoundAction": "Deny"}


def names(findings):
    return [finding.resource.name for finding in findings]


def test_typo_in_a_policy_is_a_schema_error_and_nothing_else():
    [finding] = admit(policy("false", failurPolicy="Fail"), widget())
    assert finding.rule == "schema/unknown-field"


def test_broken_binding_does_not_make_its_policy_deny():
    [finding] = admit(policy("false"), binding(actions=["Wran"]), widget())
    assert finding.stage == "schema"


def test_binding_to_no_policy_is_a_reference_error(project):
    project.write(binding("pool-network", ["Warn"]))
    assert project.run("validate", "--format", "json").rules == ["reference/not-found"]


def test_namesake_and_its_binding_leave_a_built_in_policy_in_force():
    namesake = policy("true", name="pool-network")
    [finding] = admit(namesake, binding("pool-network", ["Warn"]), pool("10.0.0.1/24"))
    assert (finding.rule, finding.severity) == ("policy/pool-network", "error")


def test_audit_is_a_warning():
    [finding] = admit(policy("false"), binding(actions=["Audit"]), widget())
    assert finding.severity == "warning"


def test_policies_do_not_judge_policies():
    assert names(admit(policy("false", rule={"apiGroups": ["*"]}), binding(), widget())) == ["one"]


def test_removal_is_reported_at_the_rule():
    [finding] = admit(KEEP, old=[widget(kept=True), widget("two", kept=False)])
    assert finding.message == "removing Widget web/one: kept (kept is true)"
    assert (finding.origin.file, finding.related) == ("example.yaml", None)
    assert format_path(finding.path) == "spec.validations[0].expression"


def test_rename_is_an_update():
    former, renamed = identified([widget(kept=True)]), identified([widget("two", kept=True)])
    rules = identified([KEEP, policy("request.operation == 'UPDATE'", name="update")])
    old = predecessors(former, dict(zip(former, renamed, strict=True)))
    assert admit_all(rules | renamed, old, CATALOG) == []


def test_removed_resource_is_judged_by_the_labels_of_its_removed_namespace():
    guard = policy("false", match={"namespaceSelector": {"matchLabels": {"env": "prod"}}})
    namespace = manifest("v1", "Namespace", "web", labels={"env": "prod"})
    assert names(admit(guard, old=[namespace, widget()])) == ["one"]


def test_missing_params_are_reported_at_the_binding():
    [finding] = admit(policy("true", paramKind=LIMIT), binding(paramRef=BY_NAME), widget())
    assert finding.path == ("spec", "paramRef")
    assert finding.message.endswith("no ConfigMap named limit in the namespace web")


def test_rules_of_the_base_judge_only_what_changed():
    limited = policy(
        "count('Widget', '') <= int(params.data.most)", paramKind=LIMIT, name="limited"
    )
    limit = manifest("v1", "ConfigMap", "limit", "web", data={"most": "2"})
    rules = [KEEP, limited, binding("limited", paramRef=BY_NAME), limit, policy("(", name="broken")]
    old = identified([*rules, widget("same"), widget("edited"), widget("gone", kept=True)])
    lifted = limit | {"data": {"most": "9"}}
    new = identified([lifted, widget("same"), widget("edited", size=1), widget("added")])
    assert names(admit_by(old, new, old, CATALOG)) == ["edited", "added", "gone", "gone"]


@pytest.mark.parametrize(
    "rule",
    [
        "lookup('Widget', 'web', 'two').spec.size == 2",
        "lookup('Widget.example.com', 'data', 'two') == null",
        "lookup('Namespace', 'ignored', 'web') != null && lookup('Namespace', '', 'web') != null",
        "count('Widget', 'web') == 2 && count('Widget', '') == 3 && count('Network', '') == 0",
        "count('Widget.other.example', '') == 0 && count('Deployment', 'web') == 0",
        "resources('Widget', '').map(w, w.metadata.name) == ['zero', 'one', 'two']",
        "lookup('Widget', 'data', 'zero').spec.odd.endsWith('z')",
    ],
)
def test_rules_can_read_other_resources(rule):
    widgets = widget("two", size=2), widget("one"), widget("zero", "data", odd="a\0z")
    assert admit(policy(rule), manifest("v1", "Namespace", "web"), *widgets) == []


@pytest.mark.parametrize(
    ("kind", "advice"),
    [
        ("Gadgets", "'Gadget'"),
        ("configmaps", "'ConfigMap'"),
        ("Gadget", "'Gadget.a.example' or 'Gadget.b.example'"),
    ],
)
def test_misspelt_or_ambiguous_kind_is_an_error(kind, advice):
    gadgets = [manifest(f"{group}.example/v1", "Gadget", "g") for group in "ab"]
    [finding] = admit(policy(f"count('{kind}', '') < 9"), widget(), *gadgets)
    assert advice in finding.message


def test_quota_denies_each_resource_of_the_namespace_that_is_over_it():
    quota = policy("size(resources('Widget', object.metadata.namespace)) < 2")
    findings = admit(quota, widget("one"), widget("alone", "data"), widget("two"))
    assert [finding.origin.file for finding in findings] == ["one.yaml", "two.yaml"]
    assert names(findings) == ["one", "two"]


@pytest.mark.parametrize(
    "secret", ["params", "lookup('Secret', 'web', 'key')", "resources('Secret', '')[0]"]
)
@pytest.mark.parametrize("rule", ["false", "object.spec[WORD]", "ip(WORD).family() == 4"])
def test_secret_of_another_resource_is_never_shown(secret, rule):
    word = f"{secret}.stringData.word"
    leaky = {"expression": rule.replace("WORD", word), "messageExpression": word}
    params = [binding(paramRef=BY_NAME | {"name": "key"})] if secret == "params" else []
    secrets = {"apiVersion": "v1", "kind": "Secret"}
    findings = admit(policy(leaky, paramKind=secrets), *params, SECRET, widget())
    assert "policy/example" in [finding.rule for finding in findings]
    assert "hunter2" not in repr(findings)


@pytest.mark.parametrize("file", builtin_files(), ids=lambda file: file.stem)
def test_built_in_policy_is_sound_and_found_by_every_kind_it_lists(file):
    built_in = load(file)
    bindings = [each.resource.body for each in built_in.bindings if each.resource]
    assert admit(built_in.resource.body, *bindings) == []
    for rule in built_in.match.rules:
        assert all(built_in in builtin_for(plural) for plural in rule["resources"])


def test_resource_in_an_unreadable_file_is_not_taken_for_a_removal(project):
    rule = {"apiGroups": ["*"], "apiVersions": ["*"], "operations": ["DELETE"], "resources": ["*"]}
    spec = {"matchConstraints": {"resourceRules": [rule]}, "validations": [{"expression": "false"}]}
    head = {"apiVersion": "admissionregistration.k8s.io/v1", "kind": "ValidatingAdmissionPolicy"}
    project.write({**head, "metadata": {"name": "keep"}, "spec": spec}, file="policy.yaml")
    project.write({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}})
    project.commit()
    (project.clone / "resources.yaml").write_text("kind: [")
    assert project.run("validate", "--format", "json").rules == ["yaml/syntax"]
    (project.clone / "resources.yaml").unlink()
    assert project.run("validate", "--format", "json").rules == ["policy/keep"]
