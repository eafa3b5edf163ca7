"""Keeps records with their objects when a resource, or a part of one, gets another name."""

from collections.abc import Callable, Container, Mapping

from reconciler.core.resource import Key
from reconciler.drivers.cloud.objects import PART_FOR, Desired, Output, Record, Ref, known_id
from reconciler.drivers.cloud.providers import type_of

_NOTES = ("keep", "keep_with_owner", "was_stopped")


def with_notes(
    records: Mapping[Ref, Record], before: Mapping[Ref, Record], after: Mapping[Ref, Record]
) -> dict[Ref, Record]:
    """Give a pass's records the renames and keeps that were accepted from `before` to `after`."""
    earlier = {record.mark: record for record in before.values()}
    later = {record.mark: record for record in after.values()}
    noted, renames = dict(records), {}
    for ref, record in records.items():
        old, new = earlier.get(record.mark, record), later.get(record.mark, record)
        news = {
            name: getattr(new, name) for name in _NOTES if getattr(new, name) != getattr(old, name)
        }
        noted[ref] = record._replace(**news)
        if new.ref.owner not in (old.ref.owner, ref.owner):
            renames[ref.owner] = new.ref.owner
    return renamed(noted, renames)


def renamed(records: Mapping[Ref, Record], renames: Mapping[Key, Key]) -> dict[Ref, Record]:
    if not renames:
        return dict(records)
    owners = {ref.owner for ref in records}
    due = {former: new for former, new in renames.items() if new not in owners}
    spelt = {str(former): str(new) for former, new in due.items()}

    def moved(ref: Ref) -> Ref:
        part, joint, other = ref.part.partition(PART_FOR)
        return Ref(due.get(ref.owner, ref.owner), ref.type, part + joint + spelt.get(other, other))

    return _moved(records, moved)


def inherited(
    records: Mapping[Ref, Record], wanted: Mapping[Ref, Desired], present: Container[Key]
) -> dict[Ref, Record]:
    """Pass each record on to the wanted object that is the same one under another name."""
    passed = renamed(records, _heirs(records, wanted, present))
    parts = _new_parts(passed, wanted)
    return _moved(passed, lambda ref: parts.get(ref, ref)) if parts else passed


def _heirs(
    records: Mapping[Ref, Record], wanted: Mapping[Ref, Desired], present: Container[Key]
) -> dict[Key, Key]:
    """A removed resource whose object a new one names by its id was renamed, not deleted."""

    def scope_of(each: Desired | Record) -> object:
        scope = each.scope if type_of(each).stays_in_scope else None
        if not isinstance(scope, Output):
            return scope
        return known_id(scope, records, wanted[scope.ref].adopt if scope.ref in wanted else None)

    adopters = {
        (ref.owner.kind, ref.type, desired.account, scope_of(desired), desired.adopt): ref.owner
        for ref, desired in wanted.items()
        if desired.adopt and desired.parent is None
    }
    return {
        ref.owner: heir
        for ref, record in records.items()
        if ref.owner not in present and not (record.keep or record.keep_with_owner)
        if (
            heir := adopters.get(
                (ref.owner.kind, ref.type, record.account, scope_of(record), record.id or "")
            )
        )
    }


def _new_parts(records: Mapping[Ref, Record], wanted: Mapping[Ref, Desired]) -> dict[Ref, Ref]:
    """Pair each object that is no longer wanted with a new one that is the same by `known_by`."""
    newcomers = {
        (ref[:2], desired.fields[name]): ref
        for ref, desired in wanted.items()
        if ref not in records and (name := type_of(desired).known_by)
    }
    return {
        ref: newcomer
        for ref, record in records.items()
        if ref not in wanted and (name := type_of(record).known_by)
        if (newcomer := newcomers.get((ref[:2], record.observed.get(name))))
    }


def _moved(records: Mapping[Ref, Record], moved: Callable[[Ref], Ref]) -> dict[Ref, Record]:
    return {
        moved(ref): record._replace(
            ref=moved(ref),
            parent=record.parent and moved(record.parent),
            needs=tuple(sorted(map(moved, record.needs))),
        )
        for ref, record in records.items()
    }
