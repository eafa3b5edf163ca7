"""What a pass of the service does, and what it spares itself."""

import itertools
import json
import os
import shutil
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reconciler.judge import Context, judge
from reconciler.manifests.reader import Reader
from reconciler.manifests.sources import Contents
from reconciler.reports.documents import as_yaml
from reconciler.revision import Revision
from reconciler.service.loop import Job, News
from reconciler.validation.admission import Verdicts
from tests.machines import machine, template
from tests.project import git
from tests.reporting import on, report
from tests.resources import BASE, claim, network, network_class, pool
from tests.rigs.programs import wait_until


@pytest.fixture
def spy(tmp_path):
    """A Git that notes each command that it is given, and each object that it is asked for."""
    (tmp_path / "bin").mkdir()
    log, real = tmp_path / "git.log", shutil.which("git")
    script = f"""#!/bin/sh
echo "git $*" >>'{log}'
case "$*" in *--batch=*) tee -a '{log}' | '{real}' "$@" ;; *) exec '{real}' "$@" ;; esac
"""
    (tmp_path / "bin/git").write_text(script)
    (tmp_path / "bin/git").chmod(0o755)
    return log, {"PATH": f"{tmp_path}/bin:{os.environ['PATH']}"}


def deliveries(file):
    documents = map(json.loads, file.read_text().splitlines())
    return [[(e["action"], e.get("address")) for e in each["leases"]] for each in documents]


def test_idle_pass_only_compares_refs_and_a_push_reads_only_what_changed(project, serve, spy):
    for name in "abc":
        project.write(claim(name), file=f"{name}.yaml")
    project.start(*BASE)
    log, variables = spy
    service = serve("--skip-drivers", **variables)
    service.make_pass()
    log.write_text("")
    service.make_pass()
    assert [line.split()[2] for line in log.read_text().splitlines()] == ["ls-remote"]

    project.write(claim("new"), file="new.yaml")
    project.push()
    service.make_pass()
    blobs = {
        name: project.git("rev-parse", f"HEAD:{name}.yaml") for name in ("a", "resources", "new")
    }
    assert [name for name, blob in blobs.items() if blob in log.read_text()] == ["new"]
    assert project.addresses()["new"] == "10.0.0.4"


def test_orphan_is_freed_when_due_though_nothing_wakes_the_service(project, serve):
    supply = (network_class(), pool(ttl="2s"), network())
    project.start(*supply, claim("a"))
    service = serve()
    project.write(*supply)
    project.push()
    service.notify()
    service.await_log("freed 10.0.0.1")
    assert service.passes() <= 3


def test_answer_of_a_node_is_acted_on_though_no_branch_of_ours_has_moved(project, serve):
    project.start(*BASE, on("one", claim("a")))
    report(project, "one", "10.0.0.1")
    project.apply(*BASE, on("two", claim("a")))
    service = serve()
    service.make_pass()
    (waiting,) = project.run("status", "--format=json").json["releasing"]
    report(project, "one", released=[waiting["digest"]])
    service.make_pass()
    assert project.get("ipaddress")[0]["status"]["nodeName"] == "two"


def test_pending_claim_takes_an_orphan_as_soon_as_its_node_lets_go(project, serve):
    project.start(*BASE, claim("old"))
    report(project, "one", "10.0.0.1")
    project.apply(*BASE, claim("new", "10.0.0.1", take=True))
    service = serve()
    service.make_pass()
    report(project, "one")
    service.make_pass()
    assert project.addresses() == {"new": "10.0.0.1"}


def test_replicas_give_each_change_once_with_what_ends_first(project, serve, tmp_path):
    project.start(*BASE, claim("a", "10.0.0.9"), claim("gone"))
    project.apply(*BASE, claim("a", "10.0.0.9"))
    taken = tmp_path / "taken"
    options = (f"--on-change=cat >>'{taken}'", "--interval=200ms")
    replicas = [serve(*options, f"--cache-dir={tmp_path / name}") for name in "ab"]
    wait_until(lambda: "Gave" in replicas[0].log + replicas[1].log, "the first delivery")
    project.apply(*BASE, claim("a", "10.0.0.5"))
    mark = ("rev-parse", "reconciler/delivered")
    wait_until(lambda: git(project.remote, *mark) == project.state_commit(), "the second")
    assert deliveries(taken) == [
        [("orphaned", "10.0.0.1"), ("assigned", None), ("leased", "10.0.0.9")],
        [("orphaned", "10.0.0.9"), ("leased", "10.0.0.5")],
    ]


def test_schedule_finds_a_push_that_no_webhook_told_of_even_with_its_cache_deleted(project, serve):
    project.start(*BASE)
    service = serve("--interval=100ms")
    shutil.rmtree(project.cache, ignore_errors=True)
    project.write(*BASE, claim("a"))
    project.push()
    service.await_log("leased 10.0.0.1")


def test_failing_job_backs_off_up_to_a_limit_and_recovers_at_once(monkeypatch):
    now, outcomes, runs = [0], [OSError("down")] * 7, []
    monkeypatch.setattr(time, "monotonic", lambda: now[0])

    def make_pass():
        runs.append(now[0])
        if outcomes:
            raise outcomes.pop()
        return News()

    job = Job("leases", make_pass)
    for now[0] in range(0, 1591, 30):
        job.tick(30)
        if job.woken.is_set():
            job.woken.clear()
            job.run()
    pauses = [later - earlier for earlier, later in itertools.pairwise(runs)]
    assert pauses == [30, 90, 210, 300, 300, 300, 300, 30, 30]


def test_probes_metrics_and_log_tell_how_things_stand(project, serve):
    project.write(*BASE, claim("a"), claim("gone"))
    project.push()
    service = serve(is_well=False)
    assert [service.http.get(path).status_code for path in ("/healthz", "/readyz", "/")] == [
        200,
        503,
        503,
    ]
    assert service.metric("reconciler_consecutive_failures", task="leases") == 1

    project.run("init")
    project.reconcile()
    project.apply(*BASE, claim("a"))
    project.write(claim("astray", on="nowhere"), file="astray.yaml")
    refused = project.push()
    project.now -= 3600
    report(project, "quiet")
    service = serve()
    wait_until(lambda: service.metric("reconciler_silent_nodes") == 1, "the report")
    uses = ("leased", "orphaned", "free")
    assert [service.metric("reconciler_pool_addresses", pool="pool", use=use) for use in uses] == [
        1,
        1,
        252,
    ]
    assert service.metric("reconciler_findings", severity="error") == 1
    assert service.metric("reconciler_revision_verdict", verdict="refused") == 1
    assert service.metric("reconciler_pass_duration_seconds_sum") > 0
    assert "reconciler_accepted_revision_age_seconds " in service.http.get("/metrics").text
    (event,) = [each for each in map(json.loads, service.log.splitlines()) if "verdict" in each]
    assert (event["level"], event["job"], event["revision"]) == ("warning", "leases", refused)


def test_command_gets_every_change_once_it_succeeds_even_those_of_others(project, serve, tmp_path):
    project.start(*BASE, claim("a"))
    taken, broken = tmp_path / "taken", tmp_path / "broken"
    option = f"--on-change=test ! -e '{broken}' && cat >>'{taken}'"

    with serve(option) as service:
        service.await_log("Gave the --on-change")
        broken.touch()
        project.write(*BASE, claim("a"), claim("b"))
        project.push()
        service.notify()
        service.await_log("command exited with 1, and will be run again")
    project.apply(*BASE, claim("b"))
    broken.unlink()
    shutil.rmtree(project.cache)
    serve(option).await_log("Gave the --on-change")
    assert deliveries(taken) == [
        [("assigned", None), ("leased", "10.0.0.1")],
        [("orphaned", "10.0.0.1"), ("leased", "10.0.0.2")],
    ]


def rule(expression, resources="ipaddresses", **spec):
    every = {
        "apiGroups": ["*"],
        "apiVersions": ["*"],
        "operations": ["*"],
        "resources": [resources],
    }
    spec |= {
        "matchConstraints": {"resourceRules": [every]},
        "validations": [{"expression": expression}],
    }
    head = {"apiVersion": "admissionregistration.k8s.io/v1", "kind": "ValidatingAdmissionPolicy"}
    return head | {"metadata": {"name": "rule"}, "spec": spec}


def plain(kind, name, **fields):
    return {
        "apiVersion": "v1",
        "kind": kind,
        "metadata": {"name": name} | fields.pop("metadata", {}),
    } | fields


def crd(limit):
    schema = {
        "type": "object",
        "properties": {"size": {"type": "integer", "maximum": limit, "default": limit}},
    }
    version = {"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": schema}}
    names = {"kind": "Widget", "plural": "widgets"}
    spec = {"group": "example.org", "scope": "Namespaced", "names": names, "versions": [version]}
    head = {"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition"}
    return head | {"metadata": {"name": "widgets.example.org"}, "spec": spec}


BINDING = rule("") | {
    "kind": "ValidatingAdmissionPolicyBinding",
    "spec": {
        "policyName": "rule",
        "validationActions": ["Deny"],
        "paramRef": {"name": "limits", "namespace": "default", "parameterNotFoundAction": "Deny"},
    },
}
WIDGET = {"apiVersion": "example.org/v1", "kind": "Widget", "metadata": {"name": "w"}}
VARIANTS = {
    "a": [[claim("a")], [claim("a", "10.0.0.9")], [claim("a", "nonsense")]],
    "b": [[], [claim("b")], [claim("a")]],
    "rule": [
        [rule("count('IPAddress', 'web') < 2")],
        [rule("!has(namespaceObject.metadata.labels.closed)")],
        [
            rule("params.data.open == 'yes'", paramKind={"apiVersion": "v1", "kind": "ConfigMap"}),
            BINDING,
        ],
        [rule("object.metadata.name != 'a'")],
    ],
    "namespace": [
        [plain("Namespace", "web", metadata={"labels": each})] for each in ({}, {"closed": "a"})
    ],
    "limits": [[plain("ConfigMap", "limits", data={"open": each})] for each in ("yes", "no")],
    "crd": [[crd(5)], [crd(1)], []],
    "widget": [[WIDGET], [WIDGET | {"size": 3}]],
    "template": [[template()], [template(spec={"region": "us-ord", "type": "g6-nanode-1"})]],
    "heir": [[machine("m", None, spec=None, template="small")]],
}
EDITS = st.sampled_from([(file, each) for file in VARIANTS for each in range(len(VARIANTS[file]))])


@settings(max_examples=80)
@given(st.integers(0, 3), st.lists(EDITS, min_size=2, max_size=8))
def test_judging_with_a_memory_finds_what_judging_afresh_does(first_rule, edits):
    choice, reader, verdicts = (
        dict.fromkeys(VARIANTS, 0) | {"rule": first_rule},
        Reader(),
        Verdicts(),
    )
    last = Revision.load(Contents({}), reader)
    for file, variant in [("a", 0), *edits]:
        choice[file] = variant
        files = {
            f"{name}.yaml": as_yaml(VARIANTS[name][each]).encode() for name, each in choice.items()
        }
        source = Contents(files | {"base.yaml": as_yaml(BASE).encode()})
        shared, fresh = Revision.load(source, reader, like=last), Revision.load(source, Reader())
        assert (shared.resources, shared.skipped) == (fresh.resources, fresh.skipped)
        context = Context(0, last.resources)
        assert (
            judge(shared, context._replace(verdicts=verdicts)).findings
            == judge(fresh, context).findings
        )
        last = shared
