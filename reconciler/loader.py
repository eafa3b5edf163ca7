"""Loads one revision after another, and does again only what their differences call for."""

import threading
from collections.abc import Mapping

from reconciler.core.failure import CannotRunError
from reconciler.manifests.git import Blob
from reconciler.manifests.reader import Reader
from reconciler.manifests.sources import Tree
from reconciler.revision import Revision
from reconciler.validation.admission import Verdicts


class Loader:
    """It remembers two revisions, the newest and the accepted one. Threads may share it."""

    def __init__(self, verdicts: Verdicts | None = None) -> None:
        self.reader, self.verdicts = Reader(), verdicts
        self._newest: Revision | None = None
        self._accepted: tuple[Mapping[str, Blob], Revision] | None = None
        self._lock = threading.RLock()

    def load(self, tree: Tree) -> Revision:
        with self._lock:
            self._newest = Revision.load(tree, self.reader, like=self._newest)
            self.reader.keep_only(tree.paths, self._accepted[0] if self._accepted else ())
            return self._newest

    def accepted(self, tree: Tree, likely: Revision | None = None) -> Revision:
        """A revision with the same manifests stands for it, though it has other files too."""
        with self._lock:
            if self._accepted is None or self._accepted[0] != tree.paths:
                likely = likely or self._newest
                is_same = likely is not None and manifest_blobs(likely) == tree.paths
                self._accepted = tree.paths, likely if likely and is_same else self.load(tree)
            return self._accepted[1]

    def in_force(self, tree: Tree) -> Revision:
        """Return what a driver is to act on. What cannot be read would seem to have left Git."""
        revision = self.accepted(tree)
        if revision.findings:
            fault = revision.findings[0]
            raise CannotRunError(
                f"this release cannot read the accepted {fault.origin.file}: {fault.message}"
            )
        return revision


def manifest_blobs(revision: Revision) -> dict[str, Blob]:
    assert isinstance(revision.source, Tree)
    blobs = revision.source.paths
    return {path: blobs[path] for path in revision.manifest_files()}
