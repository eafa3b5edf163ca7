"""An expiring lock on a branch of its own, which one process at a time holds.

Its holder starts no write past half the lock's life. The other half is for a request in flight and
for clocks that differ.
"""

import fcntl
import hashlib
import json
import secrets
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from reconciler.core.failure import CannotRunError
from reconciler.core.times import format_time, parse_time
from reconciler.manifests.git import GitError
from reconciler.state.cache import Cache
from reconciler.state.commits import write_blobs, write_commit
from reconciler.state.location import Location

LIFE = 180

_FILE = "lock.json"


class LockedError(Exception):
    """Another process holds the lock."""


class Lock:
    def __init__(self, location: Location, name: str) -> None:
        self._url = location.state_repo
        self._branch = f"reconciler/locks/{name}{location.node_suffix}"
        self._cache = Cache(location.cache / f"lock-{name}", location)
        self._commit: str | None = None
        self._renewed = -float("inf")

    def may_write(self) -> bool:
        return time.monotonic() - self._renewed < LIFE / 2

    @contextmanager
    def held(self) -> Iterator[None]:
        with self._local_turn() as holder:
            self._take(holder)
            stop = threading.Event()
            keeper = threading.Thread(target=self._keep, args=(holder, stop), daemon=True)
            keeper.start()
            try:
                yield
            finally:
                stop.set()
                keeper.join()
                self._renewed = -float("inf")
                with suppress(GitError):  # it will expire
                    self._cache.push(self._url, self._branch, "", self._commit)
                self._cache.prune()

    @contextmanager
    def _local_turn(self) -> Iterator[str]:
        """Yield this cache's name as a holder. The kernel frees the turn when a process dies."""
        with (self._cache.path / "holder").open("a+") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise LockedError("another process on this machine has the lock") from None
            # A cache that was copied to another machine must not pass for this one.
            if file.tell() == 0:
                file.write(secrets.token_hex(8))
            file.seek(0)
            yield f"{file.read()}-{hashlib.sha256(socket.gethostname().encode()).hexdigest()[:8]}"

    def _take(self, holder: str) -> None:
        """A lock in this cache's name was left by a process that is dead, so it need not expire."""
        with self._cache.locked():
            self._commit = self._cache.fetch(self._url, self._branch, "lock")
        if self._commit:
            other, expiry = self._read(self._commit)
            if other != holder and time.time() < expiry:
                until = format_time(expiry)
                raise LockedError(f"another process has the lock, or had until {until}")
        try:
            self._renew(holder)
        except GitError as error:
            if self._cache.tip(self._url, self._branch) != self._commit:
                raise LockedError("another process has just taken the lock") from None
            raise CannotRunError(f"cannot push {self._branch}. Git said:\n{error}") from None

    def _read(self, commit: str) -> tuple[str, int]:
        try:
            lock = json.loads(self._cache.repository.read([f"{commit}:{_FILE}"])[0])
            return lock["holder"], parse_time(lock["expires"])
        except (GitError, ValueError, KeyError, TypeError):
            raise CannotRunError(f"the branch {self._branch} is not a lock. Delete it.") from None

    def _renew(self, holder: str) -> None:
        began, now = time.monotonic(), int(time.time())
        repository = self._cache.repository
        lock = json.dumps({"holder": holder, "expires": format_time(now + LIFE)}).encode()
        commit = write_commit(repository, None, write_blobs(repository, {_FILE: lock}), "Lock", now)
        try:
            self._cache.push(self._url, self._branch, commit, self._commit)
        except GitError:
            if self._cache.tip(self._url, self._branch) != commit:  # else only the reply was lost
                raise
        self._commit, self._renewed = commit, began

    def _keep(self, holder: str, stop: threading.Event) -> None:
        while not stop.wait(LIFE / 6):
            with suppress(CannotRunError):  # `may_write` turns false if this goes on
                self._renew(holder)
