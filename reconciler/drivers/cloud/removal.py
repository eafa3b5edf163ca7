"""Deletes objects that are no longer wanted, each after whatever needed it."""

import time
from collections import defaultdict
from collections.abc import Awaitable

from reconciler.core.change import CloudChange
from reconciler.drivers.cloud.calls import BusyError
from reconciler.drivers.cloud.objects import Found, Record, Ref
from reconciler.drivers.cloud.provider import Place
from reconciler.drivers.cloud.providers import type_of
from reconciler.drivers.cloud.rollout import Rollout
from reconciler.drivers.cloud.session import NotReadyError, Session


class Removals:
    def __init__(self, session: Session) -> None:
        """Who needs what is taken now, before the pass rewrites the records."""
        self._session, self._agenda = session, session.agenda
        self._users: dict[Ref, set[Ref]] = defaultdict(set)
        self._successors: dict[tuple[object, ...], list[Ref]] = defaultdict(list)
        for ref, record in session.records.items():
            for needed in record.needs if ref not in self._agenda.let_go else ():
                self._users[needed].add(self._carrier(ref))
        for ref in self._agenda.desired:
            self._successors[ref[:2]].append(ref)

    def _carrier(self, ref: Ref) -> Ref:
        """Return the object whose deletion takes this one along: itself, or one that it is in."""
        record = self._agenda.obsolete.get(ref)
        if record and record.parent in self._agenda.obsolete and type_of(record).goes_with_parent:
            return self._carrier(record.parent)
        return ref

    async def remove(self, record: Record, rollout: Rollout | None) -> None:
        if (carrier := self._carrier(record.ref)) != record.ref:
            await self._session.outcome_of(carrier)
        else:
            await self._await_turn(record)
            if rollout:
                await rollout.admit_deletion(record.ref)
            elif type_of(record).is_interchangeable:  # its set is given up, perhaps for another
                for successor in self._successors.get(record.ref[:2], []):
                    await self._session.outcome_of(successor)
            await self._delete(record)
        del self._session.records[record.ref]

    async def withdrawing(self, ref: Ref, converging: Awaitable[Found]) -> Found:
        """Converge, but do not leave a pointer at an address that may soon be someone else's."""
        try:
            return await converging
        except NotReadyError:
            record = self._session.records.get(ref)
            if record and type_of(record).is_pointer and self._session.lost & {*record.needs}:
                await self._delete(record)
                del self._session.records[ref]
            raise

    async def _await_turn(self, record: Record) -> None:
        ref, type_ = record.ref, type_of(record)
        if type_.makes_way and ref[:2] in self._successors:
            return  # its users may be waiting for its successor; the cloud refuses while it is used
        successors = self._successors.get(ref[:2], []) if type_.awaits_successor else []
        users = {user for user in self._users[ref] - {ref} if ref not in self._users[user]}
        for other in sorted({*users, *successors}):
            if other not in self._session.jobs:
                raise NotReadyError("Waiting", f"the {other} of {other.owner} still uses the {ref}")
            await self._session.outcome_of(other)

    async def _delete(self, record: Record) -> None:
        session = self._session
        place = await self._place(record)
        found = await session.ours(record, place) if place else None
        if place and not found and session.commitment and session.access:
            await session.access.call(record.account, type_of(record).sweep, record.mark, place)
        if place is None or found is None or session.other_holder(record._replace(id=found.id)):
            return
        change = CloudChange("delete", record.ref.owner, f"{record.ref.type} {found.name}")
        if session.commitment is None or session.access is None:
            session.announce(change)
            return
        polls, is_started = 0, False
        while found:
            doing = "being deleted"
            await session.is_under_way(record)
            try:
                if not is_started:
                    delete = type_of(record).delete
                    begun = await session.access.call(record.account, delete, found, place)
                    session.note_operation(record.ref, begun)
                    session.announce(change)
                    is_started = True
                    found = await session.ours(record, place, time.monotonic())
                    continue
            except BusyError as error:
                doing = str(error)
            polls += 1
            await session.pause(record.ref, doing, polls)
            found = await session.ours(record, place, time.monotonic())

    async def _place(self, record: Record) -> Place | None:
        """Return None if the object's parent is gone or was replaced, and so the object too."""
        if record.parent is None:
            return Place(None, record.scope)
        parent = self._session.records.get(record.parent)
        if parent is None or parent.id != record.parent_id:
            return None
        place = await self._place(parent)
        found = await self._session.ours(parent, place) if place else None
        return Place(found, record.scope) if found else None
