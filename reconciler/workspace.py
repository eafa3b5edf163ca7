"""Judges what is on the user's disk, offline.

In a clone, what was named is judged with the rest of the manifests, the old objects of a base and
the last fetched leases around it. Anywhere else, what was named is all there is.
"""

import os
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cache, reduce
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from reconciler.allocation.releases import Custody
from reconciler.core.failure import CannotRunError
from reconciler.core.finding import Finding
from reconciler.core.resource import Key, Resource
from reconciler.judge import Context, judge
from reconciler.manifests.clone import clone_top, open_clone
from reconciler.manifests.reader import Reader
from reconciler.manifests.sources import Contents, Folder, Source, Tree, read_stream
from reconciler.reports.report import Report, Summary
from reconciler.revision import Revision
from reconciler.state.location import Location
from reconciler.validation.settings import SETTINGS_FILES

if TYPE_CHECKING:
    from reconciler.manifests.git import Repository
    from reconciler.state.snapshot import State


class Surroundings(NamedTuple):
    base: str | None
    """None for HEAD, which need not exist yet."""
    location: Location
    now: int


class _Root(NamedTuple):
    """A folder of a clone that holds one whole set of manifests."""

    clone: "Repository"
    folder: str
    has_state: bool


def validate(names: Sequence[str], surroundings: Surroundings) -> Report:
    clones, listings = cache(open_clone), cache(Folder.of_clone)
    states = cache(lambda clone: _fetched_state(clone, surroundings.location))
    rooted: dict[_Root, set[str]] = defaultdict(set)
    loose = []
    for name in names:
        path = Path(name).resolve()
        if name != "-" and (top := clone_top(path)):
            root = _root_of(path, clones(top), states(clones(top)))
            if files := _files_under(path, listings(root.clone, root.folder)):
                rooted[root] |= files
                continue
        loose.append(name)

    reports = [
        _judge_in_clone(
            root, listings(root.clone, root.folder), named, states(root.clone), surroundings
        )
        for root, named in rooted.items()
    ]
    if loose and surroundings.base:
        raise CannotRunError(f"--base needs manifests that are in a clone, and {loose[0]} has none")
    if loose:
        revision = Revision.load(_loose_source(loose), Reader())
        findings = judge(revision, Context(surroundings.now)).findings
        reports.append(Report(revision.located(findings), revision.summary()))
    findings = [finding for report in reports for finding in report.findings]
    return Report(findings, reduce(Summary.plus, (report.summary for report in reports)))


def manifests_around(path: Path) -> tuple[Source, Collection[str]]:
    """Return the set of manifests that a path belongs to, and those of them that it names."""
    if top := clone_top(path):
        root = _root_of(path, open_clone(top), None)
        folder = Folder.of_clone(root.clone, root.folder)
        if named := _files_under(path, folder):
            return folder, named
    folder = Folder.of_paths([path if path.is_dir() else path.parent])
    return folder, _files_under(path, folder)


def _fetched_state(clone: "Repository", location: Location) -> "State | None":
    from reconciler.state.fetched import fetched_state

    return fetched_state(clone, location)


def _root_of(path: Path, clone: "Repository", state: "State | None") -> _Root:
    """Take the folder that the state follows, else the nearest with settings, else the top."""
    if state and path.is_relative_to(clone.path / state.head.source.path):
        return _Root(clone, state.head.source.path, True)
    folders = [folder for folder in (path, *path.parents) if folder.is_relative_to(clone.path)]
    settled = (
        folder for folder in folders if any((folder / name).is_file() for name in SETTINGS_FILES)
    )
    root = next(settled, clone.path)
    if state and (followed := clone.path / state.head.source.path).is_relative_to(root):
        if followed.is_relative_to(path):
            return _Root(clone, state.head.source.path, True)
        # Another environment: the widest folder that leaves out the one which the state follows.
        root = [folder for folder in folders if not followed.is_relative_to(folder)][-1]
        root = root if root.is_dir() else root.parent
    return _Root(clone, "/".join(root.relative_to(clone.path).parts), False)


def _files_under(path: Path, folder: Folder) -> set[str]:
    if folder.root.is_relative_to(path):
        return set(folder.paths)
    relative = path.relative_to(folder.root).as_posix()
    if path.is_dir():
        return {file for file in folder.paths if file.startswith(f"{relative}/")}
    return {relative} if relative in folder.paths else set()


def validate_staged(top: Path, folder: str | None, surroundings: Surroundings) -> Report:
    """Judge the commit that is about to be made. Git's variables say which index holds it."""
    from reconciler.manifests.git import Repository

    clone = Repository(top, inherit=True)
    state = _fetched_state(clone, surroundings.location)
    if folder is None:
        folder = state.head.source.path if state else ""
    root = _Root(clone, folder, has_state=state is not None and state.head.source.path == folder)
    staged = Tree.of_commit(clone, clone.text("write-tree"), folder)
    return _judge_in_clone(root, staged, None, state, surroundings)


def _judge_in_clone(
    root: _Root,
    source: Source,
    named: set[str] | None,
    state: "State | None",
    surroundings: Surroundings,
) -> Report:
    reader = Reader()
    revision = Revision.load(source, reader)
    commit = root.clone.commit_of(surroundings.base or "HEAD")
    if surroundings.base and commit is None:
        raise CannotRunError(f"--base {surroundings.base} is not a commit of this clone; fetch it")
    old: Source = Tree.of_commit(root.clone, commit, root.folder) if commit else Contents({})
    base = Revision.load(old, reader, like=revision)
    context = Context(surroundings.now, base.resources)
    if state and root.has_state:
        accepted = cache(lambda: Revision.load(state.accepted, reader, like=base))
        context = context._replace(
            ledger=state.ledger,
            in_clouds=state.in_clouds,
            accepted=accepted,
            in_use=Custody(state.assignments),
        )
        if state.head.refused or state.head.held:
            context = context._replace(old=_without_setback(base, accepted(), revision))

    findings = judge(revision, context).findings
    if named and (elsewhere := [found for found in findings if not _concerns(found, named)]):
        # What is wrong elsewhere is reported only if the named files brought it about.
        undone = Revision.load(
            Contents(_reverted(revision.files, base.files, named)), reader, like=revision
        )
        anyway = {finding.identity for finding in judge(undone, context).findings}
        unrelated = {finding for finding in elsewhere if finding.identity in anyway}
        findings = [finding for finding in findings if finding not in unrelated]
    return Report(revision.located(findings), revision.summary())


def _without_setback(base: Revision, accepted: Revision, revision: Revision) -> dict[Key, Resource]:
    """Return the old objects, such that undoing a change that was never accepted is no change."""
    old = {key: each for key, each in base.resources.items() if key in accepted.resources}
    for key, resource in revision.resources.items():
        if key in old and accepted.resources[key].body == resource.body:
            old[key] = resource
    return old


def _concerns(finding: Finding, named: Collection[str]) -> bool:
    return finding.origin.file in named or bool(finding.related and finding.related.file in named)


def _reverted(
    files: Mapping[str, bytes], base: Mapping[str, bytes], named: Collection[str]
) -> dict[str, bytes]:
    """Undo the changes to the named files. A deleted file cannot be named, so it comes back too."""
    return {**base, **{path: data for path, data in files.items() if path not in named}}


def _loose_source(names: Sequence[str]) -> Source:
    """Root them at the folder that they share, where a `reconciler.yaml` would be."""
    on_disk = [Path(name).resolve() for name in names if name != "-" and not _is_pipe(name)]
    streams = {
        "<stdin>" if name == "-" else name: read_stream(name)
        for name in names
        if name == "-" or _is_pipe(name)
    }
    if not on_disk:
        return Contents(streams)
    folder = Folder.of_paths(on_disk)
    if not streams:
        return folder
    paths = list(folder.paths)
    return Contents(dict(zip(map(folder.shown, paths), folder.read(paths), strict=True)) | streams)


def _is_pipe(name: str) -> bool:
    return os.path.exists(name) and not os.path.isfile(name) and not os.path.isdir(name)
