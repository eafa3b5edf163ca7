"""Whatever is wrong around a secret, no output shows it."""

import pytest

MACHINE = """\
apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2
kind: LinodeMachine
metadata: {name: machine}
spec:"""
SECRET = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: login\n"
REST = "region: us-ord, type: g6-nanode-1"


@pytest.mark.parametrize("format_", ["text", "json"])
@pytest.mark.parametrize(
    "text",
    [
        f"{MACHINE} {{{REST}, rootPass: hunter2}}",
        f"{MACHINE}\n  rootPass:hunter2",
        f"{MACHINE}\n  region: us-ord\n  type: g6-nanode-1\n  rootPas: hunter2",
        f"{MACHINE} {{{REST}, rootPass:hunter2}}",
        f"{MACHINE} {{{REST}, rootPass: ab,hunter2}}",
        f"{MACHINE} {{{REST}, rootPass: &p hunter2, firewallID: *p}}",
        f"{SECRET}stringData: {{password:hunter2}}",
        f"{SECRET}data: {{a:hunter2==}}",
        f"{SECRET}  annotations:\n    kubectl.kubernetes.io/last-applied-configuration: "
        """'{"stringData":{"a":"hunter2"}}'""",
    ],
)
def test_secret_with_a_typo_near_it_is_refused_and_not_shown(project, text, format_):
    (project.clone / "a.yaml").write_text(text)
    outcome = project.run("validate", "--format", format_)
    assert outcome.code == 1
    assert "hunter2" not in outcome.stdout


def test_secret_that_an_exception_lets_in_is_hidden_by_get(project):
    resource = {"kind": "Secret", "name": "login"}
    exception = {"rule": "policy/secret-plain-text", "resource": resource, "reason": "a lab"}
    project.write({"exceptions": [exception]}, file="reconciler.yaml")
    (project.clone / "a.yaml").write_text(f"{SECRET}stringData: {{a: hunter2}}")
    project.start()
    assert project.get("secret")[0]["stringData"] == {"a": "(hidden)"}


@pytest.mark.parametrize("fields", ["itmes: [{spec: {rootPass: hunter2}}]", "items: []\nspec: 1"])
def test_list_cannot_hide_what_it_holds(project, fields):
    head = "apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2\nkind: LinodeMachineList"
    (project.clone / "a.yaml").write_text(f"{head}\n{fields}")
    assert project.run("validate").code == 1
