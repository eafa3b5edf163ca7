"""Nodes in the virtual machine that run the real agent, containers on them, and their manifests."""

import json
import os
import time
from pathlib import Path

from tests.resources import network, resource

CNI_PLUGINS = "/usr/lib/cni"
LABEL = "network.deckhouse.io/"
VETHS = "--interfaces=eth*"
"""Makes the agent take what `Node.wire` made for NICs."""
BYSTANDER = network("elsewhere", None, pool=None, vlan=7, labels={"role": "absent"})
"""Concerns no node. It stays in Git, since a revision that removes everything is held."""


def named(link):
    """The labels that select a link by the kernel's name for it."""
    return {f"{LABEL}interface-name": link}


def selector(labels):
    return {"labelSelector": {"matchLabels": labels}}


def reaches(shell, address, *options, tries=40):
    """Ping about once a second until there is an answer: LACP takes a while to let frames pass."""
    ping = ["ping", "-c1", "-W1", *options, address]
    return any(shell.run(*ping, check=False).returncode == 0 for _ in range(tries))


class Node:
    def __init__(self, name, project, vm, shell=None):
        """The node is a new namespace, unless `shell` says where it is."""
        self.name, self._project, self._vm = name, project, vm
        self.shell = shell or vm.namespaces.add()
        self.run, self.ip = self.shell.run, self.shell.ip
        self._disk = Path(vm.run("mktemp", "-d", "-p", "/run").stdout.strip())
        project.now = time.time_ns() // 10**9  # the controller judges reports by their age

    def wire(self, link, peer, peer_link):
        """Give the node a veth in place of a NIC, with its other end in the namespace `peer`."""
        other_end = ["peer", "name", peer_link, "netns", peer.name]
        self.ip("link", "add", "name", link, "type", "veth", *other_end)

    def interface(self, name, kind, annotations=None, **spec):
        """The manifest of one of its interfaces."""
        spec = {"nodeName": self.name, "type": kind, **spec}
        manifest = resource("NodeNetworkInterface", name, None, spec)
        manifest["metadata"]["annotations"] = annotations or {}
        return manifest

    def agent(self, *options, check=True):
        who = [f"--repo={self._project.remote}", f"--node={self.name}"]
        where = [f"--state-dir={self._disk}/state", f"--cni-dir={self._disk}/cni"]
        environment = os.environ | {"RECONCILER_CACHE_DIR": f"{self._disk}/cache"}
        command = ["reconciler", "agent", "--once", *who, *where, *options]
        return self.run(*command, env=environment, check=check)

    def links(self):
        return {link["ifname"]: link for link in self.ip("-details", "link")}

    def container(self, network, claim):
        """A container, not yet attached, for the network whose conflist has this name."""
        conflist = json.loads(self.run("cat", f"{self._disk}/cni/{network}.conflist").stdout)
        return Container(self, self._vm.namespaces.add(), conflist, claim)


class Container:
    """Calls the plugins of a conflist as a container runtime does."""

    def __init__(self, node, shell, conflist, claim):
        self.shell, self._node, self._claim = shell, node, claim
        (plugin,) = conflist["plugins"]
        self._config = plugin | {field: conflist[field] for field in ("name", "cniVersion")}

    def cni(self, command, check=True):
        environment = os.environ | {
            "CNI_COMMAND": command,
            "CNI_CONTAINERID": self.shell.name,
            "CNI_NETNS": f"/run/netns/{self.shell.name}",
            "CNI_IFNAME": "net0",
            "CNI_ARGS": f"IgnoreUnknown=1;CLAIM={self._claim}",
            "CNI_PATH": f"{CNI_PLUGINS}:{os.environ['PATH']}",
        }
        plugin, config = f"{CNI_PLUGINS}/{self._config['type']}", json.dumps(self._config)
        return self._node.run(plugin, input=config, env=environment, check=check)

    def addresses(self):
        links = self.shell.ip("-4", "address", "show", "scope", "global")
        found = [address for link in links for address in link["addr_info"] if address]
        return [f"{address['local']}/{address['prefixlen']}" for address in found]
