"""Replaces the members of a set a few at a time.

Nothing about a rollout's progress is stored. Each create and each deletion is admitted by counting
what the cloud lists and what the records intend, so a pass that is killed leaves the bounds intact.
"""

import asyncio
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence

from reconciler.drivers.cloud.objects import Bounds, Found, Ref
from reconciler.drivers.cloud.provider import Place
from reconciler.drivers.cloud.providers import type_of
from reconciler.drivers.cloud.session import NotReadyError, Session

Census = dict[Ref, Found | None]


class Rollout:
    """The gate of one set that has both wanted and unwanted members."""

    def __init__(
        self, session: Session, bounds: Bounds, wanted: Sequence[Ref], unwanted: Sequence[Ref]
    ) -> None:
        self._session, self._bounds = session, bounds
        self._wanted, self._unwanted = wanted, unwanted
        self._members = [*wanted, *unwanted]
        self._coming: set[Ref] = set()
        self._going: set[Ref] = set()
        """Admitted in this pass, which a listing may not show yet."""
        self._counting: asyncio.Task[Census] | None = None

    def foretell(self) -> None:
        if all(ref in self._session.records for ref in self._wanted):
            return  # it only shrinks, or has its last replacements already
        first, size = self._wanted[0], len(self._wanted)
        self._session.notes.add(
            f"{first.owner}: a rollout replaces each {first.type} in {_set_of(first).part}, with "
            f"at most {size + self._bounds.surge} existing and at least {self._floor} available."
        )

    async def admit_creation(self, ref: Ref) -> None:
        record = self._session.records.get(ref)
        if record is None or record.id is not None:  # an intent was admitted when it was made
            await self._await(ref, self._takes_in, "the rollout has no room for it yet")

    async def admit_deletion(self, ref: Ref) -> None:
        await self._await(ref, self._lets_go, "it stays until enough others are available")

    @property
    def _floor(self) -> int:
        return max(0, len(self._wanted) - self._bounds.unavailable)

    def _takes_in(self, ref: Ref, census: Census) -> bool:
        records = self._session.records
        existing = {
            each
            for each, found in census.items()
            if each in records and (found or records[each].id is None)
        }
        if len(existing | self._coming | {ref}) > len(self._wanted) + self._bounds.surge:
            return False
        self._coming.add(ref)
        return True

    def _lets_go(self, ref: Ref, census: Census) -> bool:
        is_available = type_of(self._session.records[ref]).is_available
        available = {each for each, found in census.items() if found and is_available(found)}
        if ref in available and len(available - self._going - {ref}) < self._floor:
            return False
        self._going.add(ref)
        return True

    async def _await(self, ref: Ref, admits: Callable[[Ref, Census], bool], doing: str) -> None:
        tasks = [self._session.task(each) for each in self._members]
        polls = 0
        while True:
            unfinished = [task for task in tasks if not task.done()]
            if admits(ref, await self._census()):
                return
            if any(task.done() and task.exception() for task in tasks):
                raise NotReadyError("Waiting", f"{ref}: {doing}")
            polls += 1
            await _cut_short(self._session.pause(ref, doing, polls), unfinished)

    async def _census(self) -> Census:
        """All who ask while one is being taken share it."""
        if self._counting is None or self._counting.done():
            self._counting = asyncio.create_task(self._count())
        return await self._counting

    async def _count(self) -> Census:
        session, now = self._session, time.monotonic()
        records = [session.records[ref] for ref in self._members if ref in session.records]
        looks = (session.ours(record, Place(None, record.scope), now) for record in records)
        found = await asyncio.gather(*looks)
        return {record.ref: each for record, each in zip(records, found, strict=True)}


def rollouts_in(session: Session) -> dict[Ref, Rollout]:
    """Return the gate of each object that has one. A plan has none, and tells of them instead."""
    wanted: dict[Ref, list[Ref]] = defaultdict(list)
    unwanted: dict[Ref, list[Ref]] = defaultdict(list)
    for ref in session.agenda.desired:
        wanted[_set_of(ref)].append(ref)
    for ref in session.agenda.obsolete:
        unwanted[_set_of(ref)].append(ref)
    gates: dict[Ref, Rollout] = {}
    for name in wanted.keys() & unwanted.keys():
        if bounds := session.agenda.desired[wanted[name][0]].bounds:
            rollout = Rollout(session, bounds, wanted[name], unwanted[name])
            if session.commitment:
                gates |= dict.fromkeys([*wanted[name], *unwanted[name]], rollout)
            else:
                rollout.foretell()
    return gates


def _set_of(ref: Ref) -> Ref:
    return ref._replace(part=ref.part.partition("/")[0])


async def _cut_short(pause: Awaitable[None], tasks: "Sequence[asyncio.Task[Found | None]]") -> None:
    """A member that has finished may have opened the gate, so the pause ends with it."""
    pausing = asyncio.ensure_future(pause)
    await asyncio.wait([pausing, *tasks], return_when=asyncio.FIRST_COMPLETED)
    if not pausing.cancel():
        pausing.result()
