"""Machines for a control plane: each has its own network, /etc and /var/lib, and a kubelet."""

import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from pyroute2.netns import setns

from tests.rigs import kubelet
from tests.rigs.netns import Namespaces, Shell
from tests.rigs.programs import program, wait_until

_OWN_FILES = """
mount -t tmpfs own "$1"
for folder in /etc /var/lib; do
    mkdir -p "$1/upper$folder" "$1/work$folder"
    layers="lowerdir=$folder,upperdir=$1/upper$folder,workdir=$1/work$folder"
    mount -t overlay -o "$layers" own $folder
done
mkdir -p /etc/kubernetes /var/lib/etcd
mount -t tmpfs own /etc/kubernetes
mount -t tmpfs own /var/lib/etcd
touch "$1/ready"
shift
exec "$@"
"""


class Machine(Shell):
    def __init__(self, name, address, namespace, folder):
        self.name, self.address, self.folder = name, address, folder
        (folder / "own").mkdir(parents=True)
        private = ["unshare", "--mount", "sh", "-ec", _OWN_FILES, "sh", folder / "own"]
        command = [*private, sys.executable, kubelet.__file__, folder]
        self._kubelet = namespace.popen(*command, start_new_session=True)
        wait_until(self.path(folder / "own/ready").exists, f"the files of {name}", 30)

    def execute(self, command, **options):
        enter = ["nsenter", f"--target={self._kubelet.pid}", "--mount", "--net"]
        return super().execute([*enter, *command], **options)

    def path(self, inside):
        return Path(f"/proc/{self._kubelet.pid}/root{inside}")

    def starts(self):
        """The pods that were started with a new manifest, in order."""
        log = self.folder / "starts"
        return log.read_text().split() if log.exists() else []

    @contextmanager
    def frozen(self):
        os.killpg(self._kubelet.pid, signal.SIGSTOP)
        try:
            yield
        finally:
            os.killpg(self._kubelet.pid, signal.SIGCONT)

    def close(self):
        os.killpg(self._kubelet.pid, signal.SIGKILL)
        self._kubelet.wait()


class Site(ExitStack):
    """Machines on one bridge. The test is on that network too, at `ADDRESS`, through `inside`."""

    ADDRESS = "10.9.0.254"

    def __init__(self, folder):
        super().__init__()
        if os.geteuid() != 0:
            pytest.skip("needs root, to make namespaces")
        for name in ("ip", "nsenter", "unshare", "kubeadm", "etcdctl", *kubelet.PODS):
            program(name)
        self._folder, self._namespaces = folder, self.enter_context(Namespaces(Shell()))
        self._hub = self._namespaces.add()
        self._hub.ip("link", "add", "hub", "up", "type", "bridge")
        self._hub.ip("address", "add", f"{self.ADDRESS}/24", "dev", "hub")
        self.inside = self.enter_context(
            ThreadPoolExecutor(8, initializer=setns, initargs=(self._hub.name, 0))
        )

    def add(self, number):
        namespace, address = self._namespaces.add(), f"10.9.0.{number}"
        peer = ["peer", "name", "eth0", "netns", namespace.name]
        self._hub.ip("link", "add", f"port{number}", "up", "master", "hub", "type", "veth", *peer)
        namespace.ip("address", "add", f"{address}/24", "dev", "eth0")
        namespace.ip("link", "set", "eth0", "up")
        machine = Machine(f"cp-{number}", address, namespace, self._folder / f"cp-{number}")
        self.callback(machine.close)
        return machine
