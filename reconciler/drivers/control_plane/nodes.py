"""Each node as the controller knows it: what it should run, and what its agent reports."""

from collections.abc import Mapping
from typing import NamedTuple

from reconciler.core.resource import OWN_GROUP, Body
from reconciler.core.times import parse_time
from reconciler.drivers.control_plane.checksums import Checksums, checksums_of
from reconciler.drivers.control_plane.components import API_SERVER, Component
from reconciler.drivers.control_plane.desired import Desired, components_of
from reconciler.kinds.own_nodes import ComponentReport, ControlPlaneReport
from reconciler.reports.nodes import is_silent

HAD_ETCD = f"{OWN_GROUP}/had-etcd"
SIGNING_KEY = f"{OWN_GROUP}/newest-signing-key"


class Node(NamedTuple):
    name: str
    wanted: Mapping[Component, Checksums]
    report: ControlPlaneReport | None
    is_paused: bool = False
    is_silent: bool = False
    had_etcd: bool = False
    """It stays true, so that a cluster whose members are all gone is not founded anew."""
    signing_key: str = ""
    """The newest key that it has asked the API servers to trust."""

    @property
    def obstacle(self) -> str | None:
        """Why its agent cannot be given work."""
        if self.report is None:
            return "no agent with --control-plane reports for it"
        return "its agent is silent" if self.is_silent else self.report.problem

    @property
    def ca_expiry(self) -> int | None:
        return parse_time(self.report.ca_expiry) if self.report and self.report.ca_expiry else None

    def observed(self, component: Component) -> ComponentReport:
        return (self.report.components if self.report else {}).get(component.pod, ComponentReport())

    def applied(self, component: Component) -> Checksums:
        found = self.observed(component).checksums
        return Checksums(**found.model_dump(exclude_none=True)) if found else Checksums()

    def is_down(self, component: Component) -> bool:
        return self.observed(component).is_installed and bool(self.observed(component).complaint)

    def expiry(self, component: Component) -> int | None:
        return min(map(parse_time, self.observed(component).expiries.values()), default=None)

    def signature_expiry(self, desired: Desired) -> int | None:
        since = self.report and API_SERVER in self.wanted and self.report.signing_since
        return parse_time(since) + desired.signature_life.seconds if since else None


def known_nodes(
    desired: Desired, before: Mapping[str, Body], statuses: Mapping[str, Body], now: int
) -> list[Node]:
    """Join the manifest, the ControlPlaneNodes of the state and the nodes' reports."""
    nodes = []
    for member in desired.spec.nodes:
        status = statuses.get(member.name, {})
        noted = before.get(member.name, {}).get("metadata", {}).get("annotations", {})
        part = status.get("controlPlane")
        report = None if part is None else ControlPlaneReport.model_validate(part)
        had_etcd = HAD_ETCD in noted or bool(report and report.has_etcd)
        key = (report and report.next_signing_key) or noted.get(SIGNING_KEY, "")
        nodes.append(
            Node(member.name, {}, report, member.paused, is_silent(status, now), had_etcd, key)
        )
    ca = _agreed_authorities(nodes, before)
    keys = {node.signing_key for node in nodes} - {""}
    return [
        node._replace(
            wanted={
                each: checksums_of(desired, member, each, ca, keys)
                for each in components_of(member)
            }
        )
        for member, node in zip(desired.spec.nodes, nodes, strict=True)
    ]


def signing_keys_in(documents: Mapping[str, Body]) -> set[str]:
    noted = (each["metadata"].get("annotations", {}) for each in documents.values())
    return {annotations[SIGNING_KEY] for annotations in noted if SIGNING_KEY in annotations}


def _agreed_authorities(nodes: list[Node], before: Mapping[str, Body]) -> str:
    """The controller reads no CA key. New authorities are wanted once every agent offers them."""
    offered = {node.report.offered_ca for node in nodes if node.report and not node.is_paused}
    if len(offered := offered - {None}) == 1:
        return str(offered.pop())
    return next((str(each["spec"].get("caChecksum", "")) for each in before.values()), "")
