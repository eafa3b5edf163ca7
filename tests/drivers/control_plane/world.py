"""The real planner and approver, around a model of the nodes that is quick enough to shake."""

import copy
import itertools

from reconciler.core.resource import Key, Origin, Resource
from reconciler.core.times import format_time
from reconciler.drivers.control_plane.components import API_SERVER, COMPONENTS, ETCD
from reconciler.drivers.control_plane.desired import Desired
from reconciler.drivers.control_plane.operation import Operation
from reconciler.drivers.control_plane.quorum import objection
from reconciler.drivers.control_plane.rollout import advance
from reconciler.kinds.own_nodes import EtcdView
from reconciler.state.control_plane_files import ControlPlaneState

DAY = 86400
NOON = 1_800_014_400
SECTIONS = ("etcd", "apiServer", "controllerManager", "scheduler")


def control_plane(count=3, name="main", **spec):
    nodes = [
        {"name": f"n{number}", "address": f"10.0.0.{number}"} for number in range(1, count + 1)
    ]
    defaults = {
        "nodes": nodes,
        "pkiSecretRef": {"name": "pki"},
        "clusterConfiguration": {"kubernetesVersion": "v1.34.3"},
    }
    head = {"apiVersion": "reconciler.gitops/v1alpha1", "kind": "ControlPlane"}
    return head | {"metadata": {"name": name}, "spec": defaults | spec}


def desired_of(*bodies):
    keys = [
        Key(b["apiVersion"].split("/")[0], b["kind"], "", b["metadata"]["name"]) for b in bodies
    ]
    return Desired.of(
        {k: Resource(k, "v1alpha1", b, Origin("")) for k, b in zip(keys, bodies, strict=True)}
    )


class ModelNode:
    def __init__(self, now):
        self.applied, self.expiries, self.installed, self.stopped = {}, {}, set(), set()
        self.is_crashed, self.offered_ca, self.news, self.more = False, "ca", None, {}
        self.signing_since = now

    def is_up(self, component):
        return component in self.installed - self.stopped and not self.is_crashed


class World:
    def __init__(self, count=3, checks_live=True, **spec):
        self.manifest, self.others, self.now = control_plane(count, **spec), [], NOON
        self.spec, self.checks_live = self.manifest["spec"], checks_live
        self.nodes = {f"n{number}": ModelNode(self.now) for number in range(1, 10)}
        self.state, self.reports, self.leader = ControlPlaneState(), {}, None
        self._turns, self._broken = itertools.count(), set()

    @property
    def names(self):
        return [node["name"] for node in self.spec["nodes"]]

    @property
    def operations(self):
        return [Operation.from_body(each) for each in self.state.operations.values()]

    @property
    def active(self):
        return [each for each in self.operations if not each.is_over]

    @property
    def approved(self):
        return [each for each in self.operations if each.approved]

    def view(self):
        voters = [name for name, node in self.nodes.items() if ETCD in node.installed]
        healthy = [name for name in voters if self.nodes[name].is_up(ETCD)]
        healthy = healthy if len(healthy) > len(voters) / 2 else []
        return EtcdView(voters=voters, healthy=healthy, leader=self.leader)

    def set_flag(self, component, value):
        """The value `bad` keeps the component from starting."""
        section = {"extraArgs": [{"name": "flag", "value": value}]}
        section = {"local": section} if component is ETCD else section
        self.spec["clusterConfiguration"][SECTIONS[component.stage]] = section
        self._broken = self._broken - {component} | ({component} if value == "bad" else set())

    def control(self):
        desired = desired_of(self.manifest, *self.others)
        self.state = advance(desired, self.state, self.reports, self.now, str(next(self._turns)))
        self._broken_as_planned = set(self._broken)

    def report(self, *names):
        for name in names or self.names:
            if not (node := self.nodes[name]).is_crashed:
                part = copy.deepcopy(self._report_of(node))
                self.reports[name] = {"time": format_time(self.now), "controlPlane": part}

    def work(self, name):
        """An operation takes two turns: one stops the component, and the next starts it again."""
        node = self.nodes[name]
        operation = next((each for each in self.approved if each.node == name), None)
        if operation is None or node.is_crashed:
            return
        if not node.news or node.news["name"] != operation.name:
            self._stop(node, operation)
        elif node.news["conditions"][-1]["status"] != "True":
            self._start(node, operation)

    def settle(self, turns=200):
        """Return the operations that were approved, in order."""
        seen = {}
        for _ in range(turns):
            self.report()
            self.control()
            if not self.active:
                break
            for operation in self.approved:
                seen[operation.name] = operation
                self.work(operation.node)
        return list(seen.values())

    def _stop(self, node, operation):
        component, before = operation.component, self.view()
        is_checked = component is ETCD and self.checks_live and not operation.founds
        if is_checked and objection(before, operation.node, operation.is_defragmentation):
            return self._tell(node, operation, "True", "Failed")
        if component is ETCD and operation.node in before.healthy and len(before.voters) > 1:
            assert len(before.healthy) - 1 > len(before.voters) / 2, "etcd went below its quorum"
        assert not (operation.founds and set(before.voters) - {operation.node}), "two clusters"
        node.stopped.add(component)
        node.applied = (
            node.applied if operation.is_defragmentation else node.applied | {component: None}
        )
        return self._tell(node, operation, "False", "InProgress")

    def _start(self, node, operation):
        component = operation.component
        if component in self._broken_as_planned and not operation.is_defragmentation:
            return self._tell(node, operation, "False", "Failed")
        node.installed.add(component)
        node.stopped.discard(component)
        if component is ETCD and not self.view().healthy:
            return self._tell(node, operation, "False", "Failed")
        if not operation.is_defragmentation:
            node.applied[component] = operation.checksums._asdict()
        if "SyncCA" in operation.steps:
            node.expiries[component] = {"leaf.crt": format_time(self.now + 365 * DAY)}
        if "RenewSignature" in operation.steps:
            node.signing_since, node.more = self.now, {}
        return self._tell(node, operation, "True", "Succeeded")

    def _tell(self, node, operation, status, reason):
        completed = {"type": "Completed", "status": status, "reason": reason}
        node.news = {"name": operation.name, "conditions": [completed]}

    def _report_of(self, node):
        has_quorum = bool(self.view().healthy)
        components = {
            each.pod: {
                "isInstalled": each in node.installed,
                "complaint": None
                if node.is_up(each) and (each is not ETCD or has_quorum)
                else "down",
                "checksums": node.applied.get(each),
                "expiries": node.expiries.get(each, {}),
            }
            for each in COMPONENTS
        }
        return {
            "offeredCa": node.offered_ca,
            "hasEtcd": ETCD in node.installed,
            "etcd": self.view().model_dump(),
            "components": components,
            "signingSince": format_time(node.signing_since)
            if API_SERVER in node.installed
            else None,
            "operation": node.news,
            **node.more,
        }


def settled(count=3, **options):
    world = World(count, **options)
    world.settle()
    assert not world.active
    return world


def places(operations):
    return [(each.component.pod, each.node) for each in operations]
