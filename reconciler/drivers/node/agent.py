"""One pass of the agent: recover, fetch, change or repair, serve workloads, report."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, NamedTuple

from reconciler.core.failure import CannotRunError
from reconciler.core.files import boot_id
from reconciler.core.nodes import PAUSE_FILE, turn_on_node
from reconciler.core.resource import Body, Key
from reconciler.drivers.node.cni import Workloads
from reconciler.drivers.node.health import Health
from reconciler.drivers.node.kernel import Machine
from reconciler.drivers.node.memory import Memory
from reconciler.drivers.node.resolve import Blueprint, resolve
from reconciler.drivers.node.trial import Trials
from reconciler.loader import Loader
from reconciler.reports.words import count
from reconciler.revision import Revision
from reconciler.state.node_reports import NodeReports
from reconciler.state.snapshot import State
from reconciler.state.store import Store

Phase = Literal["Planned", "Starting", "Applied", "RolledBack", "Failed", "Waiting", "Paused"]


class Options(NamedTuple):
    node: str
    state_dir: Path
    cni_dir: Path | None
    interfaces: Sequence[str]
    health_command: str | None
    health_timeout: float
    canaries: Sequence[str]
    rescue: Sequence[str]
    """The command that runs `Agent.recover`."""
    control_plane: bool = False
    """The report has a part that another driver writes, which must be kept."""


class Outcome(NamedTuple):
    phase: Phase
    message: str = ""
    steps: Sequence[str] = ()
    problems: Sequence[tuple[Key, str]] = ()
    outage: str | None = None
    """Why the remote, or a folder, could not be used. The pass did what it could without."""

    @property
    def is_fine(self) -> bool:
        is_stuck = self.phase in ("RolledBack", "Failed", "Waiting")
        return not (is_stuck or self.problems or self.outage)


class Agent:
    def __init__(self, store: Store, options: Options, loader: Loader) -> None:
        self._store, self._options, self._loader = store, options, loader
        self._reports = NodeReports(store)
        self._workloads = Workloads(options.state_dir, options.node, options.cni_dir)
        self._loaded: tuple[str, Revision, Blueprint] | None = None

    def plan(self) -> Outcome:
        state = self._store.fetch_state()
        if state.head.accepted is None:
            return Outcome("Planned", "no revision is accepted yet")
        _, blueprint = self._load(state)
        with self._machine() as machine:
            steps = machine.plan(lambda host: resolve(blueprint, self._options.node, host).wanted)
            problems = resolve(blueprint, self._options.node, machine.observe()).problems
        return Outcome("Planned", count(len(steps), "step"), list(map(str, steps)), problems)

    def recover(self) -> Outcome:
        with self._turn() as trials:
            if not self._is_paused:
                trials.recover()
            return self._report(trials, self._standing(trials))

    def run_pass(self, retry: bool = False) -> Outcome:
        with self._turn() as trials:
            if not self._is_paused:
                trials.recover()
            if retry:
                trials.memory.note(failed="", failed_repair="", reason="")
            if self._is_paused:
                return self._report(trials, self._standing(trials))
            if trials.memory.notes.boot != boot_id():
                trials.restore()
            try:
                blueprint = self._fetch()
                awaited = [] if blueprint is None else self._advance(trials, blueprint)
            except CannotRunError as error:
                outcome = self._repair(trials)._replace(outage=str(error))
            else:
                outcome = self._repair(trials)
                if awaited:
                    message = f"waiting for {', '.join(awaited)} to report the change healthy"
                    outcome = outcome._replace(phase="Waiting", message=message)
            return self._report(trials, outcome)

    @property
    def _is_paused(self) -> bool:
        return (self._options.state_dir / PAUSE_FILE).exists()

    def _machine(self) -> Machine:
        options = self._options
        return Machine(options.state_dir, self._store.location.state_branch, options.interfaces)

    @contextmanager
    def _turn(self) -> Iterator[Trials]:
        options = self._options
        self._store.renew()
        with turn_on_node(options.state_dir):
            health = Health(self._store, options.health_command, options.health_timeout)
            with self._machine() as machine:
                yield Trials(
                    options.node, machine, Memory(options.state_dir), health, options.rescue
                )

    def _fetch(self) -> Blueprint | None:
        """Return the accepted blueprint. A state that has accepted nothing asks for no removal.

        The controller takes a node with no report to serve nothing, so the report comes first.
        """
        earlier = self._reports.published(self._options.node)
        self._publish(earlier or {"phase": "Starting", **self._workloads.report()})
        state = self._store.fetch_state()
        accepted, blueprint = self._load(state)
        self._workloads.update(state, accepted)
        return blueprint if state.head.accepted else None

    def _load(self, state: State) -> tuple[Revision, Blueprint]:
        if self._loaded is None or self._loaded[0] != state.commit:
            accepted = self._loader.in_force(state.accepted)
            blueprint = Blueprint.of(accepted.resources, state.ledger.vlan_ids())
            self._loaded = (state.commit, accepted, blueprint)
        return self._loaded[1:]

    def _advance(self, trials: Trials, blueprint: Blueprint) -> list[str]:
        """Take up a new blueprint, if it may be tried. Returns the canaries that are awaited."""
        memory = trials.memory
        if memory.good is None or memory.good.digest != blueprint.digest:
            digest = resolve(blueprint, self._options.node, trials.machine.observe()).digest
            if digest == memory.notes.failed:
                return []
            # Also when there is no step now: a NIC that appears later would get it untried.
            if awaited := self._awaited(blueprint):
                return awaited
            if trials.has_steps(blueprint):
                trials.change(blueprint, digest)
                return []
            trials.adopt(blueprint)
        memory.note(failed="")  # the change was reverted
        if memory.notes.healthy != blueprint.digest and not trials.health.complaints():
            memory.note(healthy=blueprint.digest)
        return []

    def _awaited(self, blueprint: Blueprint) -> list[str]:
        canaries = [name for name in self._options.canaries if name != self._options.node]
        reports = self._reports.fetch(canaries) if canaries else {}
        return [
            name for name in canaries if reports.get(name, {}).get("healthy") != blueprint.digest
        ]

    def _repair(self, trials: Trials) -> Outcome:
        error = trials.repair()
        outcome = self._standing(trials)
        return outcome._replace(phase="Failed", message=error) if error else outcome

    def _standing(self, trials: Trials) -> Outcome:
        notes = trials.memory.notes
        if self._is_paused:
            return Outcome("Paused", f"{self._options.state_dir / PAUSE_FILE} exists")
        if notes.failed or notes.failed_repair:
            return Outcome("RolledBack", notes.reason)
        return Outcome("Applied" if trials.memory.good else "Starting")

    def _report(self, trials: Trials, outcome: Outcome) -> Outcome:
        node, memory = self._options.node, trials.memory
        resolution = resolve(memory.good or Blueprint(), node, trials.machine.observe())
        try:
            if outcome.phase != "Paused":
                self._workloads.configure(resolution.bridges)
        except CannotRunError as error:
            outcome = outcome._replace(outage=outcome.outage or str(error))
        outcome = outcome._replace(steps=trials.log, problems=resolution.problems)
        own = {
            "phase": "Failed" if outcome.outage else outcome.phase,
            "message": "; ".join(filter(None, [outcome.message, outcome.outage])),
            "blueprint": memory.good and memory.good.digest,
            "healthy": outcome.phase == "Applied" and memory.notes.healthy,
        }
        status: Body = {name: value for name, value in own.items() if value}
        try:
            self._publish(status | resolution.report | self._workloads.report())
        except CannotRunError as error:
            return outcome._replace(outage=outcome.outage or str(error))
        return outcome

    def _publish(self, status: Body) -> None:
        earlier = self._reports.published(self._options.node)
        if earlier is None:
            self._store.fetch_state()  # a report with no state would keep `init` from working
        elif self._options.control_plane and "controlPlane" in earlier:
            status = status | {"controlPlane": earlier["controlPlane"]}
        self._reports.publish(self._options.node, status, int(time.time()))
