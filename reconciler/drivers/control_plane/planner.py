"""Which operations the nodes need. Each component of a node has at most one that is not over."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from cronsim import CronSim

from reconciler.drivers.control_plane.checksums import Checksums
from reconciler.drivers.control_plane.components import API_SERVER, ETCD, Component
from reconciler.drivers.control_plane.desired import Desired
from reconciler.drivers.control_plane.nodes import Node
from reconciler.drivers.control_plane.operation import Operation
from reconciler.kinds.control_plane import Step

KEPT = 5
"""How many operations that are over are kept, for each component of each node."""

_LATEST_START = 300
_LONGEST_WAIT = 3600
"""A defragmentation is meant for a quiet hour, so one that is held up is dropped."""

_TAIL: tuple[Step, ...] = ("WaitPodReady", "CertObserve")


class Planner(NamedTuple):
    desired: Desired
    nodes: Sequence[Node]
    now: int
    nonce: str
    """Makes the names of new operations fresh."""

    def plan(self, operations: Sequence[Operation]) -> list[Operation]:
        """The operations of a node that has left the manifest go with it."""
        history: dict[tuple[str, Component], list[Operation]] = defaultdict(list)
        for operation in sorted(operations, key=lambda each: (each.created, each.name)):
            history[operation.node, operation.component].append(operation)
        planned = []
        for node in self.nodes:
            for component in node.wanted:
                past = history[node.name, component]
                current = next((each for each in past if not each.is_over), None)
                planned += [each for each in past if each.is_over][-KEPT:]
                planned += self._revise(node, component, current, {each.name for each in past})
        return planned

    def _revise(
        self, node: Node, component: Component, current: Operation | None, names: set[str]
    ) -> Iterator[Operation]:
        steps, wanted = self._needed(node, component), node.wanted[component]
        if current and current.has_begun:
            yield from self._carry_on(node, current, steps)
        elif node.is_paused or node.report is None or not wanted.ca:
            return
        elif steps:
            is_same = current and (current.steps, current.checksums) == (steps, wanted)
            yield current if current and is_same else self._new(node, component, steps)
        elif current and current.is_defragmentation:
            is_wanted = self.desired.defragmentation_schedule is not None
            if is_wanted and self.now - current.created < _LONGEST_WAIT:
                yield current
        elif component is ETCD and (due := self._defragmentation(node)) and due.name not in names:
            yield due

    def _carry_on(
        self, node: Node, current: Operation, steps: tuple[Step, ...]
    ) -> Iterator[Operation]:
        """Work that is outdated hands its approval to a successor, even after a revert.

        The node may be half-way, and broken, without its report saying so yet.
        """
        if node.is_paused:
            yield current.given_up("its node is paused")
            return
        component = current.component
        is_outdated = (
            steps if current.is_defragmentation else current.checksums != node.wanted[component]
        )
        if not is_outdated:
            yield current
            return
        renews = "SyncCA" in (*current.steps, *steps)
        successor = self._new(node, component, _steps(component, renews))
        yield current.given_up(f"replaced by {successor.name}")
        yield successor._replace(
            approved=current.approved, founds=current.founds, is_interrupted=current.is_interrupted
        )

    def _needed(self, node: Node, component: Component) -> tuple[Step, ...]:
        wanted, applied = node.wanted[component], node.applied(component)
        expiry = node.expiry(component)
        is_expiring = expiry is not None and self.desired.certificate_life.is_due(expiry, self.now)
        renews = is_expiring or (wanted.pki, wanted.ca) != (applied.pki, applied.ca)
        if renews or wanted.config != applied.config:
            return _steps(component, renews)
        if component is API_SERVER and self._may_change_signature(node):
            return ("Backup", "RenewSignature", "SyncManifests", *_TAIL)
        return ()

    def _may_change_signature(self, node: Node) -> bool:
        """A node signs with its next key only once every API server trusts that key."""
        expiry = node.signature_expiry(self.desired)
        is_due = expiry is not None and self.desired.signature_life.is_due(expiry, self.now)
        servers = [each for each in self.nodes if API_SERVER in each.wanted]
        return bool(is_due and node.report and node.report.next_signing_key) and all(
            each.applied(API_SERVER).config == each.wanted[API_SERVER].config for each in servers
        )

    def _defragmentation(self, node: Node) -> Operation | None:
        schedule = self.desired.defragmentation_schedule
        earliest = datetime.fromtimestamp(self.now - _LATEST_START, UTC)
        slot = next(CronSim(schedule, earliest), None) if schedule else None
        if slot is None or slot.timestamp() > self.now:
            return None
        name = f"etcd-defrag-{slot:%Y%m%d-%H%M}-{node.name}"
        return Operation(
            name, node.name, ETCD, ("DefragEtcd", "WaitPodReady"), Checksums(), self.now
        )

    def _new(self, node: Node, component: Component, steps: tuple[Step, ...]) -> Operation:
        checksums = node.wanted[component]
        fresh = hashlib.sha256(f"{self.nonce} {node.name}".encode()).hexdigest()[:8]
        name = "-".join([component.name.lower(), *(each[:6] for each in checksums if each), fresh])
        return Operation(name, node.name, component, steps, checksums, self.now)


def _steps(component: Component, renews: bool) -> tuple[Step, ...]:
    return ("Backup", *(component.renewal if renews else ()), component.sync, *_TAIL)
