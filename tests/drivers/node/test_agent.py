"""The agent on real network namespaces, whose only way to the remote is a veth link."""

import json
import subprocess
import time

import pytest

from tests.project import git
from tests.resources import network, network_class, resource
from tests.rigs.programs import ssh_key, wait_until

NAME = "network.deckhouse.io/interface-name"
CORE = "10.99.0.1"


def bridge(name, member, node="one"):
    members = [{"labelSelector": {"matchLabels": {NAME: member}}}]
    spec = {"bridgeName": name, "memberNetworkInterfaces": members}
    spec = {"nodeName": node, "type": "Bridge", "bridge": spec}
    return resource("NodeNetworkInterface", f"{node}-{name}", None, spec)


def access(name, parent):
    return network(name, None, pool=None, labels={NAME: parent})


KEEP = access("elsewhere", "absent")
"""Stays in every revision, so that none removes everything."""


class Node:
    def __init__(self, site, name, number):
        self.site, self.name, self.number = site, name, number
        self.state_dir = site.folder / name
        self.boot()

    def boot(self, connected=True):
        """Start with a new namespace, as after a reboot."""
        self.shell = self.site.namespaces.add()
        for nic in ("eth0", "eth1", "eth2"):
            peer = f"{self.shell.name[-8:]}{nic}"
            mac = f"02:00:00:00:0{self.number}:0{nic[-1]}"
            cable = ("type", "veth", "peer", "name", peer, "netns", self.site.core.name)
            self.shell.ip("link", "add", nic, "address", mac, *cable)
            plug = ("master", "switch") if nic == "eth0" and connected else ()
            self.site.core.ip("link", "set", peer, "up", *plug)
        self.shell.ip("link", "set", "eth0", "up")
        self.shell.ip("address", "add", f"10.99.0.{self.number + 1}/24", "dev", "eth0")
        self.shell.ip("route", "add", "default", "via", CORE)

    def command(self, *options):
        places = (f"--state-dir={self.state_dir}", f"--cni-dir={self.state_dir}/conf")
        remote = (f"--repo=git://{CORE}/remote.git", f"--cache-dir={self.state_dir}/cache")
        limits = ("--interfaces=eth*", "--health-timeout=2s")
        return ("reconciler", "agent", f"--node={self.name}", *places, *remote, *limits, *options)

    def agent(self, *options, code=0):
        done = self.shell.run(*self.command("--once", *options), check=False)
        assert done.returncode == code, done.stdout + done.stderr
        return done.stdout

    def masters(self):
        return {
            link["ifname"]: link["master"] for link in self.shell.ip("link") if "master" in link
        }

    def report(self):
        text = git(self.site.project.remote, "show", f"reconciler/nodes/{self.name}:report.json")
        return json.loads(text)["status"]


class Site:
    def __init__(self, project, namespaces, folder):
        self.project, self.namespaces, self.folder = project, namespaces, folder
        self.core = namespaces.add()
        self.core.ip("link", "add", "switch", "address", "02:00:00:00:00:01", "type", "bridge")
        self.core.ip("address", "add", f"{CORE}/24", "dev", "switch")
        self.core.ip("link", "set", "switch", "up")

    def accept(self, *resources):
        assert self.project.apply(KEEP, *resources).code == 0


@pytest.fixture
def site(project, namespaces, tmp_path):
    site = Site(project, namespaces, tmp_path)
    project.start(KEEP)
    serving = ("--export-all", "--enable=receive-pack", f"--base-path={tmp_path}")
    daemon = site.core.popen(f"{git('.', '--exec-path')}/git-daemon", f"--listen={CORE}", *serving)
    probe = ("git", "ls-remote", f"git://{CORE}/remote.git")
    wait_until(lambda: site.core.run(*probe, check=False).returncode == 0, "git daemon")
    yield site
    daemon.kill()
    daemon.wait()


@pytest.fixture
def node(site):
    return Node(site, "one", 1)


def test_plan_changes_nothing_and_a_pass_makes_repairs_and_removes_links(site, node):
    site.accept(bridge("br0", "eth1"))
    assert "br0" in node.agent("--plan")
    assert (node.masters(), git(site.project.remote, "branch", "--list", "*/nodes/*")) == ({}, "")
    node.agent()
    assert node.masters() == {"eth1": "br0"}
    node.shell.ip("link", "delete", "br0")
    node.agent()
    assert node.masters() == {"eth1": "br0"}
    site.accept()
    node.agent()
    links = {link["ifname"]: "UP" in link["flags"] for link in node.shell.ip("link")}
    assert links == {"lo": True, "eth0": True, "eth1": False, "eth2": False}


def test_converged_pass_writes_nothing_to_the_kernel_or_the_remote(site, node, tmp_path):
    site.accept(bridge("br0", "eth1"), access("lab", "eth2"))
    node.agent()
    time.sleep(2)  # the kernel takes up to a second to give a link its operational state
    node.agent()
    report = node.report()
    refs = git(site.project.remote, "for-each-ref")
    # Without this capability, any netlink write would fail the pass.
    unprivileged = ("setpriv", "--bounding-set=-net_admin", "--inh-caps=-net_admin")
    assert node.shell.run(*unprivileged, *node.command("--once")).stdout == "Applied.\n"
    assert node.shell.run(*unprivileged, "ip", "link", "set", "br0", "up", check=False).returncode
    assert node.report() == report
    assert git(site.project.remote, "for-each-ref") == refs
    assert git(site.project.remote, "rev-list", "--count", "reconciler/nodes/one") == "1"


def test_change_that_cuts_the_path_to_the_remote_is_rolled_back_and_reported(site, node):
    site.accept(bridge("br0", "eth1"))
    node.agent()
    routes = node.shell.ip("route")
    site.accept(bridge("br0", "eth1"), bridge("cut", "eth0"))
    assert "rolled back: the Git remote did not answer" in node.agent(code=1)
    assert (node.masters(), node.shell.ip("route")) == ({"eth1": "br0"}, routes)
    assert node.report()["phase"] == "RolledBack"
    assert "the Git remote did not answer" in site.project.run("status").stdout

    site.accept(bridge("br0", "eth1"), bridge("cut", "eth0"), bridge("br0", "eth1", node="two"))
    assert "rolled back" not in node.agent(code=1)
    assert "rolled back" in node.agent("--retry", code=1)
    site.accept(bridge("br0", "eth1"), bridge("cut", "eth2"))
    node.agent()
    assert (node.masters(), node.report()["phase"]) == ({"eth1": "br0", "eth2": "cut"}, "Applied")


def test_change_that_fails_the_health_command_is_rolled_back_until_it_is_reverted(site, node):
    health = "--health-command=! ip link show br0"
    node.agent(health)
    site.accept(bridge("br0", "eth1"))
    assert "the health command exited with 1" in node.agent(health, code=1)
    assert node.masters() == {}
    site.accept()
    assert node.agent(health) == "Applied.\n"


def test_agent_that_is_killed_with_the_node_cut_off_is_rolled_back_by_its_guard(site, node):
    node.agent()
    site.accept(bridge("cut", "eth0"))
    agent = node.shell.popen(*node.command("--once"), stdout=subprocess.DEVNULL)
    wait_until(node.masters, "the change")
    agent.kill()
    agent.wait()
    wait_until(lambda: node.report()["phase"] == "RolledBack", "the guard's report")
    assert node.masters() == {}
    assert "rolled back" not in node.agent(code=1)


def test_repair_that_would_cut_the_node_off_is_undone_and_not_repeated(site, node, tmp_path):
    site.accept(bridge("br0", "eth1"))
    node.agent()
    node.shell.ip("link", "delete", "br0")
    health = "--health-command=! ip link show br0"
    assert "rolled back" in node.agent(health, code=1)
    assert "rolled back" not in node.agent(health, code=1)
    assert node.masters() == {}


def test_reboot_does_not_force_through_a_repair_that_was_undone(site, node):
    site.accept(bridge("br0", "eth1"))
    node.agent()
    node.shell.ip("link", "delete", "br0")
    health = "--health-command=! ip link show br0"
    node.agent(health, code=1)
    node.shell.ip("link", "delete", "eth0")  # its successor has the same addresses
    node.boot()
    notes = node.state_dir / "notes.json"
    notes.write_text(json.dumps(json.loads(notes.read_text()) | {"boot": "the one before"}))
    node.agent(health, code=1)
    assert (node.masters(), node.report()["phase"]) == ({}, "RolledBack")


def test_agent_waits_until_its_canary_reports_the_change_healthy(site, node):
    canary = Node(site, "canary", 2)
    site.accept(access("lab", "eth1"))
    assert "waiting for canary" in node.agent("--after=canary", code=1)
    canary.agent("--health-command=false", code=1)
    node.agent("--after=canary", code=1)
    assert node.masters() == {}
    canary.agent("--retry")
    node.agent("--after=canary")
    assert node.masters().keys() == {"eth1"}


def test_health_timeout_that_no_check_could_meet_is_refused(node):
    done = node.shell.run(*node.command("--once", "--health-timeout=0s"), check=False)
    assert (done.returncode, "must be above zero" in done.stderr) == (2, True)


def test_pause_file_stops_changes_and_repairs(site, node):
    site.accept(bridge("br0", "eth1"))
    node.agent()
    (node.state_dir / "pause").touch()
    node.shell.ip("link", "delete", "br0")
    site.accept(bridge("br0", "eth2"))
    node.agent()
    assert (node.masters(), node.report()["phase"]) == ({}, "Paused")
    (node.state_dir / "pause").unlink()
    node.agent()
    assert node.masters() == {"eth2": "br0"}


def test_last_good_state_applies_after_a_reboot_with_no_remote(site, node):
    site.accept(bridge("br0", "eth1"))
    node.agent()
    site.accept(bridge("br0", "eth1"), bridge("cut", "eth0"))
    node.agent(code=1)
    node.boot(connected=False)
    notes = node.state_dir / "notes.json"
    notes.write_text(json.dumps(json.loads(notes.read_text()) | {"boot": "the one before"}))
    node.shell.ip("route", "flush", "dev", "eth0")  # so that Git fails at once
    node.agent(code=2)
    assert node.masters() == {"eth1": "br0"}


def test_agent_follows_the_state_until_it_is_stopped(site, node):
    agent = node.shell.popen(*node.command("--interval=0.2s"), stderr=subprocess.PIPE)
    try:
        site.accept(bridge("br0", "eth1"))
        wait_until(node.masters, "the bridge")
    finally:
        agent.terminate()
        log = agent.communicate()[1]
    assert (agent.returncode, "br0" in log, "Traceback" in log) == (0, True, False)


def test_agent_that_cannot_read_the_state_says_so_and_keeps_its_links(site, node):
    site.accept(bridge("br0", "eth1"))
    node.agent()
    git(site.project.remote, "update-ref", "-d", "refs/heads/reconciler/state")
    node.agent(code=2)
    assert (node.masters(), node.report()["phase"]) == ({"eth1": "br0"}, "Failed")


def test_agent_with_allowed_signers_acts_only_on_a_signed_state(project, namespaces, tmp_path):
    (tmp_path / "signers").write_text(f"controller {ssh_key(tmp_path / 'key')}\n")
    signers = f"--allowed-signers={tmp_path}/signers"
    project.start(network_class())
    folders = [f"--{name}-dir={tmp_path}/{name}" for name in ("state", "cni")]
    command = [
        "reconciler",
        "agent",
        "--once",
        "--node=a",
        f"--repo={project.remote}",
        signers,
        *folders,
    ]
    shell = namespaces.add()
    assert "has no SSH signature" in shell.run(*command, check=False).stderr
    project.run("init", signers, f"--signing-key={tmp_path}/key")
    assert shell.run(*command).stdout == "Applied.\n"
