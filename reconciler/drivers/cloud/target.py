"""One wanted object, set against what the state recorded of it. It calls no cloud."""

from reconciler.core.change import CloudAction, CloudChange, FieldChange
from reconciler.core.resource import Body
from reconciler.drivers.cloud.calls import CloudError
from reconciler.drivers.cloud.objects import Desired, Found, Record
from reconciler.drivers.cloud.provider import Request
from reconciler.drivers.cloud.providers import type_of
from reconciler.drivers.cloud.session import UNKNOWN, Session


class Target:
    def __init__(self, session: Session, desired: Desired, request: Request) -> None:
        self.session, self.desired, self.request = session, desired, request
        self.ref, self.type = desired.ref, type_of(desired)
        self.before = session.records.get(desired.ref)
        self._applied = self.before.applied if self.before else {}
        self._parent_id = request.place.parent.id if request.place.parent else None

    def trusted(self) -> Found | None:
        before = self.before
        if self.type.is_watched or before is None or not before.applied:
            return None
        is_same = (before.applied, before.parent_id) == (self.request.fields, self._parent_id)
        return before.last_seen() if is_same else None

    def aim(self, found: Found) -> Body:
        """Return the wanted fields, with what others have added to the shared ones."""
        fields = dict(self.request.fields)
        for name in self.type.shared & fields.keys():
            foreign = set(found.fields.get(name, ())) - set(self._applied.get(name, ()))
            fields[name] = sorted({*fields[name], *foreign})
        return fields

    def differences(self, found: Found) -> tuple[FieldChange, ...]:
        if "update" not in self.desired.allows:
            return ()
        unchanged = {
            name for name, value in self._applied.items() if value == self.request.fields.get(name)
        }
        differences = tuple(
            FieldChange(name, found.fields.get(name), wanted, name in unchanged)
            for name, wanted in self.aim(found).items()
            if UNKNOWN in str(wanted) or not self.type.matches(name, wanted, found.fields.get(name))
        )
        for name, before, after, _ in differences:
            if name in self.type.immutable:
                raise CloudError(
                    f"{name} of the {self.ref} is {before!r}, and cannot become {after!r}. "
                    "Nothing is replaced: to start anew, remove the resource and add another"
                )
        return differences

    def record(self) -> Record:
        desired, request = self.desired, self.request
        return Record(
            self.ref,
            desired.account,
            request.mark,
            request.name,
            desired.parent,
            request.place.scope,
            tuple(sorted({*desired.needs, *desired.outlived_by})),
            desired.keep,
            keep_with_owner=self.ref.owner in self.session.agenda.kept_owners,
            parent_id=self._parent_id,
            tenant=self.session.tenant(desired),
        )

    def remember(self, found: Found, has_matched: bool = False) -> Found:
        """Until it matches, it may still use what it needed before."""
        record = self.record()._replace(
            id=found.id, name=found.name, observed=found.fields, outputs=found.outputs
        )
        if has_matched:
            record = record._replace(applied=self.request.fields)
        elif (before := self.before) and before.id == found.id:
            needs = tuple(sorted({*record.needs, *before.needs}))
            record = record._replace(applied=before.applied, needs=needs)
        self.session.note(record)
        return found

    def announce_creation(self) -> None:
        fields = tuple(
            FieldChange(name, None, value) for name, value in self.request.fields.items()
        )
        self.announce("create", fields, is_drift=bool(self.before and self.before.id))

    def announce(
        self, action: CloudAction, fields: tuple[FieldChange, ...] = (), is_drift: bool = False
    ) -> None:
        is_drift = is_drift or any(field.is_drift for field in fields)
        subject = f"{self.ref.type} {self.request.name}"
        self.session.announce(CloudChange(action, self.ref.owner, subject, fields, is_drift))
