"""What the objects of one pass share."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Coroutine, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from reconciler.core.change import CloudChange
from reconciler.core.resource import Key
from reconciler.drivers.cloud.access import Access, Listing
from reconciler.drivers.cloud.agenda import Agenda
from reconciler.drivers.cloud.calls import BusyError, CloudError
from reconciler.drivers.cloud.objects import Desired, Found, Operation, Record, Ref
from reconciler.drivers.cloud.provider import Place
from reconciler.drivers.cloud.providers import type_of

UNKNOWN = "(known once it exists)"

_FIRST_POLL, _SLOWEST_POLL = 0.1, 5.0


class NotReadyError(Exception):
    """An object is not as wanted yet, through no failure of its own."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason = reason


class Commitment(NamedTuple):
    """Makes a pass real. Without it, the pass is a plan."""

    state_id: str
    save: Callable[[Mapping[Ref, Record], Collection[str]], None]
    """Pushes the records, and drops the approvals that were spent."""
    patience: float
    """Seconds for which work in progress is followed. A later pass takes up what is left."""
    progress: Callable[[str], None]


@dataclass
class Session:
    agenda: Agenda
    access: Access | None
    """None plans from what was last observed."""
    commitment: Commitment | None
    changes: list[CloudChange] = field(default_factory=list)
    notes: set[str] = field(default_factory=set)
    lost: set[Ref] = field(default_factory=set)
    """Objects that the state knew, and that this pass found gone."""
    jobs: dict[Ref, Callable[[], Coroutine[Any, Any, Found | None]]] = field(default_factory=dict)
    started: float = field(default_factory=time.monotonic)
    _tasks: "dict[Ref, asyncio.Task[Found | None]]" = field(default_factory=dict)
    _next_save: "asyncio.Task[None] | None" = None
    _saving: asyncio.Lock = field(default_factory=asyncio.Lock)

    def __post_init__(self) -> None:
        # Both indexes only grow, so what they lead to is checked against the records.
        self._holders: dict[tuple[str, str | None, str | None], set[Ref]] = defaultdict(set)
        self._users: dict[Ref, set[Ref]] = defaultdict(set)
        for record in list(self.records.values()):
            self.note(record)

    @property
    def records(self) -> dict[Ref, Record]:
        """Written only through `note`, which keeps the indexes."""
        return self.agenda.records

    def note(self, record: Record) -> None:
        self.records[record.ref] = record
        self._holders[record.identity].add(record.ref)
        for needed in record.needs:
            self._users[needed].add(record.ref)

    def is_needed(self, ref: Ref) -> bool:
        return any(
            ref in self.records[user].needs for user in self._users[ref] if user in self.records
        )

    async def listing(self, subject: Desired | Record, place: Place, since: float = 0) -> Listing:
        if UNKNOWN in (place.parent and place.parent.id, place.scope):
            return Listing()
        if self.access:
            try:
                return await self.access.listing(subject, place, since)
            except CloudError as error:
                if self.commitment:
                    raise
                self.notes.add(f"The plan is from what was last observed: {error}.")
        record = self.records.get(subject.ref)
        return Listing([seen] if record and (seen := record.last_seen()) else [])

    async def ours(self, record: Record, place: Place, since: float = 0) -> Found | None:
        """Pages shift while they are read, so only two listings show that an object is gone."""
        found = (await self.listing(record, place, since)).ours(record)
        if found is None and record.tenant and self.tenant(record) != record.tenant:
            raise CloudError(
                f"the credentials are now for another account than the one with the {record.ref}. "
                "Put the old ones back, or let the resource go with reconciler.gitops/keep"
            )
        return found or (await self.listing(record, place, time.monotonic())).ours(record)

    def tenant(self, subject: Desired | Record) -> str | None:
        """Whose account an object's credentials lead to; as recorded, until the cloud has said."""
        record = self.records.get(subject.ref)
        said = self.access.tenant(subject.account) if self.access else None
        return said or (record.tenant if record else None)

    def note_operation(self, ref: Ref, written: Found | Operation | None) -> Found | None:
        """Record the operation that a write began, or pass on the object that it returned."""
        if not isinstance(written, Operation):
            return written
        record = self.records[ref]
        self.note(record._replace(operation=written.id, id=written.object_id or record.id))
        return None

    async def is_under_way(self, subject: Desired | Record) -> bool:
        """Ask after an object's operation. One that has failed is raised, once."""
        ref = subject.ref
        operation = self.records[ref].operation if ref in self.records else None
        if operation is None or self.commitment is None or self.access is None:
            return False
        try:
            failure = await self.access.call(
                subject.account, type_of(subject).failure_of, operation
            )
        except BusyError:
            return True
        self.note(self.records[ref]._replace(operation=None))
        if failure:
            raise CloudError(f"{ref}: {failure}")
        return False

    def other_holder(self, claim: Record, to_adopt: bool = False) -> Key | None:
        """Return the resource, if any, that manages the claimed object under another record."""
        agenda = self.agenda
        # A deletion always minds the scope: a DNS record's id may be no more than its value.
        is_scoped = type_of(claim).stays_in_scope or not to_adopt
        for ref in sorted(self._holders[claim.identity] - {claim.ref}):
            other = self.records.get(ref)
            if other is None or other.identity != claim.identity or ref in agenda.let_go:
                continue
            if is_scoped and other.scope != claim.scope:
                continue
            is_observed = ref in agenda.desired and agenda.desired[ref].is_only_observed
            if not is_observed and (to_adopt or ref not in agenda.obsolete):
                return ref.owner
        return None

    def task(self, ref: Ref) -> "asyncio.Task[Found | None]":
        """An object's job starts when it is first asked for."""
        if ref not in self._tasks:
            self._tasks[ref] = asyncio.create_task(self.jobs[ref]())
        return self._tasks[ref]

    async def outcome_of(self, ref: Ref) -> Found | None:
        try:
            return await self.task(ref)
        except (CloudError, NotReadyError):
            raise NotReadyError("Waiting", f"waiting for the {ref} of {ref.owner}") from None

    async def save(self) -> None:
        """Push the records. All who ask while a push is under way share the next one."""
        if self._next_save is None:
            self._next_save = asyncio.create_task(self._save())
        await self._next_save

    async def _save(self) -> None:
        assert self.commitment is not None
        async with self._saving:
            await asyncio.sleep(0.01)  # for the others that the same listing has woken
            self._next_save = None
            await asyncio.to_thread(self.commitment.save, dict(self.records), self.agenda.spent)

    def announce(self, change: CloudChange) -> None:
        self.changes.append(change)
        if self.commitment:
            self.commitment.progress(f"{change.resource}: {change.action} {change.subject}")

    async def pause(self, ref: Ref, doing: str, polls: int) -> None:
        """Wait before looking again, or give up for this pass. Polls coincide, to be shared."""
        elapsed = time.monotonic() - self.started
        if self.commitment is None or elapsed >= self.commitment.patience:
            raise NotReadyError("InProgress", f"{ref}: {doing}")
        if polls % 10 == 1:
            self.commitment.progress(f"{ref.owner}: {ref}: {doing}")
        period = min(_FIRST_POLL * 2 ** min(polls, 10), _SLOWEST_POLL)
        await asyncio.sleep(period - elapsed % period)
