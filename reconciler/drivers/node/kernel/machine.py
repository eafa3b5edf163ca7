"""Brings the kernel to what is wanted, round by round, and back again if asked.

What a round is about to change is on disk before its first step, so any process can roll it back.
"""

import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Self

from pydantic import TypeAdapter
from pyroute2 import NetlinkError

from reconciler.core.files import boot_id
from reconciler.drivers.node.host import Host
from reconciler.drivers.node.kernel import addressing, pci
from reconciler.drivers.node.kernel.bystanders import Bystanders
from reconciler.drivers.node.kernel.discovery import Sightings, discover, sightings
from reconciler.drivers.node.kernel.goals import with_supports_frozen
from reconciler.drivers.node.kernel.netlink import Netlink
from reconciler.drivers.node.kernel.originals import Addressing, Originals
from reconciler.drivers.node.kernel.planning import plan_round
from reconciler.drivers.node.kernel.record import Record
from reconciler.drivers.node.kernel.steps import Bind, Join, KernelError, SetNumVfs, SetState, Step
from reconciler.drivers.node.kernel.undo import Undo
from reconciler.drivers.node.wanted import Wanted

Want = Callable[[Host], Wanted]

_ROUNDS = 10
_UNDO, _ORIGINALS = TypeAdapter(Undo), TypeAdapter(Originals)
_SIGHTINGS: TypeAdapter[Sightings] = TypeAdapter(Sightings)


class Machine:
    def __init__(self, state_dir: Path, owner: str, interfaces: Sequence[str]) -> None:
        self._interfaces = interfaces
        self._undo = Record(state_dir / "undo.json", _UNDO)
        self._originals = Record(state_dir / "originals.json", _ORIGINALS)
        self._sightings = Record(state_dir / "devices.json", _SIGHTINGS)
        # Far above the groups that people number by hand, and positive for `ip link`.
        self._netlink = Netlink(group=zlib.crc32(owner.encode()) >> 2 | 1 << 30)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._netlink.socket.close()

    @property
    def has_undo(self) -> bool:
        return self._undo.path.exists()

    def observe(self) -> Host:
        with _trying("read the node's links"):
            return discover(self._netlink, self._interfaces, self._sightings.read() or {})

    def plan(self, want: Want) -> list[Step]:
        """The first round. What VFs need that do not exist yet cannot be known."""
        host = self.observe()
        wanted = with_supports_frozen(host, want(host))
        return plan_round(host, wanted, self._read_originals().extended(host, wanted))

    def converge(self, want: Want) -> list[Step]:
        """Return the steps taken. They can be rolled back until `commit`, also after an error."""
        taken: list[Step] = []
        for _ in range(_ROUNDS):
            host = self.observe()
            self._note_sightings(host)
            wanted = with_supports_frozen(host, want(host))
            known = self._read_originals()
            originals = known.extended(host, wanted)
            planned = plan_round(host, wanted, originals)
            if not planned:
                self._settle(known, host, wanted)
                return taken
            self._record_undo(host, planned, known)
            self._replace_originals(known, _with_addressing(originals, host, planned))
            for step in planned:
                self._apply(step)
            taken += planned
        raise KernelError(
            f"after {_ROUNDS} rounds it is still necessary to {taken[-1]}; "
            "does another program manage it, or does its driver ignore the setting?"
        )

    def commit(self) -> None:
        self._undo.drop()

    def roll_back(self) -> list[str]:
        """Return what could not be undone. A reboot has undone everything but our own records."""
        if (undo := self._undo.read()) is None:
            return []
        problems = self._restore(undo) if undo.boot == boot_id() else []
        self._originals.write(undo.originals)
        self._undo.drop()
        return problems

    def _restore(self, undo: Undo) -> list[str]:
        failures: dict[Step, str] = {}
        host = self.observe()
        for _ in range(_ROUNDS):
            bystanders = Bystanders(host, {*undo.links, *undo.present_names(host).values()})
            planned = undo.way_back(host)
            failures = {step: why for step in planned if (why := self._attempt(step, bystanders))}
            host = self.observe()
            if len(failures) == len(planned):
                break
        left = [failures.get(step, f"could not {step}") for step in undo.way_back(host)]
        return left + undo.lost(host) + self._restore_addressing(undo, host)

    def _attempt(self, step: Step, bystanders: Bystanders) -> str | None:
        if objection := bystanders.objection(step):
            return f"will not {step}: {objection}"
        try:
            self._apply(step)
        except KernelError as error:
            return str(error)
        return None

    def _restore_addressing(self, undo: Undo, host: Host) -> list[str]:
        indexes = {name: link.if_index for name, link in host.links.items()}
        renamed = {
            old: indexes[new] for old, new in undo.present_names(host).items() if new in indexes
        }
        return addressing.restore(self._netlink.socket, undo.addressing, indexes | renamed)

    def _apply(self, step: Step) -> None:
        with _trying(step):
            match step:
                case SetNumVfs(address, count):
                    pci.set_num_vfs(address, count)
                case Bind(address, driver):
                    pci.bind(address, driver)
                case _:
                    self._netlink.apply(step)

    def _record_undo(self, host: Host, planned: list[Step], originals: Originals) -> None:
        boot = boot_id()
        earlier = self._undo.read() or Undo(boot, originals)
        if earlier.boot != boot:
            earlier = Undo(boot, earlier.originals)
        undo = earlier.extended(host, planned)
        with _trying("record how to undo the change"):
            saved = addressing.save(undo.links.keys() - earlier.links.keys(), host.links)
            self._undo.write(replace(undo, addressing=[*earlier.addressing, *saved]))

    def _settle(self, originals: Originals, host: Host, wanted: Wanted) -> None:
        """Finish giving back. A route that no longer fits the node is let go."""
        settled = originals.settled(host, wanted)
        indexes = {name: link.if_index for name, link in host.links.items()}
        for name, (boot, saved) in originals.addressing.items():
            if name not in settled.addressing and boot == boot_id():
                permanent = [entry for entry in saved if entry.is_permanent]
                addressing.restore(self._netlink.socket, permanent, indexes)
        self._replace_originals(originals, settled)

    def _read_originals(self) -> Originals:
        return self._originals.read() or Originals()

    def _replace_originals(self, old: Originals, new: Originals) -> None:
        if new != old:
            self._originals.write(new)

    def _note_sightings(self, host: Host) -> None:
        seen = self._sightings.read() or {}
        if (latest := sightings(host, seen)) != seen:
            self._sightings.write(latest)


def _with_addressing(originals: Originals, host: Host, planned: list[Step]) -> Originals:
    """Only a bond makes a link go down in order to join it."""
    joining = {step.name for step in planned if isinstance(step, Join)}
    closing = {step.name for step in planned if isinstance(step, SetState) and not step.is_up}
    with _trying("record addresses and routes"):
        lost = {
            name: Addressing(boot_id(), addressing.save({name}, host.links))
            for name in joining & closing
        }
    return replace(originals, addressing={**originals.addressing, **lost})


@contextmanager
def _trying(action: object) -> Iterator[None]:
    try:
        yield
    except NetlinkError as error:
        raise KernelError(f"could not {action}: {error.args[1]}") from error
    except (OSError, KernelError) as error:
        raise KernelError(f"could not {action}: {error}") from error
