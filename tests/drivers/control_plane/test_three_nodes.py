"""Real etcd and Kubernetes on three nodes. Each test leaves the cluster healthy for the next."""

import base64
import itertools
import json
import shutil
import socket
import ssl
import threading
import time
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx
import pytest
import yaml
from cryptography import x509

from reconciler.core.times import format_time
from tests.drivers.control_plane.cluster import PKI, cluster_of, condition
from tests.rigs.kubelet import PODS
from tests.rigs.programs import wait_until

pytestmark = pytest.mark.xdist_group("control-plane")

NAMES = ["cp-1", "cp-2", "cp-3"]
CONFIG_MAPS = "/api/v1/namespaces/kube-system/configmaps"


@pytest.fixture(scope="module")
def adopted(tmp_path_factory, _own_environment):
    """One node that kubeadm made, under a ControlPlane, beside two empty machines."""
    with cluster_of(tmp_path_factory.mktemp("three"), 3) as cluster:
        first = cluster.machines[0]
        for phase in ("certs all", "kubeconfig all", "etcd local", "control-plane all"):
            cluster.kubeadm(first, *phase.split())
        cluster.fill_secret(first.path(PKI))
        cluster.files_of_kubeadm = files_of(first)
        cluster.listed = [first]
        cluster.push()
        cluster.adoption = cluster.roll()
        cluster.files_after_adoption, cluster.first_starts = files_of(first), first.starts()
        yield cluster


@pytest.fixture(scope="module")
def cluster(adopted):
    adopted.listed = adopted.machines
    abandoned = ["gone", "--learner", "--peer-urls=https://10.9.0.77:2380"]
    adopted.etcdctl(adopted.machines[0], "member", "add", *abandoned)  # it must not block a join
    with writing(adopted):
        adopted.push()
        adopted.growth = adopted.roll()
    return adopted


def files_of(machine):
    files = machine.path("/etc/kubernetes").rglob("*")
    return {f: f.read_bytes() for f in files if f.is_file() and "deckhouse" not in f.parts}


@contextmanager
def writing(cluster):
    """Keep writing through any API server that answers. Every acknowledged write must last."""
    acknowledged, stop, batch = set(), threading.Event(), f"batch-{time.monotonic_ns()}"
    client = httpx.Client(verify=cluster.tls(), trust_env=False, timeout=5)

    def write():
        for number, machine in enumerate(itertools.cycle(cluster.machines)):
            if stop.wait(0.05):
                return
            body = {"metadata": {"name": f"{batch}-{number}", "labels": {"batch": batch}}}
            with suppress(httpx.TransportError):
                url = f"https://{machine.address}:6443{CONFIG_MAPS}"
                if client.post(url, json=body).status_code == 201:
                    acknowledged.add(body["metadata"]["name"])

    with client:
        writer = cluster.site.inside.submit(write)
        try:
            yield
        finally:
            stop.set()
            writer.result()
    assert len(acknowledged) > 20
    for machine in cluster.machines:
        listing = cluster.request(machine, "GET", f"{CONFIG_MAPS}?labelSelector=batch={batch}")
        assert acknowledged <= {each["metadata"]["name"] for each in listing.json()["items"]}


def presented(cluster, machine, name="kubernetes"):
    """The certificate that an API server shows to a client which knows it by this name."""

    def connect():
        with socket.create_connection((machine.address, 6443), 30) as plain:
            secure = cluster.anonymous_tls().wrap_socket(plain, server_hostname=name)
            with secure:
                return x509.load_der_x509_certificate(secure.getpeercert(binary_form=True))

    return cluster.site.inside.submit(connect).result()


def members(cluster):
    listing = cluster.etcdctl(cluster.machines[0], "member", "list", "--write-out=json")
    return {each["name"]: each for each in json.loads(listing)["members"]}


def on_each(component):
    return [(component, name) for name in NAMES]


def test_cluster_of_kubeadm_is_adopted_with_no_restart(adopted):
    assert len(adopted.adoption) == 4
    assert sorted(adopted.first_starts) == sorted(PODS)
    assert adopted.files_after_adoption == adopted.files_of_kubeadm


def test_one_node_grows_to_three_stage_by_stage(cluster):
    stages = ["Etcd", "KubeAPIServer", "KubeControllerManager", "KubeScheduler"]
    assert cluster.growth == [(stage, name) for stage in stages for name in NAMES[1:]]
    assert {name: each.get("isLearner") for name, each in members(cluster).items()} == (
        dict.fromkeys(NAMES)
    )
    header, *rows = map(str.split, cluster.project.run("get", "cpn").stdout.splitlines())
    assert header[2:7] == ["ETCD", "APISERVER", "CONTROLLERMANAGER", "SCHEDULER", "CERTIFICATES"]
    assert [row[1:7] for row in rows] == [[name, *["True"] * 5] for name in NAMES]


def test_converged_pass_writes_nothing(cluster):
    cluster.report()
    commit, files = cluster.project.state_commit(), [*map(files_of, cluster.machines)]
    assert cluster.report().code == 0
    assert cluster.project.state_commit() == commit
    assert [*map(files_of, cluster.machines)] == files


def test_flags_and_a_name_roll_with_no_lost_write_and_short_certificates_are_renewed(cluster):
    started, api_server = cluster.mark(), cluster.configuration["apiServer"]
    cluster.configuration["etcd"]["local"]["extraArgs"] = [
        {"name": "snapshot-count", "value": "9000"}
    ]
    api_server["extraArgs"] = [{"name": "profiling", "value": "false"}]
    api_server["certSANs"] = ["api.example.org"]
    cluster.configuration["certificateValidityPeriod"] = "240h"
    with writing(cluster):
        cluster.push()
        done = cluster.roll()
    assert (sorted(done[:3]), done[3:]) == (on_each("Etcd"), on_each("KubeAPIServer"))
    assert started() == {name: ["etcd", "kube-apiserver"] for name in NAMES}
    in_eleven_days = datetime.now(UTC) + timedelta(days=11)
    for machine in cluster.machines:
        assert cluster.request(machine, "GET", "/debug/pprof/").status_code == 404
        assert presented(cluster, machine, "api.example.org").not_valid_after_utc < in_eleven_days
        diffs = machine.path("/etc/kubernetes/deckhouse/diffs/KubeAPIServer").iterdir()
        assert any("+    - --profiling=false" in each.read_text() for each in diffs)

    del cluster.configuration["certificateValidityPeriod"]  # ten days are now near the end
    cluster.push()
    healthy = condition(cluster.project.get("cpn")[0], "CertificatesHealthy")
    assert (healthy["status"], healthy["reason"]) == ("False", "Expiring")
    assert cluster.roll() == on_each("KubeAPIServer")
    for machine in cluster.machines:
        assert presented(cluster, machine).not_valid_after_utc > in_eleven_days + timedelta(
            days=350
        )


def test_flag_that_breaks_the_api_server_stops_at_the_first_node_and_a_revert_heals_it(cluster):
    started, flags = cluster.mark(), cluster.configuration["apiServer"]["extraArgs"]
    flags.append({"name": "no-such-flag", "value": "1"})
    cluster.push()
    assert cluster.agent(cluster.machines[0], "--health-timeout=6s").returncode == 1
    for machine in cluster.machines[1:] * 2:
        cluster.project.reconcile()
        cluster.agent(machine)
    assert started() == {"cp-1": ["kube-apiserver"]}
    assert "KubeAPIServer on cp-1: InProgress: WaitPodReady" in cluster.project.run("status").stdout
    assert cluster.request(cluster.machines[1], "GET", "/readyz").is_success

    flags.pop()
    cluster.push()
    assert cluster.roll() == [("KubeAPIServer", "cp-1")]
    assert started() == {"cp-1": ["kube-apiserver"] * 2}
    assert cluster.request(cluster.machines[0], "GET", "/readyz").is_success


def test_approved_member_is_not_restarted_once_another_is_down(cluster):
    started, etcd = cluster.mark(), cluster.configuration["etcd"]["local"]
    etcd["extraEnvs"] = [{"name": "GOGC", "value": "90"}]
    cluster.push()
    operation, machine = cluster.approved()
    with next(each for each in cluster.machines if each is not machine).frozen():
        assert "would lose its quorum" in cluster.agent(machine).stdout
        cluster.project.reconcile()
    (given_up,) = cluster.project.get("cpo", operation["metadata"]["name"])
    assert condition(given_up, "Completed")["reason"] == "Failed"
    del etcd["extraEnvs"]
    cluster.push()
    cluster.roll()
    assert started() == {}


def test_defragmentation_shrinks_a_bloated_database(cluster):
    first = cluster.machines[0]
    for _ in range(20):
        answer = cluster.etcdctl(first, "put", "bloat", "--write-out=json", input="x" * 1_000_000)
    cluster.etcdctl(first, "compact", "--physical", json.loads(answer)["header"]["revision"])
    cluster.etcdctl(first, "del", "bloat")
    databases = [each.path("/var/lib/etcd/member/snap/db") for each in cluster.machines]
    assert min(each.stat().st_size for each in databases) > 20_000_000

    cluster.spec["defragmentation"] = {"schedule": f"{datetime.now(UTC):%M %H} * * *"}
    cluster.push()
    assert sorted(cluster.roll(kill_in=["DefragEtcd"])) == on_each("Etcd")
    assert max(each.stat().st_size for each in databases) < 10_000_000
    cluster.spec["defragmentation"] = {"enabled": False}


def test_tokens_of_the_old_and_the_new_signing_key_work_on_every_node(cluster):
    first, accounts = cluster.machines[0], "/api/v1/namespaces/kube-system/serviceaccounts"
    cluster.request(first, "POST", accounts, json={"metadata": {"name": "client"}})

    def token():
        answer = cluster.request(first, "POST", f"{accounts}/client/token", json={"spec": {}})
        return answer.json()["status"]["token"]

    def statuses(token):
        asking = {
            "verify": cluster.anonymous_tls(),
            "headers": {"Authorization": f"Bearer {token}"},
        }
        return {
            cluster.request(each, "GET", "/api", **asking).status_code for each in cluster.machines
        }

    old, journal = token(), first.folder / "state/control-plane/journal.json"
    aged = {"signing_since": format_time(time.time() - 340 * 86400)}
    journal.write_text(json.dumps(json.loads(journal.read_text()) | aged))
    done = cluster.roll(kill_in=["RenewSignature"])
    assert done[:4] == [*on_each("KubeAPIServer"), ("KubeAPIServer", "cp-1")]
    new = token()
    assert new.split(".")[0] != old.split(".")[0]
    assert statuses(old) == statuses(new) == {200}
    assert statuses(f"{old[:-8]}AAAAAAAA") == {401}
    assert "PRIVATE KEY" not in cluster.project.git(
        "-C", cluster.project.remote, "log", "-p", "--all"
    )


def test_wiped_node_joins_again_though_its_agent_is_killed_in_each_step(cluster):
    last, seat = cluster.machines[2], members(cluster)["cp-3"]["ID"]
    shutil.rmtree(last.path("/etc/kubernetes/manifests"))
    wait_until(lambda: not last.run("ss", "-Hltn").stdout, "its pods to stop")
    last.run(
        "find", "/etc/kubernetes", "/var/lib/etcd", last.folder / "state", "-mindepth", 1, "-delete"
    )
    steps = ["Backup", "SyncCA", "RenewPKICerts", "JoinEtcdCluster", "RenewKubeconfigs"]
    with writing(cluster):
        done = cluster.roll(kill_in=[*steps, "SyncManifests", "WaitPodReady", "CertObserve"])
    assert [name for _, name in done] == ["cp-3"] * 4
    assert sorted(members(cluster)) == NAMES
    assert members(cluster)["cp-3"]["ID"] != seat
    assert "isLearner" not in members(cluster)["cp-3"]


class Extender(BaseHTTPRequestHandler):
    def do_POST(self):
        question = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.asked.append(self.path)
        answer = json.dumps({"NodeNames": sorted(question["NodeNames"])[-1:]}).encode()
        self.send_response(200)
        self.end_headers()
        self.wfile.write(answer)


@contextmanager
def extender(cluster, folder):
    """An extender that allows only the last node by name, served as picky.tools.svc."""
    host, certificate, key = "picky.tools.svc.cluster.local", folder / "crt", folder / "key"
    subject = ["-subj", "/CN=picky", "-addext", f"subjectAltName=DNS:{host}"]
    files = ["-noenc", "-out", certificate, "-keyout", key]
    cluster.machines[0].run("openssl", "req", "-x509", "-newkey", "rsa:2048", *subject, *files)
    for machine in cluster.machines:
        machine.path("/etc/hosts").write_text(
            f"127.0.0.1 localhost\n{cluster.site.ADDRESS} {host}\n"
        )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    with cluster.site.inside.submit(
        HTTPServer, (cluster.site.ADDRESS, 8443), Extender
    ).result() as server:
        server.socket, server.asked = context.wrap_socket(server.socket, server_side=True), []
        server.bundle = base64.b64encode(certificate.read_bytes()).decode()
        cluster.site.inside.submit(server.serve_forever)
        try:
            yield server
        finally:
            server.shutdown()


def test_webhook_rolls_the_scheduler_alone_which_then_asks_the_extender(cluster, tmp_path):
    started, first = cluster.mark(), cluster.machines[0]
    with extender(cluster, tmp_path) as server:
        service = {"name": "picky", "namespace": "tools", "port": 8443, "path": "/v1"}
        webhook = {"clientConfig": {"service": service, "caBundle": server.bundle}, "weight": 5}
        unusable = {"service": service, "caBundle": "AAAA"}
        optional = {"clientConfig": unusable, "weight": 1, "failurePolicy": "Ignore"}
        head = {"apiVersion": "deckhouse.io/v1alpha1", "kind": "KubeSchedulerWebhookConfiguration"}
        webhooks = [webhook | {"prioritizeVerb": ""}, optional]
        cluster.webhooks = [head | {"metadata": {"name": "picky"}, "webhooks": webhooks}]
        cluster.push()
        assert cluster.roll() == on_each("KubeScheduler")
        assert started() == {name: ["kube-scheduler"] for name in NAMES}

        for name in ("worker-a", "worker-b"):
            node = {"metadata": {"name": name}, "status": {"allocatable": {"pods": "10"}}}
            assert cluster.request(first, "POST", "/api/v1/nodes", json=node).is_success
        pods = "/api/v1/namespaces/default/pods"
        spec = {
            "containers": [{"name": "a", "image": "a"}],
            "tolerations": [{"operator": "Exists"}],
        }
        assert cluster.request(
            first, "POST", pods, json={"metadata": {"name": "a"}, "spec": spec}
        ).is_success
        placed = wait_until(
            lambda: cluster.request(first, "GET", f"{pods}/a").json()["spec"].get("nodeName"),
            "the pod to be placed",
        )
    assert (placed, set(server.asked)) == ("worker-b", {"/v1/filter"})
    pod = yaml.safe_load(first.path("/etc/kubernetes/manifests/kube-scheduler.yaml").read_text())
    (container,) = pod["spec"]["containers"]
    assert container["command"][-1].startswith(
        f"--config={container['volumeMounts'][-1]['mountPath']}/"
    )
