"""Joins the cloud engine to the state: a pass under the lock, or a preview with none."""

from collections.abc import Callable, Collection, Mapping
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from reconciler.allocation.ledger import Ledger
from reconciler.core.failure import CannotRunError
from reconciler.core.resource import Body, Key
from reconciler.drivers.cloud.kinds import DRIVEN_KINDS
from reconciler.loader import Loader
from reconciler.reports.commit_message import cloud_commit_message
from reconciler.reports.report import CloudReport
from reconciler.revision import Revision
from reconciler.state.cloud_files import Inventories
from reconciler.state.lock import Lock, LockedError
from reconciler.state.snapshot import State, Update
from reconciler.state.store import Store

if TYPE_CHECKING:
    from reconciler.drivers.cloud.access import Access
    from reconciler.drivers.cloud.engine import Outcome
    from reconciler.drivers.cloud.objects import Record, Ref


class CloudOptions(NamedTuple):
    secrets_dir: Path | None
    concurrency: int
    cloud_wait: float
    progress: Callable[[str], None]


def has_cloud_work(state: State | None, revision: Revision) -> bool:
    """The engine is slow to import, and most repositories never need it."""
    return bool(state and state.clouds) or any(
        key[:2] in DRIVEN_KINDS for key in revision.resources
    )


def preview_clouds(
    state: State | None, revision: Revision, ledger: Ledger, options: CloudOptions | None
) -> CloudReport | None:
    """Without options, no cloud is asked, and the preview is from what was last observed."""
    if not has_cloud_work(state, revision):
        return None
    from reconciler.drivers.cloud.engine import drive
    from reconciler.drivers.cloud.provider import World
    from reconciler.drivers.cloud.records import records_in

    world = World(revision.resources, ledger, {})
    records, approvals = (records_in(state.clouds), state.head.approvals) if state else ({}, ())
    if options is None:
        return _report(drive(world, records, approvals, None, None), is_preview=True)
    with closing(_access(revision, options, may_write=lambda: False)) as access:
        return _report(drive(world, records, approvals, access, None), is_preview=True)


def carried_over(state: State, revision: Revision, ledger: Ledger) -> Inventories:
    """Note renames and what is to be kept as a revision is accepted: the next may not say so."""
    from reconciler.drivers.cloud.agenda import make_agenda
    from reconciler.drivers.cloud.provider import World
    from reconciler.drivers.cloud.records import inventories_of, records_in

    agenda = make_agenda(World(revision.resources, ledger, {}), records_in(state.clouds), ())
    present = {*revision.resources, *(ref.owner for ref in agenda.records)}
    statuses = {key: each["status"] for key, each in state.clouds.items() if key in present}
    return inventories_of(agenda.records, statuses)


def drive_clouds(store: Store, options: CloudOptions, loader: Loader) -> CloudReport:
    lock = Lock(store.location, "clouds")
    try:
        with lock.held():
            return _drive(store, options, loader, lock)
    except LockedError as error:
        return CloudReport(notes=[f"The clouds were left alone: {error}."], is_preview=False)


def _drive(store: Store, options: CloudOptions, loader: Loader, lock: Lock) -> CloudReport:
    from reconciler.drivers.cloud.engine import drive
    from reconciler.drivers.cloud.provider import World
    from reconciler.drivers.cloud.records import inventories_of, records_in
    from reconciler.drivers.cloud.session import Commitment
    from reconciler.drivers.cloud.succession import with_notes

    state = store.fetch_state()  # under the lock, so that it has the last holder's records
    revision = loader.in_force(state.accepted)
    at_start = records_in(state.clouds)

    def save(
        records: "Mapping[Ref, Record]",
        spent: Collection[str],
        statuses: Mapping[Key, Body],
        message: str,
    ) -> None:
        def decide(newest: State) -> tuple[Update, None]:
            if not lock.may_write():
                raise CannotRunError("the lock on the clouds ran out; the next pass carries on")
            unspent = tuple(each for each in newest.head.approvals if each not in spent)
            head = newest.head._replace(approvals=unspent)
            noted = with_notes(records, at_start, records_in(newest.clouds))
            return Update(message, head, clouds=inventories_of(noted, statuses)), None

        store.update(decide)

    known = {key: inventory["status"] for key, inventory in state.clouds.items()}
    commitment = Commitment(
        state.head.id,
        lambda records, spent: save(records, spent, known, "Record the cloud objects to be made"),
        options.cloud_wait,
        options.progress,
    )
    world = World(revision.resources, state.ledger, {})
    with closing(_access(revision, options, lock.may_write)) as access:
        outcome = drive(world, at_start, state.head.approvals, access, commitment)
    report = _report(outcome, is_preview=False)
    save(outcome.records, outcome.spent, outcome.statuses, cloud_commit_message(report))
    return report


def _access(revision: Revision, options: CloudOptions, may_write: Callable[[], bool]) -> "Access":
    from reconciler.drivers.cloud.access import Access
    from reconciler.drivers.secrets import Secrets

    return Access(Secrets(options.secrets_dir, revision), may_write, options.concurrency)


def _report(outcome: "Outcome", is_preview: bool) -> CloudReport:
    unready = {
        key: each for key, each in sorted(outcome.conditions.items()) if each.status != "True"
    }
    return CloudReport(outcome.changes, unready, outcome.held, outcome.notes, is_preview)
