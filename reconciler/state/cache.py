"""The controller's clone: a bare repository that may be deleted at any time.

Several processes may share one, and any may be killed. So a remote is asked for its tip by name,
objects are fetched with no ref in between, and the few refs that the cache keeps are moved under a
lock that the kernel releases.
"""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from reconciler.core.credentials import without_credentials
from reconciler.core.failure import CannotRunError
from reconciler.manifests.git import GitError, Repository

_CONFIG = """\
[core]
bare = true
hooksPath = /dev/null
protectNTFS = false
protectHFS = false
[gc]
autoDetach = false
[maintenance]
autoDetach = false
[fetch]
recurseSubmodules = false
[push]
followTags = false
"""


class Cache:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            path.mkdir(mode=0o700, parents=True, exist_ok=True)
            with self.locked():
                self.repository = Repository(path, bare=True)
                if not (path / "ready").exists():
                    Repository(path).run("init", "--quiet", "--bare", "--template=")
                    (path / "config").write_text(_CONFIG)
                    (path / "ready").touch()
        except OSError as error:
            raise CannotRunError(
                f"cannot use the cache {path}: {error.strerror}. Choose another with --cache-dir."
            ) from None

    @contextmanager
    def locked(self) -> Iterator[None]:
        with (self.path / "turn").open("w") as turn:
            fcntl.flock(turn, fcntl.LOCK_EX)
            for abandoned in [*self.path.glob("*.lock"), *self.path.glob("refs/**/*.lock")]:
                abandoned.unlink(missing_ok=True)
            yield

    def list_remote(self, url: str, *patterns: str) -> dict[str, str]:
        """Return what each ref points at. For HEAD, that is the name of a branch."""
        with _reaching(url):
            lines = self.repository.text("ls-remote", "--symref", "--", url, *patterns).splitlines()
        pairs = [line.removeprefix("ref: ").split("\t") for line in reversed(lines)]
        return {ref: target for target, ref in pairs}

    def tip(self, url: str, branch: str) -> str | None:
        ref = f"refs/heads/{branch}"
        return self.list_remote(url, ref).get(ref)

    def fetch(self, url: str, branch: str, role: str) -> str | None:
        """Return the tip of a branch, with its objects here. Call it with the lock held."""
        kept = f"refs/fetched/{role}"
        for _ in range(3):  # a force-push between asking and fetching takes the tip away
            tip = self.tip(url, branch)
            if tip is None or tip == self.repository.commit_of(kept):
                return tip
            with _reaching(url):
                options = ("--quiet", "--no-tags", "--no-write-fetch-head")
                self.repository.run("fetch", *options, "--", url, f"refs/heads/{branch}")
            with suppress(GitError):
                self.repository.run("update-ref", kept, tip)
                return tip
        raise CannotRunError(f"cannot keep what was fetched in {self.path}. Delete that cache.")


@contextmanager
def _reaching(url: str) -> Iterator[None]:
    try:
        yield
    except GitError as error:
        where = without_credentials(url)
        raise CannotRunError(
            f"cannot read {where}. Nothing was changed. Git said:\n{error}"
        ) from None
