"""Works out, with no call to a cloud, which objects are wanted and which must go."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field

from reconciler.core.condition import Condition
from reconciler.core.resource import Key, Resource, is_flagged
from reconciler.drivers.cloud.objects import PART_FOR, Desired, Output, Record, Ref
from reconciler.drivers.cloud.provider import PausedError, Provider, RefusedError, World
from reconciler.drivers.cloud.providers import provider_of, type_of
from reconciler.validation.removals import DIGEST_LENGTH
from reconciler.validation.renames import find_renames

_NOTES = ("keep", "keep_with_owner", "was_stopped")


@dataclass
class Agenda:
    records: dict[Ref, Record]
    """The state's, under the present names of their resources."""
    desired: dict[Ref, Desired] = field(default_factory=dict)
    obsolete: dict[Ref, Record] = field(default_factory=dict)
    let_go: set[Ref] = field(default_factory=set)
    kept_owners: set[Key] = field(default_factory=set)
    stopped: dict[Key, Condition] = field(default_factory=dict)
    """Resources whose objects all stay as they are."""
    held: dict[Key, str] = field(default_factory=dict)
    """The digest that lets a resource's obsolete objects go, where one holds data."""
    spent: set[str] = field(default_factory=set)


def make_agenda(world: World, records: Mapping[Ref, Record], approvals: Collection[str]) -> Agenda:
    agenda = Agenda(_renamed(records, find_renames(world.resources)[0]))
    world = world._replace(records=agenda.records)
    for key, resource in sorted(world.resources.items()):
        if provider := provider_of(key):
            _expand(agenda, provider, resource, world)
    agenda.records = _renamed(agenda.records, _heirs(agenda, world))
    if parts := _new_parts(agenda):
        agenda.records = _moved(agenda.records, lambda ref: parts.get(ref, ref))
    for owner, theirs in _sort_out(agenda, world).items():
        _condemn(agenda, owner, theirs, approvals)
    return agenda


def _sort_out(agenda: Agenda, world: World) -> dict[Key, list[Record]]:
    """Settle what becomes of each record. Return those whose deletion may need approval."""
    unwanted: dict[Key, list[Record]] = defaultdict(list)
    still_wanted = {ref[:2] for ref in agenda.desired}
    for ref, record in agenda.records.items():
        if ref.owner in world.resources:  # noted now, since the cloud may be out of reach
            keep = agenda.desired[ref].keep if ref in agenda.desired else record.keep
            record = record._replace(
                keep=keep,
                keep_with_owner=ref.owner in agenda.kept_owners,
                was_stopped=ref.owner in agenda.stopped,
            )
            agenda.records[ref] = record
        if ref in agenda.desired:
            agenda.records[ref] = record._replace(is_approved=False)
        elif ref.owner in agenda.stopped:
            continue
        elif record.keep or (record.keep_with_owner and ref.owner not in world.resources):
            agenda.let_go.add(ref)
        elif ref[:2] in still_wanted and type_of(record).is_interchangeable:
            agenda.obsolete[ref] = record
        else:
            unwanted[ref.owner].append(record)
    return unwanted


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
    return _renamed(noted, renames)


def _expand(agenda: Agenda, provider: Provider, resource: Resource, world: World) -> None:
    if is_flagged(resource, "keep"):
        agenda.kept_owners.add(resource.key)
    try:
        if is_flagged(resource, "paused"):
            raise PausedError
        agenda.desired |= {each.ref: each for each in provider.expand(resource, world)}
    except PausedError:
        agenda.stopped[resource.key] = Condition("Ready", "Unknown", "Paused")
    except RefusedError as error:
        agenda.stopped[resource.key] = Condition.of("Ready", False, "Refused", str(error))


def _condemn(agenda: Agenda, owner: Key, records: list[Record], approvals: Collection[str]) -> None:
    undecided = (each for each in records if not each.is_approved)
    precious = [each for each in undecided if type_of(each).holds_data or each.was_stopped]
    digest = _digest(precious)
    if precious and digest not in approvals:
        agenda.held[owner] = digest
        return
    agenda.spent |= {digest} if precious else set()
    for record in records:
        agenda.obsolete[record.ref] = agenda.records[record.ref] = record._replace(is_approved=True)


def _digest(records: Iterable[Record]) -> str:
    """Marks are never reused, so an approval cannot reach a later object of the same name."""
    marks = " ".join(sorted(record.mark for record in records))
    return hashlib.sha256(marks.encode()).hexdigest()[:DIGEST_LENGTH]


def _renamed(records: Mapping[Ref, Record], renames: Mapping[Key, Key]) -> dict[Ref, Record]:
    if not renames:
        return dict(records)
    owners = {ref.owner for ref in records}
    due = {former: new for former, new in renames.items() if new not in owners}
    spelt = {str(former): str(new) for former, new in due.items()}

    def moved(ref: Ref) -> Ref:
        part, joint, other = ref.part.partition(PART_FOR)
        return Ref(due.get(ref.owner, ref.owner), ref.type, part + joint + spelt.get(other, other))

    return _moved(records, moved)


def _heirs(agenda: Agenda, world: World) -> dict[Key, Key]:
    """A removed resource whose object a new one names by its id was renamed, not deleted."""

    def scope_of(each: Desired | Record) -> object:
        scope = each.scope if type_of(each).stays_in_scope else None
        if isinstance(scope, Output) and scope.ref in agenda.desired:
            scope = agenda.desired[scope.ref].adopt or scope
        if isinstance(scope, Output) and scope.ref in agenda.records:
            return agenda.records[scope.ref].id
        return scope

    adopters = {
        (ref.owner.kind, ref.type, desired.account, scope_of(desired), desired.adopt): ref.owner
        for ref, desired in agenda.desired.items()
        if desired.adopt and desired.parent is None
    }
    return {
        ref.owner: heir
        for ref, record in agenda.records.items()
        if ref.owner not in world.resources and not (record.keep or record.keep_with_owner)
        if (
            heir := adopters.get(
                (ref.owner.kind, ref.type, record.account, scope_of(record), record.id or "")
            )
        )
    }


def _new_parts(agenda: Agenda) -> dict[Ref, Ref]:
    """Pair each object that is no longer wanted with a new one that is the same by `known_by`."""
    newcomers = {
        (ref[:2], desired.fields[name]): ref
        for ref, desired in agenda.desired.items()
        if ref not in agenda.records and (name := type_of(desired).known_by)
    }
    return {
        ref: newcomer
        for ref, record in agenda.records.items()
        if ref not in agenda.desired and (name := type_of(record).known_by)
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
