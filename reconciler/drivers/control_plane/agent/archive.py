"""The backups and the diffs that operations leave on a node."""

import difflib
import shutil
from collections.abc import Mapping
from pathlib import Path

from reconciler.core.files import sync_folder, write_atomically
from reconciler.drivers.control_plane.agent.layout import (
    HOME,
    PKI,
    contents,
    inputs_of,
    kubeconfig_file,
    manifest_file,
)
from reconciler.drivers.control_plane.agent.site import Site
from reconciler.drivers.control_plane.operation import Operation

KEPT = 7
"""For each component, of each."""


def back_up(_: Site, operation: Operation) -> str:
    """A backup appears whole, and is never made twice: by then it would be of the change."""
    component, backup = operation.component, _place("backup", operation)
    if not backup.exists():
        draft = backup.with_name(".draft")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(mode=0o700, parents=True)
        files = [manifest_file(component), *inputs_of(component)]
        files += [PKI / f"{name}.key" for name in component.authorities]
        for file in filter(Path.exists, [*files, *map(kubeconfig_file, component.kubeconfigs)]):
            write_atomically(draft / file.relative_to(HOME), file.read_bytes(), 0o600)
        draft.rename(backup)
        sync_folder(backup.parent)
    for old in _oldest(backup.parent):
        shutil.rmtree(old)
    return str(backup)


def record_diff(operation: Operation, files: Mapping[Path, bytes]) -> Path:
    """It starts from the backup, so that it is whole even if some files were written before."""
    backup, record = _place("backup", operation), Path(f"{_place('diffs', operation)}.diff")
    diffs = (
        diff(file, contents(backup / file.relative_to(HOME)), data) for file, data in files.items()
    )
    write_atomically(record, "".join(diffs).encode(), 0o600)
    for old in _oldest(record.parent):
        old.unlink()
    return record


def diff(file: Path, old: bytes, new: bytes) -> str:
    sides = (side.decode(errors="replace").splitlines(keepends=True) for side in (old, new))
    return "".join(difflib.unified_diff(next(sides), next(sides), str(file), str(file)))


def _place(shelf: str, operation: Operation) -> Path:
    return HOME / "deckhouse" / shelf / operation.component.name / operation.name


def _oldest(folder: Path) -> list[Path]:
    return sorted(folder.iterdir(), key=lambda path: path.stat().st_mtime_ns)[:-KEPT]
