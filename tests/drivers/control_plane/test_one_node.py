"""A cluster that the driver founds on a real node, and what it refuses to do to one."""

import json
import shutil
import subprocess
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization

from tests.drivers.control_plane.cluster import PKI, cluster_of, condition
from tests.rigs.kubelet import PODS

pytestmark = pytest.mark.xdist_group("control-plane-of-one")

MANIFESTS = "/etc/kubernetes/manifests"


def new_authorities(cluster, name):
    folder = cluster.machines[0].folder / name
    cluster.kubeadm(cluster.machines[0], "certs", "all", certificatesDir=str(folder))
    return folder


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, _own_environment):
    with cluster_of(tmp_path_factory.mktemp("one"), 1) as cluster:
        cluster.fill_secret(new_authorities(cluster, "first"))
        cluster.listed = cluster.machines
        cluster.push()
        cluster.roll()
        yield cluster


def test_cluster_is_founded_on_an_empty_node(cluster):
    (machine,) = cluster.machines
    assert machine.starts()[:4] == list(PODS)
    assert cluster.request(machine, "GET", "/api/v1/namespaces/default").is_success
    secret = [
        *machine.path("/etc/kubernetes").rglob("*.key"),
        *machine.path("/etc/kubernetes").glob("*.conf"),
    ]
    assert {each.stat().st_mode & 0o777 for each in secret} == {0o600}


def test_agent_without_the_option_does_no_control_plane_work(cluster):
    (machine,) = cluster.machines
    scheduler = machine.path(f"{MANIFESTS}/kube-scheduler.yaml")
    written = scheduler.read_text()
    scheduler.write_text(written.replace("--leader-elect=true", "--leader-elect=false"))
    cluster.report()
    assert cluster.approved()
    cluster.agent(machine, control_plane=False)
    assert "--leader-elect=false" in scheduler.read_text()

    assert "+    - --leader-elect=true" in cluster.agent(machine, "--plan").stdout
    assert cluster.roll() == [("KubeScheduler", "cp-1")]
    assert "--leader-elect=true" in scheduler.read_text()
    backups = machine.path("/etc/kubernetes/deckhouse/backup").rglob("kube-scheduler.yaml")
    assert any("--leader-elect=false" in each.read_text() for each in backups)


def test_secret_of_another_cluster_changes_nothing(cluster):
    (machine,) = cluster.machines
    started, authority = cluster.mark(), machine.path(f"{PKI}/ca.crt").read_bytes()
    cluster.fill_secret(new_authorities(cluster, "other"))
    assert cluster.roll() == []
    assert "cannot follow /etc/kubernetes/pki/ca.crt" in cluster.project.run("status").stdout
    assert (started(), machine.path(f"{PKI}/ca.crt").read_bytes()) == ({}, authority)
    cluster.fill_secret(machine.folder / "first")
    assert cluster.roll() == []


def test_proxy_of_the_agent_reaches_no_pod(cluster, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", "http://user:secret@10.9.0.254:3128")
    assert "manifests/" not in cluster.agent(cluster.machines[0], "--plan").stdout


def test_address_that_the_node_does_not_have_is_reported(cluster):
    (machine,) = cluster.machines
    machine.ip("address", "del", f"{machine.address}/24", "dev", "eth0")
    complaint = cluster.agent(machine).stdout
    machine.ip("address", "add", f"{machine.address}/24", "dev", "eth0")
    assert f"{machine.address} is not an address of this node" in complaint
    assert cluster.roll() == []


def test_etcd_whose_certificate_has_run_out_is_mended(cluster):
    (machine,) = cluster.machines
    file, now = machine.path(f"{PKI}/etcd/server.crt"), datetime.now(UTC)
    held = x509.load_pem_x509_certificate(file.read_bytes())
    signer = serialization.load_pem_private_key((cluster.secret / "etcd-ca.key").read_bytes(), None)
    span = (now - timedelta(days=2), now - timedelta(days=1))
    expired = x509.CertificateBuilder(
        held.issuer, held.subject, held.public_key(), 1, *span, list(held.extensions)
    )
    file.write_bytes(expired.sign(signer, hashes.SHA256()).public_bytes(serialization.Encoding.PEM))
    assert cluster.roll() == [("Etcd", "cp-1")]
    assert x509.load_pem_x509_certificate(file.read_bytes()).not_valid_after_utc > now
    assert cluster.etcdctl(machine, "put", "a", "b").strip() == "OK"


def test_authority_is_replaced_in_three_rollouts_that_restart_only_those_who_trust_it(cluster):
    (machine,) = cluster.machines
    old, new = machine.folder / "first", new_authorities(cluster, "next")
    started = cluster.mark()
    for chain in ([old, new], [new, old], [new]):
        certificates = b"".join((each / "front-proxy-ca.crt").read_bytes() for each in chain)
        (cluster.secret / "front-proxy-ca.crt").write_bytes(certificates.replace(b"\n", b"\r\n"))
        shutil.copy(chain[0] / "front-proxy-ca.key", cluster.secret)
        cluster.roll()
    assert started() == {"cp-1": ["kube-apiserver", "kube-controller-manager"] * 3}
    client = machine.path(f"{PKI}/front-proxy-client.crt")
    subprocess.run(["openssl", "verify", "-CAfile", new / "front-proxy-ca.crt", client], check=True)
    for name in ("front-proxy-ca.crt", "front-proxy-ca.key"):
        shutil.copy(new / name, old)


def test_distrusted_key_leaves_the_api_server_unless_it_signs_with_it(cluster):
    (machine,) = cluster.machines

    def key_ids():
        return [
            each["kid"]
            for each in cluster.request(machine, "GET", "/openid/v1/jwks").json()["keys"]
        ]

    (own,) = key_ids()
    with machine.path(f"{PKI}/sa.pub").open("ab") as trusted:
        trusted.write((new_authorities(cluster, "retired") / "sa.pub").read_bytes())
    cluster.roll()
    (retired,) = set(key_ids()) - {own}

    cluster.spec["signature"] = {"distrustedKeys": [own]}
    cluster.push()
    assert "among the distrustedKeys" in cluster.agent(machine).stdout
    cluster.spec["signature"] = {"distrustedKeys": [retired]}
    cluster.push()
    cluster.roll()
    assert key_ids() == [own]


def test_adoption_that_would_drop_a_flag_stops_until_it_is_allowed(tmp_path):
    with cluster_of(tmp_path, 1) as cluster:
        (machine,) = cluster.listed = cluster.machines
        flags = [{"name": "log-level", "value": "error"}]
        cluster.kubeadm(machine, "certs", "all")
        cluster.kubeadm(
            machine, "etcd", "local", etcd={"local": {"imageTag": "3.4.16-0", "extraArgs": flags}}
        )
        cluster.fill_secret(machine.path(PKI))
        manifest = machine.path(f"{MANIFESTS}/etcd.yaml")
        cluster.push()
        cluster.report()
        assert cluster.report().code == cluster.project.run("status").code == 1
        operation, _ = cluster.approved()
        assert "would change --log-level" in condition(operation, "Completed")["message"]
        assert "=error" not in json.dumps(operation)
        assert "--log-level=error" in manifest.read_text()

        cluster.spec["adoption"] = "Overwrite"
        cluster.push()
        assert cluster.agent(machine).returncode == 0
        assert "--log-level" not in manifest.read_text()
