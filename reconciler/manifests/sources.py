"""The places that manifests are read from."""

import os
import posixpath
import re
import sys
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from reconciler.core.failure import CannotRunError
from reconciler.core.parallel import parallel_map, processes_for
from reconciler.manifests.limits import MAX_FILE_BYTES

if TYPE_CHECKING:
    from reconciler.manifests.git import Blob, Repository

_SUFFIXES = (".yaml", ".yml", ".json")
_USUAL_BYTES = 16384
_FILES_PER_PROCESS = 2000
_DOT_FOLDER = re.compile(r"(?:^|/)\.[^/]*/")


def is_manifest(path: str) -> bool:
    return path.lower().endswith(_SUFFIXES) and not _DOT_FOLDER.search(path)


def folder_named(path: str) -> str:
    """Spell a folder of a repository as Git does. The top is the empty string."""
    folder = posixpath.normpath(path.strip("/") or ".")
    if folder.split("/")[0] == "..":
        raise CannotRunError(f"--path {path} leads out of the repository")
    return "" if folder == "." else folder


class Source(Protocol):
    @property
    def paths(self) -> Collection[str]:
        """The manifests, by their path from the root of the source."""

    def read(self, paths: Sequence[str]) -> Sequence[bytes]:
        """A file past the size limit need only be returned one byte too long."""

    def shown(self, path: str) -> str:
        """The name by which the user knows a file."""


@dataclass(frozen=True)
class Folder:
    root: Path
    paths: Collection[str]

    @classmethod
    def of_paths(cls, named: Sequence[Path]) -> "Folder":
        """List files, whatever they are called, and the manifests in folders."""
        root = Path(os.path.commonpath([path if path.is_dir() else path.parent for path in named]))
        paths: set[str] = set()
        for path in named:
            relative = "".join(f"{part}/" for part in path.relative_to(root).parts)
            paths.update(_walk(str(root), relative) if path.is_dir() else [relative[:-1]])
        return cls(root, paths)

    @classmethod
    def of_clone(cls, clone: "Repository", folder: str) -> "Folder":
        """List what is in a folder of the work tree, tracked or not, unless Git ignores it."""
        pathspec = f":(literal){folder}/" if folder else "."
        listing = clone.text("ls-files", "-zco", "--exclude-standard", "--", pathspec)
        known = {path.removeprefix(f"{folder}/") for path in listing.split("\0")}
        root = clone.path / folder
        folders = {path[: slash + 1] for path in known for slash in _slashes(path)}
        return cls(root, known.intersection(_walk(str(root), "", folders)))

    def read(self, paths: Sequence[str]) -> list[bytes]:
        root, processes = str(self.root), processes_for(len(paths), _FILES_PER_PROCESS)
        return parallel_map(lambda path: _read_file(f"{root}/{path}"), paths, processes)

    def shown(self, path: str) -> str:
        return os.path.join(self.root, path).removeprefix(f"{os.getcwd()}/")


@dataclass(frozen=True)
class Tree:
    repository: "Repository"
    paths: Mapping[str, "Blob"]
    folder: str = ""
    """Where the manifests are in the user's repository."""

    @classmethod
    def of_commit(cls, repository: "Repository", commit: str, folder: str) -> "Tree":
        files = repository.files(commit, folder)
        return cls(repository, {path: files[path] for path in files if is_manifest(path)}, folder)

    def read(self, paths: Sequence[str]) -> list[bytes]:
        blobs = [self.paths[path] for path in paths]
        small = iter(self.repository.read(id_ for id_, size in blobs if size <= MAX_FILE_BYTES))
        too_long = MAX_FILE_BYTES + 1
        return [next(small) if size < too_long else bytes(too_long) for _, size in blobs]

    def shown(self, path: str) -> str:
        return f"{self.folder}/{path}" if self.folder else path


@dataclass(frozen=True)
class Contents:
    """Files that were read already, such as standard input."""

    paths: Mapping[str, bytes]

    def read(self, paths: Sequence[str]) -> list[bytes]:
        return [self.paths[path] for path in paths]

    def shown(self, path: str) -> str:
        return path


def read_stream(name: str) -> bytes:
    """Read a pipe, or standard input for `-`."""
    with nullcontext(sys.stdin.buffer) if name == "-" else open(name, "rb") as stream:
        return stream.read(MAX_FILE_BYTES + 1)


def _slashes(path: str) -> Iterator[int]:
    slash = path.find("/")
    while slash >= 0:
        yield slash
        slash = path.find("/", slash + 1)


def _walk(root: str, folder: str, only: Collection[str] | None = None) -> Iterator[str]:
    """Yield the manifests under a folder. Links are not followed."""
    try:
        entries = list(os.scandir(f"{root}/{folder}"))
    except OSError as error:
        raise CannotRunError(f"cannot read {error.filename}: {error.strerror}") from None
    for entry in entries:
        path = folder + entry.name
        if entry.is_file(follow_symlinks=False) and entry.name.lower().endswith(_SUFFIXES):
            yield path
        elif entry.is_dir(follow_symlinks=False) and not entry.name.startswith("."):
            is_wanted = only is None or f"{path}/" in only
            yield from _walk(root, f"{path}/", only) if is_wanted else ()


def _read_file(path: str) -> bytes:
    try:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            data = os.read(descriptor, _USUAL_BYTES)  # few files need their size asked for
            if len(data) < _USUAL_BYTES:
                return data
            size = min(os.fstat(descriptor).st_size, MAX_FILE_BYTES + 1)
            return os.pread(descriptor, size, 0)
        finally:
            os.close(descriptor)
    except OSError as error:
        raise CannotRunError(f"cannot read {path}: {error.strerror}") from None
