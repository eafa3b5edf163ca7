"""The files of examples/deploy, judged by the programs that they are for."""

import re
import shutil
import subprocess
import tomllib

import yaml

from reconciler.cli import commands
from tests.project import CHECKOUT
from tests.reporting import report
from tests.resources import BASE
from tests.rigs.apiserver import apiserver
from tests.rigs.programs import program, wait_until

DEPLOY = CHECKOUT / "examples/deploy"
MANIFESTS = [
    document
    for file in sorted(DEPLOY.glob("kubernetes/*.yaml"))
    for document in yaml.safe_load_all(file.read_text())
]


def complaints(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    return done.returncode, done.stderr


def test_api_server_accepts_the_manifests_and_their_pods(tmp_path):
    with apiserver(tmp_path) as client:

        def create(document):
            api = "/api/v1" if document["apiVersion"] == "v1" else f"/apis/{document['apiVersion']}"
            namespace = document["metadata"].get("namespace")
            scope = f"/namespaces/{namespace}" if namespace else ""
            path = f"{api}{scope}/{document['kind'].lower()}s"
            answer = client.post(f"{path}?fieldValidation=Strict", json=document)
            assert (answer.status_code, answer.headers.get("warning")) == (201, None), answer.text

        for document in MANIFESTS:
            create(document)
            if template := document.get("spec", {}).get("template"):
                core = {"apiVersion": "v1", "metadata": document["metadata"] | {"name": "default"}}
                create(core | {"kind": "ServiceAccount"})
                create(core | template | {"kind": "Pod", "metadata": core["metadata"]})


def test_containers_are_given_options_that_exist():
    workloads = [
        each["spec"]["template"] for each in MANIFESTS if "template" in each.get("spec", {})
    ]
    assert len(workloads) == 2
    for workload in workloads:
        name, *arguments = workload["spec"]["containers"][0]["args"]
        needed = ["--node=a"] if name == "agent" else []
        assert commands.get_command(None, name).make_context(name, [*arguments, *needed]).params


def test_systemd_accepts_the_units(tmp_path):
    units = [tmp_path / unit.name for unit in DEPLOY.glob("systemd/*")]
    for unit in units:
        text = (DEPLOY / "systemd" / unit.name).read_text()
        unit.write_text(text.replace("/usr/local/bin/reconciler", shutil.which("reconciler")))
    assert len(units) == 2
    assert complaints(program("systemd-analyze"), "verify", *units) == (0, "")


def test_image_is_given_all_that_the_wheel_is_built_from():
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())
    wheel = project["tool"]["hatch"]["build"]["targets"]["wheel"]
    needed = {
        "pyproject.toml",
        project["project"]["readme"],
        *wheel["packages"],
        *wheel["force-include"],
    }
    copies = re.findall(r"^COPY (?!--)(.+) \S+$", (DEPLOY / "Dockerfile").read_text(), re.MULTILINE)
    assert set(" ".join(copies).split()) == needed


def test_prometheus_accepts_the_metrics_and_the_alerts_which_name_only_those(project, serve):
    project.start(*BASE)
    report(project, "worker-1")
    service = serve()
    wait_until(lambda: service.metric("reconciler_nodes"), "the report")
    exposition, alerts = service.http.get("/metrics").text, DEPLOY / "alerts.yaml"
    assert complaints(program("promtool"), "check", "metrics", input=exposition) == (0, "")
    assert complaints(program("promtool"), "check", "rules", alerts) == (0, "")
    exposed = set(re.findall(r"# TYPE (\w+)", exposition))
    assert set(re.findall(r"reconciler_\w+", alerts.read_text())) <= exposed
