"""Changes a node so that it is never left cut off: record the undo, change, check, keep or undo."""

import hashlib
import socket
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from reconciler.core.files import boot_id
from reconciler.drivers.node.guard import guarded
from reconciler.drivers.node.health import Health
from reconciler.drivers.node.host import Host
from reconciler.drivers.node.kernel import KernelError, Machine
from reconciler.drivers.node.kernel.steps import Join
from reconciler.drivers.node.memory import Memory
from reconciler.drivers.node.neighbours import forget_neighbours
from reconciler.drivers.node.resolve import Blueprint, resolve
from reconciler.drivers.node.wanted import Wanted


@dataclass
class Trials:
    node: str
    machine: Machine
    memory: Memory
    health: Health
    rescue: Sequence[str]
    """The command that calls `recover` in a new process."""
    log: list[str] = field(default_factory=list)

    def want(self, blueprint: Blueprint) -> Callable[[Host], Wanted]:
        return lambda host: resolve(blueprint, self.node, host).wanted

    def has_steps(self, blueprint: Blueprint) -> bool:
        try:
            return bool(self.machine.plan(self.want(blueprint)))
        except KernelError:
            return True  # trying it gets the refusal reported

    def recover(self) -> None:
        """Undo a change that nobody saw through: it may be what killed the agent, or the node."""
        if self.machine.has_undo:
            notes = self.memory.notes
            cause = "the agent stopped" if notes.boot == boot_id() else "the node restarted"
            self._give_up(notes.trying or notes.failed, f"{cause} in the middle of a change")
        self.memory.note(trying="")

    def change(self, blueprint: Blueprint, digest: str) -> None:
        """Move to a new blueprint. It becomes the last good one only if every check passes."""
        self.memory.note(trying=digest, boot=boot_id())
        with guarded(self.rescue):
            complaint = self._converge(blueprint) or self.health.lasting_complaint()
            if complaint:
                self._give_up(digest, complaint)
            else:
                self.machine.commit()
                self.adopt(blueprint)
                self.memory.note(healthy=blueprint.digest)
        self.memory.note(trying="")

    def adopt(self, blueprint: Blueprint) -> None:
        self.memory.keep(blueprint)
        self.memory.note(failed="", failed_repair="", reason="")

    def repair(self) -> str | None:
        """Go back to the last good blueprint. Returns why that could not be done, if so.

        This must work with no remote, so only a check that the repair itself breaks undoes it.
        """
        good = self.memory.good
        try:
            steps = self.machine.plan(self.want(good)) if good else []
        except KernelError as error:
            return str(error)
        if good is None or not steps:
            self.memory.note(failed_repair="")
            return None
        digest = hashlib.sha256("\n".join(map(str, steps)).encode()).hexdigest()
        if digest == self.memory.notes.failed_repair:
            return None
        excused = self.health.complaints()
        with guarded(self.rescue):
            refusal = self._converge(good)
            if complaint := self.health.lasting_complaint(excused):
                self.memory.note(failed_repair=digest, reason=f"a repair was undone: {complaint}")
                self._roll_back(complaint)
                return None
            self.machine.commit()  # half a network is better than none
        return refusal

    def restore(self) -> None:
        """After a reboot there is nothing to protect, and the remote may be behind these links.

        A blueprint whose repair broke a check is no longer known to be good, so it is checked.
        """
        if self.memory.notes.failed_repair:
            self.memory.note(boot=boot_id(), failed_repair="")
            self.repair()
            return
        if self.memory.good and (error := self._converge(self.memory.good)):
            self.log.append(error)
        self.machine.commit()
        self.memory.note(boot=boot_id(), failed_repair="")

    def _converge(self, blueprint: Blueprint) -> str | None:
        try:
            steps = self.machine.converge(self.want(blueprint))
        except KernelError as error:
            links = self.machine.observe().links
            ports = (link for link in links.values() if link.master and links[link.master].is_ours)
            forget_neighbours({port.if_index for port in ports})
            return str(error)
        self.log += map(str, steps)
        if joined := [step.name for step in steps if isinstance(step, Join)]:
            forget_neighbours({socket.if_nametoindex(name) for name in joined})
        return None

    def _give_up(self, digest: str, complaint: str) -> None:
        self.memory.note(failed=digest, reason=complaint)  # the rollback may be cut short too
        self.memory.note(reason=self._roll_back(complaint))

    def _roll_back(self, complaint: str) -> str:
        leftovers = self.machine.roll_back()
        reason = "; ".join([complaint, *(f"not undone: {each}" for each in leftovers)])
        self.log.append(f"rolled back: {reason}")
        return reason
