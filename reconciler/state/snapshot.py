"""The state as one commit holds it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from reconciler.allocation.assignments import Assignments
from reconciler.allocation.ledger import Ledger
from reconciler.core.failure import CannotRunError
from reconciler.core.resource import Key
from reconciler.manifests.git import Blob, Repository
from reconciler.manifests.sources import Tree
from reconciler.state.assignment_files import (
    ASSIGNMENTS,
    changed_assignment_files,
    read_assignments,
)
from reconciler.state.cloud_files import (
    CLOUDS,
    Inventories,
    changed_inventory_files,
    read_inventories,
)
from reconciler.state.commits import is_intact, write_blobs, write_commit
from reconciler.state.control_plane_files import (
    CONTROL_PLANE_FILES,
    ControlPlaneState,
    changed_control_plane_files,
    read_control_plane,
)
from reconciler.state.damage import explain_damage
from reconciler.state.head import HEAD_FILE, Head, check_format, read_head, write_head
from reconciler.state.ledger_files import changed_files, is_ledger_file, read_ledger

ACCEPTED = "accepted/"


@dataclass(frozen=True)
class State:
    repository: Repository
    commit: str
    head: Head
    files: Mapping[str, Blob]

    @classmethod
    def read(cls, repository: Repository, commit: str, branch: str) -> "State":
        files = repository.files(commit)
        head = repository.read([files[HEAD_FILE].id])[0] if HEAD_FILE in files else b""
        check_format(head)
        if not is_intact(repository, commit):
            raise CannotRunError(explain_damage(repository, branch, commit))
        return cls(repository, commit, read_head(head), files)

    @cached_property
    def ledger(self) -> Ledger:
        return read_ledger(self._contents(is_ledger_file))

    @cached_property
    def assignments(self) -> Assignments:
        return read_assignments(self._contents(lambda path: path.startswith(ASSIGNMENTS)))

    @cached_property
    def clouds(self) -> Inventories:
        return read_inventories(self._contents(lambda path: path.startswith(CLOUDS)))

    @cached_property
    def control_plane(self) -> ControlPlaneState:
        return read_control_plane(self._contents(lambda path: path.startswith(CONTROL_PLANE_FILES)))

    @property
    def in_clouds(self) -> set[Key]:
        """The resources that have cloud objects, whether or not they are still in Git."""
        return {key for key, inventory in self.clouds.items() if inventory["objects"]}

    @cached_property
    def accepted(self) -> Tree:
        blobs = {
            path.removeprefix(ACCEPTED): blob
            for path, blob in self.files.items()
            if path.startswith(ACCEPTED)
        }
        return Tree(self.repository, blobs, self.head.source.path)

    def _contents(self, is_wanted: Callable[[str], bool]) -> dict[str, bytes]:
        paths = list(filter(is_wanted, self.files))
        contents = self.repository.read(self.files[path].id for path in paths)
        return dict(zip(paths, contents, strict=True))


@dataclass(frozen=True)
class Update:
    """What a state is to become. A part that is None stays as it is."""

    message: str
    head: Head
    ledger: Ledger | None = None
    accepted: Mapping[str, Blob] | None = None
    assignments: Assignments | None = None
    clouds: Inventories | None = None
    control_plane: ControlPlaneState | None = None

    def changes(self, state: State) -> bool:
        return (
            self.head != state.head
            or (self.ledger is not None and self.ledger != state.ledger)
            or (self.accepted is not None and self.accepted != state.accepted.paths)
            or (self.assignments is not None and self.assignments != state.assignments)
            or (self.clouds is not None and self.clouds != state.clouds)
            or (self.control_plane is not None and self.control_plane != state.control_plane)
        )

    def write(
        self, repository: Repository, state: State | None, now: int, signing_key: Path | None
    ) -> str:
        """Commit the update as a child of the state, and return the commit. No ref moves."""
        blobs = {path: blob.id for path, blob in state.files.items()} if state else {}
        if self.accepted is not None:
            blobs = {path: id_ for path, id_ in blobs.items() if not path.startswith(ACCEPTED)}
            blobs |= {ACCEPTED + path: blob.id for path, blob in self.accepted.items()}
        contents = {HEAD_FILE: write_head(self.head)}
        if state and self.ledger is not None:
            contents |= changed_files(state.ledger, self.ledger)
        if state and self.assignments is not None:
            contents |= changed_assignment_files(state.assignments, self.assignments)
        if state and self.clouds is not None:
            contents |= changed_inventory_files(state.clouds, self.clouds)
        if state and self.control_plane is not None:
            contents |= changed_control_plane_files(state.control_plane, self.control_plane)
        for path in contents:
            blobs.pop(path, None)
        blobs |= write_blobs(repository, {path: data for path, data in contents.items() if data})
        return write_commit(
            repository, state.commit if state else None, blobs, self.message, now, signing_key
        )
