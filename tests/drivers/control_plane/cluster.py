"""A control plane on real machines, driven as its users would: by pushes, passes and agents."""

import base64
import copy
import ssl
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest
import yaml

from reconciler.reports.documents import as_yaml
from tests.project import Project
from tests.rigs.control_plane import Site

PKI = "/etc/kubernetes/pki"
AUTHORITIES = ("ca", "front-proxy-ca", "etcd/ca")
CONFIGURATION = {
    "apiVersion": "kubeadm.k8s.io/v1beta4",
    "kind": "ClusterConfiguration",
    "kubernetesVersion": "v1.34.3",
    "etcd": {"local": {"imageTag": "3.4.16-0"}},
    "apiServer": {"extraArgs": []},
}
DOOMED = [sys.executable, Path(__file__).with_name("doomed_agent.py")]
PATIENCE = 600


@contextmanager
def cluster_of(folder, count):
    with pytest.MonkeyPatch.context() as patch, Site(folder) as site:
        clock = time.time
        project = Project(folder, patch)
        patch.setattr(time, "time", clock)
        yield Cluster(project, site, [site.add(number + 1) for number in range(count)], folder)


class Cluster:
    def __init__(self, project, site, machines, folder):
        self.project, self.site, self.machines = project, site, machines
        self.secret = folder / "secrets/kube-system/pki"
        self.listed, self.webhooks = [], []
        self.spec = {
            "pkiSecretRef": {"name": "pki"},
            "clusterConfiguration": copy.deepcopy(CONFIGURATION),
            "defragmentation": {"enabled": False},
        }
        self.configuration = self.spec["clusterConfiguration"]
        self._folder = folder

    def kubeadm(self, machine, *phase, **changes):
        node = {
            "apiVersion": CONFIGURATION["apiVersion"],
            "kind": "InitConfiguration",
            "localAPIEndpoint": {"advertiseAddress": machine.address},
            "nodeRegistration": {"name": machine.name, "criSocket": "unix:///dev/null"},
        }
        config = machine.folder / "kubeadm.yaml"
        config.write_text(as_yaml([node, CONFIGURATION | changes]))
        machine.run("kubeadm", "init", "phase", *phase, f"--config={config}")

    def fill_secret(self, pki):
        self.secret.mkdir(parents=True, exist_ok=True)
        files = [f"{name}.{part}" for name in AUTHORITIES for part in ("crt", "key")]
        for file in [*files, "sa.key", "sa.pub"]:
            (self.secret / file.replace("/", "-")).write_bytes((pki / file).read_bytes())

    def push(self, **traits):
        """The traits are further fields of nodes, by name."""
        nodes = [
            {"name": each.name, "address": each.address, **traits.get(each.name, {})}
            for each in self.listed
        ]
        head = {"apiVersion": "reconciler.gitops/v1alpha1", "kind": "ControlPlane"}
        manifest = head | {"metadata": {"name": "main"}, "spec": self.spec | {"nodes": nodes}}
        self.project.write(manifest, *self.webhooks)
        self.project.push()
        self.project.run("init")
        assert self.project.reconcile().json["plan"]["verdict"] == "accepted"

    def agent(self, machine, *options, command=("reconciler",), control_plane=True):
        own = {
            "repo": self.project.remote,
            "node": machine.name,
            "secrets-dir": self.secret.parents[1],
            "state-dir": machine.folder / "state",
            "cni-dir": machine.folder / "cni",
            "cache-dir": machine.folder / "cache",
        }
        settings = [f"--{name}={value}" for name, value in own.items()]
        arguments = ["agent", "--once", *["--control-plane"] * control_plane, *settings, *options]
        done = machine.run(*command, *arguments, check=False)
        assert done.returncode != 2, done.stderr
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def report(self):
        """Let every agent make a pass, and then the controller."""
        list(self.site.inside.map(self.agent, self.listed))
        return self.project.reconcile()

    def unfinished(self):
        operations = self.project.get("cpo")
        return [each for each in operations if condition(each, "Completed")["status"] != "True"]

    def approved(self):
        """The approved operation and its machine, or None."""
        found = [each for each in self.unfinished() if each["spec"]["approved"]]
        assert len(found) <= 1
        machines = {each.name: each for each in self.machines}
        return found and (found[0], machines[found[0]["spec"]["nodeName"]])

    def roll(self, kill_in=()):
        """Go on until no work is left. Return what was done, as (component, node), in order."""
        done, doomed, deadline = {}, set(kill_in), time.monotonic() + PATIENCE
        while True:
            assert time.monotonic() < deadline, self.project.run("status").stdout
            if not (turn := self.approved()):
                self.report()
                if not self.unfinished():
                    assert not doomed
                    return list(done.values())
                continue
            operation, machine = turn
            for step in [each for each in operation["spec"]["steps"] if each in doomed]:
                self._kill(machine, step)
                doomed.remove(step)
            self.agent(machine)
            assert self.project.reconcile().code == 0, self.project.run("status").stdout
            done[operation["metadata"]["name"]] = (operation["spec"]["component"], machine.name)

    def _kill(self, machine, step):
        """Kill the agent after its first change, after its second, and so on to the step's end."""
        for count in (1, 1, 2, 3, 0):
            done = self.agent(machine, "--health-timeout=5m", command=[*DOOMED, step, count])
            assert done.returncode == -9, done.stdout
            if "at the end" in done.stdout:
                return

    def mark(self):
        """Return what tells which pods have been started since, on each machine."""
        before = {each: len(each.starts()) for each in self.machines}
        return lambda: {
            each.name: each.starts()[count:]
            for each, count in before.items()
            if each.starts()[count:]
        }

    def tls(self):
        """Trusts the cluster, and has the rights of its administrator."""
        kubeconfig = self.machines[0].path("/etc/kubernetes/super-admin.conf")
        user = yaml.safe_load(kubeconfig.read_text())["users"][0]["user"]
        file = self._folder / "admin.pem"
        file.write_bytes(b"".join(base64.b64decode(user[name]) for name in sorted(user)))
        context = self.anonymous_tls()
        context.load_cert_chain(file)
        return context

    def anonymous_tls(self):
        return ssl.create_default_context(cafile=self.secret / "ca.crt")

    def request(self, machine, method, path, verify=None, **options):
        def send():
            with httpx.Client(verify=verify or self.tls(), trust_env=False, timeout=60) as client:
                return client.request(method, f"https://{machine.address}:6443{path}", **options)

        return self.site.inside.submit(send).result()

    def etcdctl(self, machine, *arguments, **options):
        files = {"cacert": "ca.crt", "cert": "peer.crt", "key": "peer.key"}
        flags = [f"--{flag}={PKI}/etcd/{file}" for flag, file in files.items()]
        return machine.run("etcdctl", *flags, "--command-timeout=60s", *arguments, **options).stdout


def condition(document, aspect):
    return next(each for each in document["status"]["conditions"] if each["type"] == aspect)
