"""Who held an address when, from the commits of the state branch."""

from dataclasses import dataclass

from reconciler.allocation.ledger import Lease
from reconciler.core.resource import Key
from reconciler.state.ledger_files import LEASES, lease_file_name, read_leases
from reconciler.state.snapshot import State


@dataclass
class Tenure:
    """The time for which one claim held the address in one network."""

    claim: Key
    network: Key
    leased: int
    commit: str
    """The commit of the state that leased it."""
    orphaned: int | None = None
    ended: int | None = None


def history_of(state: State, address: int) -> list[Tenure]:
    """Return the tenures in every network, oldest first."""
    tenures: list[Tenure] = []
    running: dict[str, Tenure] = {}
    versions = _versions(state, f":(glob){LEASES}**/{lease_file_name(address)}")
    state.repository.read(blob for *_, blob in versions if blob)
    for commit, time, path, blob in versions:
        leases = read_leases(path, state.repository.read([blob])[0]) if blob else []
        lease = next((lease for lease in leases if lease.address == address), None)
        tenure = running.pop(path, None)
        if tenure and lease and _continues(tenure, lease):
            tenure.orphaned = lease.orphaned
            running[path] = tenure
            continue
        if tenure:
            tenure.ended = time
        if lease:
            running[path] = Tenure(lease.claim, lease.network, time, commit, lease.orphaned)
            tenures.append(running[path])
    return tenures


def _continues(tenure: Tenure, lease: Lease) -> bool:
    """A claim that comes back for its orphaned lease starts a new tenure."""
    has_come_back = tenure.orphaned is not None and lease.orphaned is None
    return lease.claim == tenure.claim and not has_come_back


def _versions(state: State, pathspec: str) -> list[tuple[str, int, str, str | None]]:
    """List commit, time, path and blob for each change to the matching files, oldest first."""
    raw = ("--raw", "--no-abbrev", "--no-renames", "--root", "--format=%H %ct")
    sealed = ("--basic-regexp", "--grep=^Seal: ")
    whatever_the_settings = ("--no-follow", "--no-show-signature")
    log = state.repository.text(
        "log", "--reverse", *raw, *sealed, *whatever_the_settings, state.commit, "--", pathspec
    )
    versions = []
    commit, time = "", "0"
    for line in filter(None, log.splitlines()):
        if line.startswith(":"):
            details, path = line.split("\t")
            *_, blob, status = details.split()
            versions.append((commit, int(time), path, None if status == "D" else blob))
        else:
            commit, time = line.split()
    return versions
