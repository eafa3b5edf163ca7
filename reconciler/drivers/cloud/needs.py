"""Waits for the objects that one needs, and fills their values into its request."""

import secrets

from reconciler.drivers.cloud.calls import CloudError
from reconciler.drivers.cloud.objects import Desired, Found, Output, Ref, resolved
from reconciler.drivers.cloud.provider import Place, Request
from reconciler.drivers.cloud.session import UNKNOWN, NotReadyError, Session


async def request_for(session: Session, desired: Desired, in_the_way: list[Ref]) -> Request:
    needed = {ref: await _needed(session, ref) for ref in sorted(desired.needs)}
    for ref in in_the_way:
        await session.outcome_of(ref)

    def look_up(output: Output) -> object:
        source = needed[output.ref]
        value = UNKNOWN if source.id == UNKNOWN else source.output(output.name)
        if value is None:
            raise NotReadyError(
                "Waiting", f"the {output.ref} of {output.ref.owner} has no {output.name}"
            )
        if output.index is None or value == UNKNOWN:
            return value
        if output.index >= len(value):
            raise CloudError(
                f"the {output.ref} of {output.ref.owner} has {len(value)} {output.name}, "
                f"so the index {output.index} is too high. Count from 0"
            )
        return value[output.index]

    record = session.records.get(desired.ref)
    place = Place(desired.parent and needed[desired.parent], resolved(desired.scope, look_up))
    mark = record.mark if record else _new_mark(session)
    name, fields, initial = resolved([desired.name, desired.fields, desired.initial], look_up)
    return Request(place, name, mark, fields, initial)


async def _needed(session: Session, ref: Ref) -> Found:
    """An object of a paused or refused resource still serves others, as it was last seen."""
    if ref in session.agenda.desired:
        found = await session.outcome_of(ref)
    else:
        found = session.records[ref].last_seen() if ref in session.records else None
    if found is None:
        raise NotReadyError("Waiting", f"waiting for the {ref} of {ref.owner}")
    return found


def _new_mark(session: Session) -> str:
    state = session.commitment.state_id[:8] if session.commitment else "plan"
    return f"rc-{state}-{secrets.token_hex(6)}"
