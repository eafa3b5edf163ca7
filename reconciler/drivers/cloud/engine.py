"""One pass over every cloud object. Each is a task that waits only for those that it needs."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import partial
from typing import NamedTuple

from reconciler.core.change import CloudChange
from reconciler.core.condition import Condition
from reconciler.core.resource import Body, Key
from reconciler.drivers.cloud.access import Access
from reconciler.drivers.cloud.agenda import make_agenda
from reconciler.drivers.cloud.calls import CloudError
from reconciler.drivers.cloud.converge import converge
from reconciler.drivers.cloud.objects import Found, Record, Ref
from reconciler.drivers.cloud.provider import World
from reconciler.drivers.cloud.providers import provider_of, type_of
from reconciler.drivers.cloud.removal import Removals
from reconciler.drivers.cloud.rollout import rollouts_in
from reconciler.drivers.cloud.session import Commitment, NotReadyError, Session

_URGENCY = ("Failed", "NeedsApproval", "InProgress", "Waiting")
"""Of a resource's troubles, its condition tells the first in this order."""

_PLANNED_AT_ONCE = 1000
"""A waiting task takes 5 kB. A real pass starts all, so that a slow object holds up no other."""


class Outcome(NamedTuple):
    changes: list[CloudChange]
    records: Mapping[Ref, Record]
    conditions: Mapping[Key, Condition]
    """For each driven resource, and each removed one that still has objects."""
    statuses: Mapping[Key, Body]
    held: Mapping[Key, str]
    """The digests that deletions wait for."""
    spent: Collection[str]
    notes: list[str]


def drive(
    world: World,
    records: Mapping[Ref, Record],
    approvals: Collection[str],
    access: Access | None,
    commitment: Commitment | None,
) -> Outcome:
    """Without a commitment this is a plan, and without access a plan from the records alone.

    Only intents are saved on the way: the caller saves the outcome.
    """
    agenda = make_agenda(world, records, approvals)
    session = Session(agenda, access, commitment)
    _assign_jobs(session)
    troubles = asyncio.run(_run(session))
    _let_go(session)
    for key, digest in agenda.held.items():
        message = f"deleting this needs approval. To go ahead: reconciler approve {digest}"
        troubles[key].append(Condition.of("Ready", False, "NeedsApproval", message))

    conditions = {
        key: Condition.of("Ready", True, "Ready") for key in world.resources if provider_of(key)
    }
    for key, theirs in troubles.items():
        conditions[key] = min(theirs, key=lambda each: _URGENCY.index(each.reason))
    conditions |= agenda.stopped
    statuses = {key: _status(key, world, session, each) for key, each in conditions.items()}
    changes = sorted(session.changes, key=lambda change: change.resource)
    notes = sorted(session.notes)
    return Outcome(changes, session.records, conditions, statuses, agenda.held, agenda.spent, notes)


def _assign_jobs(session: Session) -> None:
    agenda, removals = session.agenda, Removals(session)
    rollouts = rollouts_in(session)
    going: dict[tuple[object, ...], list[Ref]] = defaultdict(list)

    async def bring_about(ref: Ref, first: list[Ref]) -> Found:
        converging = converge(session, agenda.desired[ref], first, rollouts.get(ref))
        return await removals.withdrawing(ref, converging)

    for ref, record in agenda.obsolete.items():
        session.jobs[ref] = partial(removals.remove, record, rollouts.get(ref))
        going[ref[:2]].append(ref)
    for ref, desired in agenda.desired.items():
        type_ = type_of(desired)
        first = [each for name in type_.awaits_removal_of for each in going[ref.owner, name]]
        if type_.makes_way and ref not in session.records:
            first += going[ref[:2]]
        session.jobs[ref] = partial(bring_about, ref, first)


async def _run(session: Session) -> dict[Key, list[Condition]]:
    refs, results = list(session.jobs), []
    wave = max(1, len(refs)) if session.commitment else _PLANNED_AT_ONCE
    for start in range(0, len(refs), wave):
        tasks = map(session.task, refs[start : start + wave])
        results += await asyncio.gather(*tasks, return_exceptions=True)
    troubles = defaultdict(list)
    for ref, result in zip(refs, results, strict=True):
        if isinstance(result, CloudError | NotReadyError):
            reason = result.reason if isinstance(result, NotReadyError) else "Failed"
            troubles[ref.owner].append(Condition.of("Ready", False, reason, str(result)))
        elif isinstance(result, BaseException):
            raise result
    return troubles


def _let_go(session: Session) -> None:
    """An object stays on record while others of ours are in it, since they are found through it."""
    let_go, records = session.agenda.let_go, session.records
    parents = {record.parent for ref, record in records.items() if ref not in let_go}
    for ref in sorted(let_go - parents):
        session.announce(CloudChange("release", ref.owner, f"{ref.type} {records.pop(ref).name}"))


def _status(key: Key, world: World, session: Session, condition: Condition) -> Body:
    provider, resource = provider_of(key), world.resources.get(key)
    own = (
        provider.status(resource, world, session.records, condition)
        if provider and resource
        else {}
    )
    return own | {"conditions": [condition.to_body(), *own.get("conditions", [])]}
