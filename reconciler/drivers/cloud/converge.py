"""Brings one object to what is wanted: find it, make it if it is missing, mend what differs."""

import time

from reconciler.drivers.cloud.calls import BusyError, CloudError, UncertainError
from reconciler.drivers.cloud.locate import locate
from reconciler.drivers.cloud.needs import request_for
from reconciler.drivers.cloud.objects import Desired, Found, Ref
from reconciler.drivers.cloud.rollout import Rollout
from reconciler.drivers.cloud.session import UNKNOWN, Session
from reconciler.drivers.cloud.target import Target

_MOST_WRITES = 8


async def converge(
    session: Session, desired: Desired, in_the_way: list[Ref], rollout: Rollout | None
) -> Found:
    target = Target(session, desired, await request_for(session, desired, in_the_way))
    if trusted := target.trusted():
        return target.remember(trusted, has_matched=True)
    since = await _await_operation(target)
    found = await locate(target, since)
    if found is None and target.before and target.before.id:
        target.session.lost.add(target.ref)
    if target.session.commitment is None:
        return _plan(target, found)
    return await _mend(target, found, rollout)


async def _mend(target: Target, found: Found | None, rollout: Rollout | None) -> Found:
    """Write and look again, until the object is at rest and matches."""
    writes, polls, is_new = 0, 0, False
    while True:
        if found:
            target.remember(found)
        doing = found.busy if found else "not listed yet" if is_new else ""
        if found and not doing and not target.differences(found):
            return _accept(target, found)
        if not doing:
            if writes == _MOST_WRITES:
                raise CloudError(f"the {target.ref} does not keep what is written to it")
            try:
                is_new = found is None
                written = await (_update(target, found) if found else _create(target, rollout))
                writes += 1
                await _await_operation(target)
                found = written or await _look_again(target)
                continue
            except BusyError as error:
                doing, is_new = str(error), False
        polls += 1
        await target.session.pause(target.ref, doing, polls)
        found = await _look_again(target)


async def _await_operation(target: Target) -> float:
    """Return the time before which a listing may not show what the operation did."""
    record = target.session.records.get(target.ref)
    if record is None or record.operation is None:
        return 0
    polls = 0
    while await target.session.is_under_way(target.desired):
        polls += 1
        await target.session.pause(target.ref, f"waiting for operation {record.operation}", polls)
    return time.monotonic()


def _accept(target: Target, found: Found) -> Found:
    if found.fault:
        raise CloudError(f"the {target.ref} {found.fault}")
    return target.remember(found, has_matched=True)


def _refuse_unless_creatable(target: Target) -> None:
    if "create" not in target.desired.allows:
        raise CloudError(
            f"the {target.ref} does not exist, and may not be created. "
            "Adopt one by its id, or allow its creation"
        )


async def _look_again(target: Target) -> Found | None:
    record = target.session.records.get(target.ref)
    return record and await target.session.ours(record, target.request.place, time.monotonic())


def _plan(target: Target, found: Found | None) -> Found:
    if found is None:
        _refuse_unless_creatable(target)
        target.announce_creation()
        return Found(UNKNOWN, target.request.name, target.request.fields)
    if differences := target.differences(found):
        target.announce("update", differences)
    return found._replace(fields=found.fields | target.request.fields)


async def _create(target: Target, rollout: Rollout | None) -> Found | None:
    """The intent is pushed first, so whatever comes of the call, the next pass can find it."""
    _refuse_unless_creatable(target)
    session, request = target.session, target.request
    assert session.access is not None
    if rollout:
        await rollout.admit_creation(target.ref)
    earlier = session.records.get(target.ref)
    if earlier and session.is_needed(target.ref):
        request = request._replace(is_repair=True)
    session.note(target.record())
    await session.save()
    try:
        found = await session.access.call(target.desired.account, target.type.create, request)
    except UncertainError:
        if (found := await _look_again(target)) is None:
            raise
    except CloudError:
        # Surely not made, so the intent must not lay claim to what others make by that name.
        if earlier is None:
            del session.records[target.ref]
        else:
            session.note(earlier)
        raise
    target.announce_creation()
    return session.note_operation(target.ref, found)


async def _update(target: Target, found: Found) -> Found | None:
    assert target.session.access is not None
    call, account = target.session.access.call, target.desired.account
    request = target.request._replace(fields=target.aim(found))
    updated = await call(account, target.type.update, found, request)
    target.announce("update", target.differences(found))
    return target.session.note_operation(target.ref, updated)
