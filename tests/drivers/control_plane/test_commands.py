import json
from pathlib import Path

import pytest

from reconciler.manifests.git import Repository
from tests.drivers.control_plane.world import control_plane
from tests.project import invoke
from tests.rigs.netns import Shell
from tests.rigs.programs import program


def validate(*bodies):
    return invoke("validate", "-", "--format=json", stdin="\n---\n".join(map(json.dumps, bodies)))


def configured(**fields):
    return control_plane(clusterConfiguration={"kubernetesVersion": "v1.34.3"} | fields)


def test_configuration_that_kubeadm_prints_is_accepted_as_it_is():
    printed = Shell().run(program("kubeadm"), "config", "print", "init-defaults").stdout
    indented = "".join(f"    {line}\n" for line in printed.partition("---\n")[2].splitlines())
    manifest = (
        "apiVersion: reconciler.gitops/v1alpha1\nkind: ControlPlane\nmetadata: {name: main}\n"
        "spec:\n  nodes: [{name: a, address: 10.0.0.1}]\n  pkiSecretRef: {name: pki}\n"
        f"  clusterConfiguration:\n{indented}"
    )
    assert "kind: ClusterConfiguration" in manifest
    assert invoke("validate", "-", "--format=json", stdin=manifest).rules == []


@pytest.mark.parametrize(
    ("manifest", "says"),
    [
        (configured(kubernetesVersion="stable"), "full version"),
        (configured(apiServer={"certSans": []}), "certSANs"),
        (configured(certificatesDir="/root/.ssh"), "/etc/kubernetes/pki"),
        (configured(etcd={"external": {"endpoints": []}}), "use local"),
        (configured(certificateValidityPeriod="5m"), "at least 1h"),
        (configured(networking={"podSubnet": "10.0.0.0"}), "CIDRs"),
        (control_plane(nodes=[{"name": "a", "address": "a.example.org"}]), "IP address"),
        (control_plane(nodes=[{"name": "a", "address": "127.0.0.1"}]), "other nodes can reach"),
        (control_plane(defragmentation={"schedule": "0 25 * * *"}), "bad hour"),
        (control_plane(defragmentation={"schedule": "@daily"}), "five fields"),
    ],
)
def test_mistake_is_refused_with_its_cause(manifest, says):
    outcome = validate(manifest)
    (finding,) = outcome.json["findings"]
    assert outcome.code == 1
    assert says in finding["message"]


def test_second_control_plane_is_refused():
    assert validate(control_plane(), control_plane(name="other")).rules == [
        "conflict/control-plane"
    ]


def test_node_with_no_agent_is_shown_and_gets_no_operation(project):
    assert project.start(control_plane(1)).code == 0
    assert project.get("cpo") == []
    assert project.run("get", "cpn").stdout.split()[-7:] == ["n1", *["Unknown"] * 5, "0s"]
    assert "no agent with --control-plane reports" in project.run("status").stdout


def test_plan_and_check_say_what_would_be_rolled(project):
    project.start(control_plane())
    project.write(configured(scheduler={"extraArgs": [{"name": "v", "value": "4"}]}))
    project.commit()
    checked = project.run("check", "--base=origin/main").stdout
    project.push()
    for output in (checked, project.run("plan").stdout):
        assert output.count("would be rolled") == 1
        assert "kube-scheduler would be rolled on n1, n2, n3." in output


def test_rollout_that_was_stored_in_format_1_opens_whole(project):
    """The fixture stands for states that users have. Never write it again; add another."""
    stream = Path(__file__).with_name("format-1-control-plane.fast-export").read_bytes()
    Repository(project.remote, bare=True).run("fast-import", stdin=stream)
    before = project.get("cpo")
    assert project.reconcile().code == 0
    assert project.get("cpo") == before
    header, *rows = map(str.split, project.run("get", "cpo").stdout.splitlines())
    assert header[2:] == ["COMPONENT", "NODE", "PHASE", "CURRENTSTEP", "AGE"]
    assert sorted(row[2:5] for row in rows) == [
        ["Etcd", "n1", "Succeeded"],
        ["KubeAPIServer", "n1", "InProgress"],
        ["KubeControllerManager", "n1", "Pending"],
        ["KubeScheduler", "n1", "Pending"],
    ]
