"""The agent's side: keeps the local copy and the CNI configurations, and reports what is in use."""

import logging
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from reconciler.allocation.convert import NETWORK_KINDS, pool_key
from reconciler.core.failure import CannotRunError
from reconciler.core.files import write_atomically
from reconciler.core.resource import NETWORK_GROUP, Body, Key
from reconciler.drivers.node.cni import local_copy
from reconciler.drivers.node.cni.conflist import Bridge, config_name, conflist
from reconciler.drivers.node.cni.local_copy import Assigned, LocalCopy
from reconciler.drivers.node.cni.offers import offers
from reconciler.revision import Revision
from reconciler.state.snapshot import State

DEFAULT_CNI_DIR = Path("/etc/cni/reconciler.d")
"""Not the runtime's own folder, where the first file becomes the default network of every pod."""

log = logging.getLogger(__name__)


class Workloads:
    def __init__(self, state_dir: Path, node: str, cni_dir: Path | None = None) -> None:
        self._state_dir = state_dir.absolute()
        self._node = node
        self._cni_dir = (cni_dir or DEFAULT_CNI_DIR).absolute()
        self._copied: str | None = None

    def update(self, state: State, accepted: Revision) -> None:
        """Make the local copy say what the state says, in one step."""
        if state.commit == self._copied and local_copy.exists(str(self._state_dir)):
            return
        answers = list(offers(self._node, accepted.resources, state.ledger, state.assignments))
        assigned = {
            Assigned(own.ip, own.network.qualified_name, own.release or "")
            for own in state.assignments.values()
            if own.node == self._node
        }
        poolless = [
            key.qualified_name
            for key, resource in accepted.resources.items()
            if key.group == NETWORK_GROUP and key.kind in NETWORK_KINDS and not pool_key(resource)
        ]
        with self._locked() as copy:
            copy.set_offers(answers)
            copy.set_assigned(assigned)
            copy.set_poolless(poolless)
        self._copied = state.commit

    def configure(self, bridges: Mapping[Key, Bridge]) -> None:
        """Keep one file for each network. Ours are recorded before they are written."""
        with self._locked() as copy:
            ours = {Path(path) for path in copy.configs()}
            wanted = _without_foreign(self._conflists(bridges, copy.poolless()), ours)
            copy.set_configs(map(str, ours | wanted.keys()))
        try:
            _write(wanted, ours)
        except OSError as error:
            hint = "Make the folder writable, or name another with --cni-dir."
            raise CannotRunError(f"cannot write the CNI configurations: {error}\n{hint}") from error
        with self._locked() as copy:
            copy.set_configs(map(str, wanted))

    def report(self) -> Body:
        """The keys `inUse` and `released` of the node's report."""
        with self._locked() as copy:
            in_use = {(attachment.network, attachment.ip) for attachment in copy.attachments()}
            released = {
                own.release
                for own in copy.assigned()
                if own.release and not copy.holder(own.network, own.ip)
            }
        return {
            "inUse": [{"network": _reference(name), "address": ip} for name, ip in sorted(in_use)],
            "released": sorted(released),
        }

    def _conflists(self, bridges: Mapping[Key, Bridge], poolless: set[str]) -> dict[Path, bytes]:
        return {
            self._cni_dir / f"{config_name(network)}.conflist": conflist(
                network, bridge, self._state_dir, has_pool=network.qualified_name not in poolless
            )
            for network, bridge in bridges.items()
        }

    @contextmanager
    def _locked(self) -> Iterator[LocalCopy]:
        self._state_dir.mkdir(parents=True, exist_ok=True)
        try:
            with local_copy.locked(str(self._state_dir)) as copy:
                yield copy
        except sqlite3.Error as error:
            path = self._state_dir / local_copy.FILE
            raise CannotRunError(f"cannot use the local copy of leases, {path}: {error}") from error


def _without_foreign(wanted: dict[Path, bytes], ours: set[Path]) -> dict[Path, bytes]:
    allowed = {}
    for path, content in wanted.items():
        if path in ours or not path.exists() or _holds(path, content):
            allowed[path] = content
        else:
            log.warning("%s is not the agent's, so it stays; remove it to have it written", path)
    return allowed


def _write(wanted: dict[Path, bytes], ours: set[Path]) -> None:
    for path in ours - wanted.keys():
        path.unlink(missing_ok=True)
    for path, content in wanted.items():
        if not _holds(path, content):
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, content)


def _holds(path: Path, content: bytes) -> bool:
    return path.is_file() and path.read_bytes() == content


def _reference(network: str) -> Body:
    namespace, _, name = network.rpartition("/")
    kind = "Network" if namespace else "ClusterNetwork"
    return {"kind": kind, "namespace": namespace, "name": name}
