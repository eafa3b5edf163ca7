"""Brings one object to what is wanted: find it, make it if it is missing, mend what differs."""

import secrets
import time

from reconciler.core.change import CloudAction, CloudChange, FieldChange
from reconciler.core.resource import Body
from reconciler.drivers.cloud.calls import BusyError, CloudError, UncertainError
from reconciler.drivers.cloud.objects import Desired, Found, Output, Record, Ref, resolved
from reconciler.drivers.cloud.provider import Place, Request
from reconciler.drivers.cloud.providers import type_of
from reconciler.drivers.cloud.rollout import Rollout
from reconciler.drivers.cloud.session import UNKNOWN, NotReadyError, Session

_MOST_WRITES = 8


async def converge(
    session: Session, desired: Desired, in_the_way: list[Ref], rollout: Rollout | None
) -> Found:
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
    request = Request(place, name, mark, fields, initial)
    return await _Object(session, desired, request, rollout).settle()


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


class _Object:
    def __init__(
        self, session: Session, desired: Desired, request: Request, rollout: Rollout | None
    ) -> None:
        self._rollout = rollout
        self._session = session
        self._desired = desired
        self._request = request
        self._ref, self._type = desired.ref, type_of(desired)
        self._before = session.records.get(desired.ref)
        self._parent_id = request.place.parent.id if request.place.parent else None

    async def settle(self) -> Found:
        if trusted := self._trusted():
            return self._remember(trusted, has_matched=True)
        since = await self._await_operation()
        found = await self._locate(since)
        if found is None and self._before and self._before.id:
            self._session.lost.add(self._ref)
        if self._session.commitment is None:
            return self._plan(found)
        writes, polls, is_new = 0, 0, False
        while True:
            if found:
                self._remember(found)
            doing = found.busy if found else "not listed yet" if is_new else ""
            if found and not doing and not self._differences(found):
                return self._accept(found)
            if not doing:
                if writes == _MOST_WRITES:
                    raise CloudError(f"the {self._ref} does not keep what is written to it")
                try:
                    is_new = found is None
                    written = await (self._update(found) if found else self._create())
                    writes += 1
                    await self._await_operation()
                    found = written or await self._look_again()
                    continue
                except BusyError as error:
                    doing, is_new = str(error), False
            polls += 1
            await self._session.pause(self._ref, doing, polls)
            found = await self._look_again()

    async def _await_operation(self) -> float:
        """Return the time before which a listing may not show what the operation did."""
        record = self._session.records.get(self._ref)
        if record is None or record.operation is None:
            return 0
        polls = 0
        while await self._session.is_under_way(self._desired):
            polls += 1
            await self._session.pause(self._ref, f"waiting for operation {record.operation}", polls)
        return time.monotonic()

    def _accept(self, found: Found) -> Found:
        if found.fault:
            raise CloudError(f"the {self._ref} {found.fault}")
        return self._remember(found, has_matched=True)

    def _refuse_unless_creatable(self) -> None:
        if "create" not in self._desired.allows:
            raise CloudError(
                f"the {self._ref} does not exist, and may not be created. "
                "Adopt one by its id, or allow its creation"
            )

    def _trusted(self) -> Found | None:
        before = self._before
        if self._type.is_watched or before is None or not before.applied:
            return None
        is_same = (before.applied, before.parent_id) == (self._request.fields, self._parent_id)
        return before.last_seen() if is_same else None

    async def _locate(self, since: float) -> Found | None:
        before, adopt, place = self._before, self._desired.adopt, self._request.place
        if before and adopt and before.id not in (None, adopt):
            raise CloudError(f"the {self._ref} is {before.id} already, and cannot become {adopt}")
        if before and self._type.stays_in_scope and before.scope != place.scope:
            await self._refuse_to_move(before)
        elif before and (
            found := await self._session.ours(
                before._replace(account=self._desired.account), place, since
            )
        ):
            if adopt and not self._desired.is_only_observed:  # it may have only observed till now
                self._refuse_if_owned(found)
            return found
        if before and before.id and before.account != self._desired.account:
            raise CloudError(f"the new credentials do not see the {self._ref} {before.id}")
        return await self._adopt()

    async def _refuse_to_move(self, before: Record) -> None:
        if await self._session.ours(before, Place(None, before.scope)):
            raise CloudError(
                f"the {self._ref} is in {before.scope}, and cannot move to "
                f"{self._request.place.scope}. To start anew, remove the resource and add another"
            )

    async def _adopt(self) -> Found | None:
        """Take what is named by id, or is inside an object that we made. Nothing else is ours."""
        session, desired = self._session, self._desired
        listing = await session.listing(desired, self._request.place)
        if desired.adopt and session.commitment is None and desired.adopt not in listing.by_id:
            found = Found(desired.adopt, self._request.name, self._request.fields)
        elif desired.adopt and desired.adopt not in listing.by_id:
            raise CloudError(f"there is no {self._ref.type} {desired.adopt} to adopt")
        elif desired.adopt:
            found = listing.by_id[desired.adopt]
        elif self._request.name in listing.by_name:
            found = listing.by_name[self._request.name]
            if self._type.comes_with_parent:
                return found
            parent = desired.parent and session.agenda.desired.get(desired.parent)
            if not parent or parent.adopt:
                raise CloudError(
                    f"the {self._ref.type} {found.name} exists already (id {found.id}), and is not "
                    "this resource's. Choose another name, or adopt it by its id"
                )
        else:
            return None
        if not desired.is_only_observed:
            self._refuse_if_owned(found)
        self._differences(found)  # refuses what can never match, before it becomes ours to delete
        self._announce("adopt")
        return found

    def _refuse_if_owned(self, found: Found) -> None:
        claim = self._record()._replace(id=found.id)
        if holder := self._session.other_holder(claim, to_adopt=True):
            raise CloudError(f"the {self._ref.type} {found.name} belongs to {holder}")

    async def _look_again(self) -> Found | None:
        record = self._session.records.get(self._ref)
        return record and await self._session.ours(record, self._request.place, time.monotonic())

    def _plan(self, found: Found | None) -> Found:
        if found is None:
            self._refuse_unless_creatable()
            self._announce_creation()
            return Found(UNKNOWN, self._request.name, self._request.fields)
        if differences := self._differences(found):
            self._announce("update", differences)
        return found._replace(fields=found.fields | self._request.fields)

    async def _create(self) -> Found | None:
        """The intent is pushed first, so whatever comes of the call, the next pass can find it."""
        self._refuse_unless_creatable()
        session, request = self._session, self._request
        assert session.access is not None
        if self._rollout:
            await self._rollout.admit_creation(self._ref)
        earlier = session.records.get(self._ref)
        if earlier and any(self._ref in other.needs for other in session.records.values()):
            request = request._replace(is_repair=True)
        session.records[self._ref] = self._record()
        await session.save()
        try:
            found = await session.access.call(self._desired.account, self._type.create, request)
        except UncertainError:
            if (found := await self._look_again()) is None:
                raise
        except CloudError:
            # Surely not made, so the intent must not lay claim to what others make by that name.
            if earlier is None:
                del session.records[self._ref]
            else:
                session.records[self._ref] = earlier
            raise
        self._announce_creation()
        return session.note_operation(self._ref, found)

    async def _update(self, found: Found) -> Found | None:
        assert self._session.access is not None
        call, account = self._session.access.call, self._desired.account
        request = self._request._replace(fields=self._aim(found))
        updated = await call(account, self._type.update, found, request)
        self._announce("update", self._differences(found))
        return self._session.note_operation(self._ref, updated)

    def _aim(self, found: Found) -> Body:
        """Return the wanted fields, with what others have added to the shared ones."""
        applied = self._before.applied if self._before else {}
        fields = dict(self._request.fields)
        for name in self._type.shared & fields.keys():
            foreign = set(found.fields.get(name, ())) - set(applied.get(name, ()))
            fields[name] = sorted({*fields[name], *foreign})
        return fields

    def _differences(self, found: Found) -> tuple[FieldChange, ...]:
        if "update" not in self._desired.allows:
            return ()
        applied = self._before.applied if self._before else {}
        unchanged = {name for name in applied if applied[name] == self._request.fields.get(name)}
        differences = tuple(
            FieldChange(name, found.fields.get(name), wanted, name in unchanged)
            for name, wanted in self._aim(found).items()
            if UNKNOWN in str(wanted)
            or not self._type.matches(name, wanted, found.fields.get(name))
        )
        for name, before, after, _ in differences:
            if name in self._type.immutable:
                raise CloudError(
                    f"{name} of the {self._ref} is {before!r}, and cannot become {after!r}. "
                    "Nothing is replaced: to start anew, remove the resource and add another"
                )
        return differences

    def _record(self) -> Record:
        desired, request = self._desired, self._request
        return Record(
            self._ref,
            desired.account,
            request.mark,
            request.name,
            desired.parent,
            request.place.scope,
            tuple(sorted({*desired.needs, *desired.outlived_by})),
            desired.keep,
            keep_with_owner=self._ref.owner in self._session.agenda.kept_owners,
            parent_id=self._parent_id,
            tenant=self._session.tenant(desired),
        )

    def _remember(self, found: Found, has_matched: bool = False) -> Found:
        """Until it matches, it may still use what it needed before."""
        record = self._record()._replace(
            id=found.id, name=found.name, observed=found.fields, outputs=found.outputs
        )
        if has_matched:
            record = record._replace(applied=self._request.fields)
        elif (before := self._before) and before.id == found.id:
            needs = tuple(sorted({*record.needs, *before.needs}))
            record = record._replace(applied=before.applied, needs=needs)
        self._session.records[self._ref] = record
        return found

    def _announce_creation(self) -> None:
        fields = tuple(
            FieldChange(name, None, value) for name, value in self._request.fields.items()
        )
        self._announce("create", fields, is_drift=bool(self._before and self._before.id))

    def _announce(
        self, action: CloudAction, fields: tuple[FieldChange, ...] = (), is_drift: bool = False
    ) -> None:
        is_drift = is_drift or any(field.is_drift for field in fields)
        subject = f"{self._ref.type} {self._request.name}"
        self._session.announce(CloudChange(action, self._ref.owner, subject, fields, is_drift))
