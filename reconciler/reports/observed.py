"""The status that the nodes' reports give to resources."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property

from reconciler.allocation.assignments import Assignment
from reconciler.allocation.releases import Usages
from reconciler.core.condition import Condition
from reconciler.core.resource import NETWORK_GROUP, OWN_GROUP, Body, Key, Origin, Resource
from reconciler.reports.words import count, first_lines
from reconciler.state.report_file import REPORT_FILE, network_of, report_document, usages_of

NODE_REPORT = (OWN_GROUP, "NodeReport")
INTERFACE = (NETWORK_GROUP, "NodeNetworkInterface")
RESOURCE_SLICE = ("resource.k8s.io", "ResourceSlice")

_LISTS = {INTERFACE: ("interfaces", "v1alpha1"), RESOURCE_SLICE: ("resourceSlices", "v1")}
_MOST_NODES = 5

REPORTED_KINDS = (NODE_REPORT, *_LISTS)

ByNode = dict[str, Body]


class Observed:
    def __init__(self, reports: Mapping[str, Body]) -> None:
        self._reports = reports

    def resources(self, kind: tuple[str, str], written: Mapping[Key, Resource]) -> list[Resource]:
        """Lay each manifest over what its node reported. Either may also stand alone."""
        found, matched = [], set()
        for resource in self._reported(kind):
            manifest = written.get(resource.key)
            if manifest and _node_of(manifest) in (None, _node_of(resource)):
                matched.add(resource.key)
                resource = manifest._replace(body=_overlaid(resource.body, manifest.body))
            found.append(resource)
        found += [resource for key, resource in written.items() if key not in matched]
        return sorted(found, key=lambda resource: resource.key)

    def network_status(self, key: Key) -> Body:
        if not self._reports:
            return {}
        nodes = self._networks.get(key, {})
        bridges = sorted({found["bridge"] for found in nodes.values() if found.get("bridge")})
        return ({"bridgeName": bridges[0]} if bridges else {}) | {
            "nodeAttachementsCount": len(nodes),
            "readyNodeAttachementsCount": sum(found["ready"] for found in nodes.values()),
            "conditions": [
                _readiness(aspect, nodes).to_body()
                for aspect in ("AllNodeAttachementsAreReady", "Ready")
            ],
        }

    def underlay_status(self, key: Key) -> Body:
        if not self._reports:
            return {}
        nodes = self._underlays.get(key.name, {})
        sriov = {
            field: [name for found in nodes.values() for name in found[field]]
            for field in ("supportedNICs", "enabledNICs")
        }
        conditions = [_readiness("InterfacesAvailable", nodes)]
        if sriov["supportedNICs"]:
            conditions.append(_readiness("SRIOVConfigured", nodes))
        return {"sriov": sriov, "conditions": [each.to_body() for each in conditions]}

    def attachment(self, assignment: Assignment) -> Condition:
        node, usage = assignment.node, self._usages.get(assignment.node)
        if usage is None or usage.in_use is None:
            return Condition("Attached", "Unknown", "NoReport", f"{node} has no readable report")
        is_used = (assignment.network, assignment.address) in usage.in_use
        if assignment.release:
            return Condition.of("Attached", is_used, "Releasing", f"{node} is asked to release it")
        if is_used:
            return Condition.of("Attached", True, "Attached", f"a container on {node} has it")
        return Condition.of("Attached", False, "Unused", f"no container on {node} has it")

    def _reported(self, kind: tuple[str, str]) -> Iterator[Resource]:
        origin = Origin(REPORT_FILE)
        for node, status in self._reports.items():
            if kind == NODE_REPORT:
                body = report_document(node, status)
                yield Resource(Key(*kind, "", node), "v1alpha1", body, origin)
                continue
            field, version = _LISTS[kind]
            own_type = {"apiVersion": f"{kind[0]}/{version}", "kind": kind[1]}
            for body in status.get(field, ()):
                key = Key(*kind, "", body["metadata"]["name"])
                yield Resource(key, version, body | own_type, origin)

    @cached_property
    def _usages(self) -> Usages:
        return usages_of(self._reports)

    @cached_property
    def _networks(self) -> dict[Key, ByNode]:
        networks: dict[Key, ByNode] = defaultdict(dict)
        for node, status in self._reports.items():
            for found in status.get("networks", ()):
                networks[network_of(found)][node] = found
        return networks

    @cached_property
    def _underlays(self) -> dict[str, ByNode]:
        underlays: dict[str, ByNode] = defaultdict(dict)
        for node, status in self._reports.items():
            for found in status.get("underlayNetworks", ()):
                underlays[found["name"]][node] = found
        return underlays


def _readiness(aspect: str, nodes: ByNode) -> Condition:
    if not nodes:
        return Condition.of(aspect, False, "NoInterfaces", "it selects no interface of any node")
    faults = [
        f"{node}: {found.get('message') or 'not ready'}"
        for node, found in nodes.items()
        if not found["ready"]
    ]
    if faults:
        return Condition.of(aspect, False, "NotReady", "; ".join(first_lines(faults, _MOST_NODES)))
    return Condition.of(aspect, True, "Ready", f"ready on {count(len(nodes), 'node')}")


def _node_of(resource: Resource) -> object:
    spec = resource.body.get("spec")
    return spec.get("nodeName") if isinstance(spec, dict) else None


def _overlaid(under: Body, over: Body) -> Body:
    merged = under | over
    for name in under.keys() & over.keys():
        if isinstance(under[name], dict) and isinstance(over[name], dict):
            merged[name] = _overlaid(under[name], over[name])
    return merged
