"""The controller's clone: a bare repository that may be deleted at any time.

Several processes may share one, and any may be killed. So a remote is asked for its tip by name,
objects are fetched with no ref in between, and the few refs that the cache keeps are moved under a
lock that the kernel releases.
"""

import fcntl
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from reconciler.core.credentials import without_credentials
from reconciler.core.failure import CannotRunError
from reconciler.manifests.git import GitError, Repository
from reconciler.state.location import Location
from reconciler.state.remote_access import signing_in

HEADS = "refs/heads/"

_SHA1_DIGITS = 40
_FETCH = ("fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--update-shallow")
_PRUNING = (
    "gc.auto=256",
    "gc.autoPackLimit=8",
    "gc.reflogExpireUnreachable=now",
    "gc.cruftPacks=true",
)
_CONFIG = """\
[core]
bare = true
fsync = loose-object
fsyncMethod = batch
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
    def __init__(self, path: Path, location: Location) -> None:
        self.path, self._location, timeout = path, location, location.timeout
        remedy = f"If this lasts, the cache {path} may be damaged. Delete it: it is only a copy."
        self.repository = Repository(path, bare=True, remedy=remedy, timeout=timeout)
        self._courier = Repository(
            path, bare=True, timeout=timeout
        )  # for calls that fail through the remote
        self.lay_out()

    def lay_out(self) -> None:
        """It may have been deleted at any time."""
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            with self.locked():
                self._make_repository()
        except OSError as error:
            raise CannotRunError(
                f"cannot use the cache {self.path}: {error.strerror}. "
                "Choose another with --cache-dir."
            ) from None

    def _make_repository(self) -> None:
        """Make what is missing of a bare repository. `git init` would follow the user's tastes."""
        for folder in ("objects", "refs"):
            (self.path / folder).mkdir(exist_ok=True)
        for name, text in {"HEAD": "ref: refs/heads/main\n", "config": _CONFIG}.items():
            file = self.path / name
            if not file.exists() or file.read_bytes() != text.encode():
                file.write_text(text)

    @contextmanager
    def locked(self) -> Iterator[None]:
        with (self.path / "turn").open("w") as turn:
            fcntl.flock(turn, fcntl.LOCK_EX)
            for abandoned in [*self.path.glob("*.lock"), *self.path.glob("refs/**/*.lock")]:
                abandoned.unlink(missing_ok=True)
            yield

    def signing_in(self, url: str) -> list[str]:
        return signing_in(self._location, url)

    def branches(self, url: str, pattern: str = "*") -> dict[str, str]:
        """Return the tip of each branch of a remote whose name matches."""
        with _reaching(url):
            listing = self._courier.text(
                *self.signing_in(url), "ls-remote", "--heads", "--", url, HEADS + pattern
            )
        pairs = (line.split("\t") for line in listing.split("\n") if line)
        return {ref.removeprefix(HEADS): tip for tip, ref in pairs}

    def default_branch(self, url: str) -> str | None:
        with _reaching(url):
            listing = self._courier.text(
                *self.signing_in(url), "ls-remote", "--symref", "--", url, "HEAD"
            )
        found = re.match(f"ref: {HEADS}(.+)\tHEAD", listing)
        return found[1] if found else None

    def tip(self, url: str, branch: str) -> str | None:
        return self.branches(url, branch).get(branch)

    def push(self, url: str, branch: str, commit: str, parent: str | None) -> None:
        """Move a branch to a commit, but only from its parent."""
        lease = f"--force-with-lease={HEADS}{branch}:{parent or ''}"
        self._courier.run(
            *self.signing_in(url), "push", "--quiet", lease, "--", url, f"{commit}:{HEADS}{branch}"
        )

    def replace(self, url: str, branch: str, commit: str) -> None:
        """Move a branch to a commit, wherever it is now."""
        self._courier.run(
            *self.signing_in(url), "push", "--quiet", "--", url, f"+{commit}:{HEADS}{branch}"
        )

    def copy(self, url: str, refs: Mapping[str, str]) -> None:
        """Fetch branches into the refs beside them, in one call. Call it with the lock held."""
        refspecs = "".join(f"+{HEADS}{branch}:{ref}\n" for branch, ref in refs.items())
        with _reaching(url):
            options = ("--no-auto-gc", "--stdin")
            self.repository.run(
                *self.signing_in(url), *_FETCH, *options, "--", url, stdin=refspecs.encode()
            )

    def prune(self, older_than: str = "now") -> None:
        """Pack, and drop what no ref leads to, once there is enough of it.

        What others may be writing just now must be spared by its age.
        """
        settings = (word for setting in _PRUNING for word in ("-c", setting))
        self.repository.run(*settings, "gc", "--auto", "--quiet", f"--prune={older_than}")

    def fetch(self, url: str, branch: str, role: str) -> str | None:
        """Return the tip of a branch, with its objects here. Call it with the lock held."""
        kept = f"refs/fetched/{role}"
        for _ in range(3):  # a force-push between asking and fetching takes the tip away
            tip = self.tip(url, branch)
            if tip is None or tip == self.repository.commit_of(kept):
                return tip
            if len(tip) != _SHA1_DIGITS:
                raise CannotRunError(f"{without_credentials(url)} is not a SHA-1 repository")
            self._sweep()
            with _reaching(url):
                self.repository.run(*self.signing_in(url), *_FETCH, "--", url, HEADS + branch)
            with suppress(GitError):
                self.repository.run("update-ref", kept, tip)
                return tip
        raise CannotRunError(f"cannot keep what was fetched in {self.path}. Delete that cache.")

    def _sweep(self) -> None:
        """Drop what calls that were cut short left behind, which may be what fills the disk."""
        for draft in self.path.glob("objects/pack/tmp_*"):
            with suppress(FileNotFoundError):
                if time.time() - draft.stat().st_mtime > self._location.timeout:
                    draft.unlink()


@contextmanager
def _reaching(url: str) -> Iterator[None]:
    try:
        yield
    except GitError as error:
        where = without_credentials(url)
        raise CannotRunError(f"cannot read {where}. Git said:\n{error}") from None
