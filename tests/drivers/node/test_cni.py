"""The plugin as a real process, on a real state. Plain files stand in for namespaces."""

import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from reconciler.allocation.assignments import NODE
from reconciler.core.failure import CannotRunError
from reconciler.core.resource import NETWORK_GROUP, Key
from reconciler.drivers.node.cni import Workloads, sandbox
from reconciler.manifests.reader import Reader
from reconciler.revision import Revision
from reconciler.state.location import DEFAULT_STATE_BRANCH, Location
from reconciler.state.node_reports import NodeReports
from reconciler.state.store import Store
from tests.resources import claim, entry, network, network_class, pool
from tests.rigs.netns import Namespaces, Shell

NET = Key(NETWORK_GROUP, "Network", "web", "net")
BRIDGE = SimpleNamespace(name="br-web", mtu=1400)
POOL = pool(entry("10.0.0.0/24", "10.0.0.10-10.0.0.11", via="10.0.0.1"))
BASE = (network_class(), POOL, network())
API = "CLAIM=web/api"


def on(node, found):
    found["metadata"].setdefault("annotations", {})[NODE] = node
    return found


class Node:
    """The agent's part and the runtime's, on node `one`."""

    def __init__(self, project, folder):
        self.project, self.folder = project, folder
        self.state_dir, self.cni_dir = folder / "state", folder / "cni"
        self.workloads = self.restarted()
        remote = str(project.remote)
        self.store = Store(Location(remote, remote, DEFAULT_STATE_BRANCH, folder / "agent"))

    def restarted(self):
        return Workloads(self.state_dir, "one", self.cni_dir)

    def start(self, *resources):
        self.project.start(*resources)
        self.follow()

    def apply(self, *resources):
        assert self.project.apply(*resources).code == 0
        self.follow()

    def follow(self):
        state = self.store.fetch_state()
        self.workloads.update(state, Revision.load(state.accepted, Reader()))
        self.publish()

    def publish(self):
        NodeReports(self.store).publish("one", self.workloads.report(), self.project.now)

    def settle(self):
        self.publish()
        self.project.reconcile()
        self.follow()

    def call(self, command, container="a", args=API, on="web/net", env=(), stdin=None, **config):
        (self.folder / container).touch()
        ipam = {"network": on, "stateDir": str(self.state_dir)}
        variables = {
            "PATH": os.environ["PATH"],
            "CNI_COMMAND": command,
            "CNI_CONTAINERID": container,
            "CNI_NETNS": str(self.folder / container),
            "CNI_IFNAME": "eth0",
            "CNI_ARGS": args,
        }
        config = {"cniVersion": "1.1.0", "name": "web.net", "ipam": ipam} | config
        done = Shell().run(
            "reconciler-ipam",
            input=stdin or json.dumps(config),
            env=variables | dict(env),
            check=False,
        )
        answer = json.loads(done.stdout or "{}")
        assert (done.returncode != 0, done.stderr) == ("code" in answer, "")
        return answer

    def files(self):
        paths = [*self.state_dir.iterdir(), *self.cni_dir.iterdir()]
        return {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in paths}

    def conflist(self, name="web.net"):
        return json.loads((self.cni_dir / f"{name}.conflist").read_text())


@pytest.fixture
def idle(project, tmp_path):
    return Node(project, tmp_path)


@pytest.fixture
def node(idle):
    idle.start(*BASE, on("one", claim("api")))
    return idle


def address(answer):
    assert "ips" in answer, answer
    return answer["ips"][0]["address"]


def in_use(node):
    return [(used["network"]["name"], used["address"]) for used in node.workloads.report()["inUse"]]


def test_add_answers_in_the_form_of_each_version_and_may_be_repeated(node):
    for version in ("0.3.0", "0.3.1", "0.4.0", "1.0.0", "1.1.0"):
        family = {"version": "4"} if version.startswith("0.") else {}
        assert node.call("ADD", cniVersion=version) == {
            "cniVersion": version,
            "ips": [{"address": "10.0.0.10/24", **family}],
            "routes": [{"dst": "0.0.0.0/0", "gw": "10.0.0.1"}],
        }
    reference = {"kind": "Network", "namespace": "web", "name": "net"}
    used = {"network": reference, "address": "10.0.0.10"}
    assert node.workloads.report() == {"inUse": [used], "released": []}


def test_without_a_local_copy_only_version_and_removals_succeed(idle):
    assert "1.0.0" in idle.call("VERSION", cniVersion="9.0.0")["supportedVersions"]
    assert idle.call("DEL") == idle.call("GC") == {}
    assert [idle.call(command)["code"] for command in ("ADD", "STATUS")] == [11, 50]


def test_bad_requests_get_the_codes_of_the_specification(node):
    cases = [
        (node.call("ADD", cniVersion="0.2.0"), 1, "0.2.0"),
        (node.call("CHECK", cniVersion="0.3.1"), 1, "0.4.0"),
        (node.call("JUMP"), 4, "CNI_COMMAND"),
        (node.call("ADD", env={"CNI_IFNAME": ""}), 4, "CNI_IFNAME"),
        (node.call("ADD", env={"CNI_NETNS": str(node.folder / "none")}), 4, "CNI_NETNS"),
        (node.call("ADD", args=""), 4, "CNI_ARGS"),
        (node.call("ADD", stdin="{"), 6, "not JSON"),
        (node.call("ADD", stdin="[]"), 6, "not a JSON object"),
        (node.call("ADD", args="CLAIM=\udcff"), 6, "not UTF-8"),
        (node.call("ADD", ipam=[]), 7, "ipam.stateDir"),
        (node.call("ADD", on=7), 7, "ipam.network must be a string"),
        (node.call("CHECK"), 7, "prevResult"),
        (node.call("GC"), 7, "valid-attachments"),
    ]
    for answer, code, words in cases:
        assert (answer["code"], words in answer["msg"]) == (code, True), answer
    assert in_use(node) == []


def test_each_refusal_says_why(idle):
    others = on("two", claim("b")), on("one", claim("c"))
    idle.start(*BASE, claim("a"), *others)
    reasons = {
        "a": "is not assigned to a node; annotate it with reconciler.gitops/node: one",
        "b": "is assigned to node two, not to one",
        "c": "is pending: ",
        "d": "is not in the state",
    }
    for name, reason in reasons.items():
        answer = idle.call("ADD", args=f"CLAIM=web/{name}")
        assert answer["code"] == 11
        assert answer["msg"].startswith(f"IPAddress web/{name} {reason}")
    assert "not on db/net" in idle.call("ADD", args="CLAIM=web/a", on="db/net")["msg"]


def test_a_pod_gets_the_claim_of_its_name_or_another_of_its_namespace(node):
    pod = "IgnoreUnknown=1;K8S_POD_NAMESPACE={};K8S_POD_NAME={}"
    assert address(node.call("ADD", args=pod.format("web", "api"))) == "10.0.0.10/24"
    assert address(node.call("ADD", args=f"{pod.format('web', 'x')};{API}")) == "10.0.0.10/24"
    node.call("DEL")
    assert node.call("ADD", args=f"{pod.format('db', 'x')};{API}")["code"] == 100
    assert node.call("ADD", args=f"{pod.format('db', 'x')};CLAIM=shared")["code"] == 100


def test_args_win_over_the_environment_but_not_over_the_namespace_of_a_pod(node):
    config = {
        "cniVersion": "1.0.0",
        "name": "web.net",
        "ipam": {"network": "web/net", "stateDir": str(node.state_dir)},
        "args": {"cni": {"claim": "web/api", "K8S_POD_NAMESPACE": "web"}},
    }
    assert node.call("ADD", args="K8S_POD_NAMESPACE=db", stdin=json.dumps(config))["code"] == 100
    assert address(node.call("ADD", args="CLAIM=web/x", stdin=json.dumps(config))) == "10.0.0.10/24"


def test_a_cluster_claim_is_named_without_a_namespace(idle):
    supply = pool("10.9.0.0/30", namespace=None), network(namespace=None, vlan=9)
    idle.start(*supply, on("one", claim("dns", namespace=None)))
    assert address(idle.call("ADD", args="CLAIM=dns", on="net")) == "10.9.0.1/30"
    assert idle.workloads.report()["inUse"][0]["network"]["kind"] == "ClusterNetwork"


def test_of_concurrent_containers_exactly_one_gets_the_address(node):
    with ThreadPoolExecutor(16) as threads:
        answers = list(threads.map(lambda number: node.call("ADD", f"c{number}"), range(16)))
    (winner,) = [number for number, answer in enumerate(answers) if "ips" in answer]
    refusal = f"IPAddress web/api is in use: eth0 of container c{winner} has 10.0.0.10"
    assert {answer.get("msg") for answer in answers} == {None, refusal}


def test_del_frees_only_its_own_address_and_may_be_repeated(node):
    node.call("ADD")
    assert node.call("ADD", on="web/other")["code"] == 100
    assert node.call("DEL", "b") == node.call("DEL", on="web/other") == {}
    assert in_use(node) == [("net", "10.0.0.10")]
    assert node.call("DEL", args="", env={"CNI_NETNS": ""}) == node.call("DEL") == {}
    assert address(node.call("ADD", "b")) == "10.0.0.10/24"


def test_check_compares_the_previous_result_with_the_attachment(node):
    result = node.call("ADD")
    assert node.call("CHECK", prevResult=result) == node.call("STATUS") == {}
    assert node.call("CHECK", prevResult={"ips": [{"address": "10.0.0.9/24"}]})["code"] == 101
    assert node.call("CHECK", "b", prevResult=result)["code"] == 101


def test_gc_frees_what_the_runtime_does_not_list_for_its_configuration(node):
    node.call("ADD")
    node.call("GC", **{"cni.dev/valid-attachments": [{"containerID": "a", "ifname": "eth0"}]})
    node.call("GC", name="other", **{"cni.dev/valid-attachments": []})
    assert in_use(node) == [("net", "10.0.0.10")]
    node.call("GC", **{"cni.dev/valid-attachments": None})
    assert in_use(node) == []


def test_a_move_waits_until_the_container_is_gone(node):
    result = node.call("ADD")
    node.apply(*BASE, on("two", claim("api")))
    node.settle()
    assert node.workloads.report()["released"] == []
    assert node.call("CHECK", prevResult=result) == {}
    node.call("DEL")
    assert "is being released" in node.call("ADD", "b")["msg"]
    assert len(node.workloads.report()["released"]) == 1
    node.settle()
    assert "is assigned to node two" in node.call("ADD", "b")["msg"]
    assert node.workloads.report() == {"inUse": [], "released": []}


def test_an_assignment_that_the_node_never_served_is_released_too(idle):
    idle.project.start(*BASE, on("one", claim("api")))
    idle.publish()
    idle.apply(*BASE)
    assert len(idle.workloads.report()["released"]) == 1


def test_a_changed_address_is_handed_out_once_the_old_one_is_free(node):
    node.call("ADD")
    node.apply(*BASE, on("one", claim("api", "10.0.0.11")))
    assert "is being released" in node.call("ADD", "b")["msg"]
    assert in_use(node) == [("net", "10.0.0.10")]
    node.call("DEL")
    node.settle()
    assert address(node.call("ADD", "b")) == "10.0.0.11/24"


def test_a_container_keeps_its_address_through_renames_that_the_node_never_saw(node):
    node.call("ADD")
    supply = network_class(), POOL
    renamed = network("lan", renamed_from="net"), claim("www", on="lan", renamed_from="api")
    assert node.project.apply(*supply, renamed[0], on("one", renamed[1])).code == 0
    node.apply(*supply, network("lan"), on("one", claim("www", on="lan")))
    assert "is in use" in node.call("ADD", "b", "CLAIM=web/www", on="web/lan")["msg"]
    assert in_use(node) == [("lan", "10.0.0.10")]
    node.call("DEL", on="web/net")
    assert address(node.call("ADD", "b", "CLAIM=web/www", on="web/lan")) == "10.0.0.10/24"


def test_two_networks_may_hand_out_the_same_address(idle):
    twin = pool(*POOL["spec"]["pools"], namespace="db"), network(namespace="db")
    idle.start(*BASE, *twin, on("one", claim("api")), on("one", claim("api", namespace="db")))
    assert idle.call("ADD") == idle.call("ADD", "b", "CLAIM=db/api", on="db/net")
    assert in_use(idle) == [("net", "10.0.0.10")] * 2


def test_an_address_stays_taken_when_renames_cannot_be_told_apart(idle):
    def tenant(namespace, name, former=None):
        lan = network(name, namespace, renamed_from=former)
        api = on("one", claim("api", namespace=namespace, on=name))
        return pool(*POOL["spec"]["pools"], namespace=namespace), lan, api

    idle.start(network_class(), *tenant("web", "net"), *tenant("db", "net"))
    idle.call("ADD")
    renamed = network_class(), *tenant("web", "lan", "net"), *tenant("db", "lan", "net")
    idle.apply(*renamed)
    idle.apply(*renamed, *tenant("mail", "lan"))
    assert "is in use" in idle.call("ADD", "b", on="web/lan")["msg"]


def test_a_reboot_voids_attachments(node, monkeypatch):
    node.call("ADD")
    monkeypatch.setattr(sandbox, "_boot_id", lambda: "next")
    assert in_use(node) == []


def test_a_converged_pass_writes_nothing(node):
    node.call("ADD")
    node.workloads.configure({NET: BRIDGE})
    before = node.files()
    node.workloads = node.restarted()
    node.follow()
    node.workloads.configure({NET: BRIDGE})
    assert node.files() == before


def test_configurations_follow_the_bridges_with_no_state_fetched(idle):
    idle.start(*BASE, network("plain", pool=None))
    idle.restarted().configure({NET: BRIDGE, NET._replace(name="plain"): BRIDGE})
    assert idle.conflist()["plugins"][0]["ipam"]["type"] == "reconciler-ipam"
    assert idle.conflist("web.plain")["plugins"][0]["ipam"] == {}
    (idle.cni_dir / "web.net.conflist").write_text("damaged")
    idle.restarted().configure({NET: BRIDGE})
    assert os.listdir(idle.cni_dir) == ["web.net.conflist"]
    assert idle.conflist()["name"] == "web.net"


def test_files_of_others_are_never_touched(idle, caplog):
    idle.cni_dir.mkdir()
    for name in ("web.net.conflist", "other.conflist"):
        (idle.cni_dir / name).write_text("theirs")
    idle.workloads.configure({NET: BRIDGE})
    idle.workloads.configure({})
    assert [path.read_text() for path in idle.cni_dir.iterdir()] == ["theirs"] * 2
    assert "web.net.conflist is not the agent's" in caplog.text


def test_a_folder_that_cannot_be_written_is_named(idle):
    idle.cni_dir.touch()
    with pytest.raises(CannotRunError, match="--cni-dir"):
        idle.workloads.configure({NET: BRIDGE})


def test_names_of_configurations_are_valid_and_distinct(idle):
    names = ["web.net", "x" * 253, "x" * 252 + "y"]
    keys = [NET, *(Key(NETWORK_GROUP, "ClusterNetwork", "", name) for name in names)]
    idle.workloads.configure(dict.fromkeys(keys, BRIDGE))
    found = {json.loads(path.read_text())["name"] for path in idle.cni_dir.iterdir()}
    assert len(found) == len(keys)
    assert all(re.fullmatch(r"[a-z0-9][a-z0-9_.-]{0,127}", name) for name in found)


def test_a_damaged_local_copy_is_named_and_never_taken_for_empty(node):
    (node.state_dir / "workloads.db").write_text("damaged" * 100)
    assert node.call("ADD")["code"] == 5
    with pytest.raises(CannotRunError, match=r"workloads\.db"):
        node.workloads.report()


def test_the_plugin_imports_nothing_of_ours_but_its_own_package():
    script = "import sys, reconciler.drivers.node.cni.plugin; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"yaml", "git", "click", "pydantic", "reconciler.core"} & set(modules)


@pytest.fixture
def runtime(node):
    """Calls the real `bridge` plugin, in a namespace that plays the node."""
    bridge = "/usr/lib/cni/bridge"
    if os.geteuid() != 0 or not os.path.exists(bridge):
        pytest.skip("needs root and the CNI plugins; .ci/install-rigs installs them")
    with Namespaces(Shell()) as namespaces:
        host = namespaces.add()
        host.ip("link", "add", "name", BRIDGE.name, "type", "bridge")
        node.workloads.configure({NET: BRIDGE})

        def call(command, name, **more):
            conflist = node.conflist()
            config = conflist.pop("plugins")[0] | conflist | more
            variables = {
                "CNI_COMMAND": command,
                "CNI_CONTAINERID": name,
                "CNI_NETNS": f"/run/netns/{name}",
                "CNI_IFNAME": "eth0",
                "CNI_ARGS": f"IgnoreUnknown=1;{API}",
                "CNI_PATH": os.environ["PATH"],
            }
            done = host.run(
                bridge, input=json.dumps(config), env=os.environ | variables, check=False
            )
            return json.loads(done.stdout or "{}")

        yield SimpleNamespace(call=call, host=host, container=namespaces.add)


def test_the_bridge_plugin_gives_a_container_its_address_and_routes(node, runtime):
    first, second = runtime.container(), runtime.container()
    result = runtime.call("ADD", first.name)
    (link,) = first.ip("-4", "address", "show", "eth0")
    (found,) = link["addr_info"]
    assert (found["local"], found["prefixlen"], link["mtu"]) == ("10.0.0.10", 24, 1400)
    assert first.ip("route", "show", "default")[0]["gateway"] == "10.0.0.1"
    assert runtime.host.ip("-4", "address", "show", BRIDGE.name) == []
    assert runtime.call("CHECK", first.name, prevResult=result) == {}
    assert "is in use" in runtime.call("ADD", second.name)["msg"]
    assert runtime.call("DEL", second.name) == runtime.call("DEL", first.name) == {}
    assert address(runtime.call("ADD", second.name)) == "10.0.0.10/24"


def test_the_bridge_plugin_gives_no_address_on_a_network_without_a_pool(node, runtime):
    node.apply(network_class(), network(pool=None))
    node.workloads.configure({NET: BRIDGE})
    container = runtime.container()
    assert "interfaces" in runtime.call("ADD", container.name)
    assert container.ip("-4", "address", "show", "eth0") == []
    assert len(runtime.host.ip("link", "show", "master", BRIDGE.name)) == 1


def test_an_address_is_free_once_its_namespace_has_neither_a_name_nor_a_process(node, runtime):
    with Namespaces(Shell()) as doomed:
        container = doomed.add()
        assert address(runtime.call("ADD", container.name)) == "10.0.0.10/24"
        process = container.popen("cat", stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        print(file=process.stdin, flush=True)
        process.stdout.readline()
    with process:
        assert in_use(node) == [("net", "10.0.0.10")]
    assert address(runtime.call("ADD", runtime.container().name)) == "10.0.0.10/24"


def test_a_namespace_in_a_folder_that_the_agent_cannot_see_counts_as_alive(tmp_path):
    (tmp_path / "run").mkdir()
    (tmp_path / "run/netns").touch()
    seen = sandbox.Sandbox.at(str(tmp_path / "run/netns"))
    (tmp_path / "run").rename(tmp_path / "hidden")
    (tmp_path / "run").mkdir()
    assert not seen.is_gone("10.0.0.10")
