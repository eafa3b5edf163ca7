"""Works out, with no call to a cloud, which objects are wanted and which must go."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from reconciler.core.condition import Condition
from reconciler.core.resource import Key, Resource, is_flagged
from reconciler.drivers.cloud.objects import Desired, Record, Ref
from reconciler.drivers.cloud.provider import PausedError, Provider, RefusedError, World
from reconciler.drivers.cloud.providers import provider_of, type_of
from reconciler.drivers.cloud.succession import inherited, renamed
from reconciler.validation.removals import DIGEST_LENGTH
from reconciler.validation.renames import find_renames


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
    agenda = Agenda(renamed(records, find_renames(world.resources)[0]))
    world = world._replace(records=agenda.records)
    for key, resource in sorted(world.resources.items()):
        if provider := provider_of(key):
            _expand(agenda, provider, resource, world)
    agenda.records = inherited(agenda.records, agenda.desired, world.resources)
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
