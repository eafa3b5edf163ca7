"""No change lifts its own gate, in `check` or in pre-receive."""

import shutil
import subprocess

import pytest

from tests import policies
from tests.project import CHECKOUT
from tests.resources import BASE, claim

STATIC = claim("fixed", "10.0.0.9")
EXCEPTION = {
    "rule": "policy/only-auto",
    "resource": {"kind": "IPAddress", "namespace": "web", "name": "fixed"},
    "reason": "a printer",
}


def policy(expression="object.spec.type == 'Auto'", operations=("CREATE", "UPDATE")):
    rule = {"apiGroups": ["*"], "resources": ["ipaddresses"], "operations": list(operations)}
    return policies.policy(expression, name="only-auto", rule=rule)


@pytest.fixture(params=["check", "pre-receive"])
def gate(request, project):
    """Return what a gate says of a change to some files, and whether it passes."""

    def write(files):
        for file, document in files.items():
            project.write(*filter(None, [document]), file=file)

    def run(base, change):
        write(base)
        project.start(*BASE)
        write(change)
        project.commit()
        if request.param == "check":
            outcome = project.run("check", "--base", "HEAD~")
            return outcome.code == 0, outcome.stdout
        shutil.copy(CHECKOUT / "hooks/pre-receive", project.remote / "hooks")
        push = subprocess.run(["git", "push"], capture_output=True, text=True)
        return push.returncode == 0, push.stderr

    return run


@pytest.mark.parametrize(
    "lift",
    [
        {"policy.yaml": None},
        {"policy.yaml": policy("true")},
        {"reconciler.yaml": {"exceptions": [EXCEPTION]}},
        {"reconciler.yaml": {"exclude": ["fixed.yaml"]}},
        {"reconciler.yaml": {"exclude": ["policy.yaml"]}},
    ],
    ids=["deleted", "weakened", "exception", "excluded", "policy excluded"],
)
def test_change_that_lifts_a_policy_and_breaks_it_fails(gate, lift):
    passes, output = gate({"policy.yaml": policy()}, {"fixed.yaml": STATIC, **lift})
    assert not passes
    assert "fixed.yaml:10:9: error" in output
    assert output.count("[policy/only-auto]") == 1


def test_change_that_widens_its_own_team_fails(gate):
    def teams(*paths):
        return {"teams": [{"paths": list(paths), "namespaces": ["web"]}], "clusterPaths": ["*"]}

    base = {"reconciler.yaml": teams("resources.yaml")}
    passes, output = gate(base, {"reconciler.yaml": teams("*"), "fixed.yaml": STATIC})
    assert not passes
    assert "[policy/team-namespace]" in output


def test_change_that_deletes_a_guard_and_what_it_guards_fails(gate):
    base = {"policy.yaml": policy("false", ["DELETE"]), "fixed.yaml": STATIC}
    passes, output = gate(base, {"policy.yaml": None, "fixed.yaml": None})
    assert not passes
    assert "policy.yaml:19:17: error" in output


@pytest.mark.parametrize(
    ("base", "change"),
    [
        ({"policy.yaml": policy("1 +")}, {"policy.yaml": policy()}),
        ({"policy.yaml": policy("object.nope"), "a.yaml": claim("a")}, {"policy.yaml": policy()}),
        ({"policy.yaml": policy()}, {"policy.yaml": None}),
        (
            {"policy.yaml": policy(), "fixed.yaml": STATIC},
            {"reconciler.yaml": {"exceptions": [EXCEPTION]}},
        ),
        (
            {"policy.yaml": policy(), "reconciler.yaml": {"exceptions": [EXCEPTION]}},
            {"fixed.yaml": STATIC},
        ),
        (
            {},
            {
                "policy.yaml": policy(),
                "fixed.yaml": STATIC,
                "reconciler.yaml": {"exceptions": [EXCEPTION]},
            },
        ),
    ],
    ids=["syntax mended", "rule mended", "deleted", "repair", "exception first", "all new"],
)
def test_change_that_breaks_no_rule_of_its_base_passes(gate, base, change):
    passes, output = gate(base, change)
    assert passes, output


PROD = policies.manifest("v1", "Namespace", "web", labels={"stage": "prod"})
IN_PROD = {"namespaceSelector": {"matchLabels": {"stage": "prod"}}}
LIMITED = policies.policy(
    "object.data.size == params.data.size",
    rule={"apiGroups": [""]},
    paramKind={"apiVersion": "v1", "kind": "ConfigMap"},
)
LIMITS = policies.binding(paramRef={"name": "limits", "parameterNotFoundAction": "Deny"})


def sized(name, size):
    return policies.manifest("v1", "ConfigMap", name, "web", data={"size": size})


def test_new_namespace_does_not_escape_a_policy_that_is_deleted_with_it(gate):
    base = {
        "policy.yaml": policy(),
        "b.yaml": policies.binding("only-auto", matchResources=IN_PROD),
    }
    change = {"policy.yaml": None, "b.yaml": None, "web.yaml": PROD, "fixed.yaml": STATIC}
    passes, output = gate(base, change)
    assert (passes, "[policy/only-auto]" in output) == (False, True)


@pytest.mark.parametrize(
    ("before", "change", "expected"),
    [
        (None, {"limits.yaml": sized("limits", "2"), "a.yaml": sized("a", "2")}, True),
        (sized("limits", "1"), {"limits.yaml": sized("limits", "2")}, True),
        (
            sized("limits", "1"),
            {"limits.yaml": sized("limits", "2"), "a.yaml": sized("a", "2")},
            False,
        ),
    ],
)
def test_parameters_can_be_added_or_changed_but_not_changed_and_used(
    gate, before, change, expected
):
    base = {"policy.yaml": LIMITED, "b.yaml": LIMITS, "limits.yaml": before}
    assert gate(base, change)[0] is expected


def test_policy_in_force_still_counts_when_a_refused_base_deleted_it(project):
    project.write(policy(), file="policy.yaml")
    project.start(*BASE)
    (project.clone / "policy.yaml").write_text("a: [")
    project.push()
    (project.clone / "policy.yaml").unlink()
    project.write(*BASE, STATIC)
    project.commit()
    assert project.run("check", "--base=HEAD~", "--format=json").rules == ["policy/only-auto"]
