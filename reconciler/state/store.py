"""The state branch on its remote. The push is the lock: only one child of a commit lands."""

import random
import shlex
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from reconciler.core.credentials import without_credentials
from reconciler.core.failure import CannotRunError
from reconciler.manifests.git import GitError
from reconciler.state.cache import Cache
from reconciler.state.location import Location
from reconciler.state.signatures import is_signed, signature_fault
from reconciler.state.snapshot import State, Update

Result = TypeVar("Result")

SEEN = "refs/seen"
"""In the cache: the newest state that was found intact."""

_RACES = 30
_PUSHES = 3


class Store:
    def __init__(self, location: Location) -> None:
        self.location = location
        self.cache = Cache(location.cache, location)
        self.repository = self.cache.repository
        self._last: State | None = None

    def fetch_state(self) -> State:
        """Return the newest state, or say how to restore it. A failed read is never empty."""
        branch = self.location.state_branch
        with self.cache.locked():
            seen = self.repository.commit_of(SEEN)
            tip = self._fetch_state_tip()
            if tip is None:
                raise CannotRunError(self.explain_missing(seen))
            if seen and not self.repository.descends(tip, seen):
                raise CannotRunError(
                    f"the state branch {branch} was rewound or rewritten: {tip[:12]} does not "
                    f"descend from {seen[:12]}.\n{self._restoring(seen)}\n"
                    f"If the branch was replaced on purpose, delete the cache {self.cache.path}."
                )
            self._check_signature(tip)
            state = self.state_at(tip)
            if tip != seen:
                self.repository.run("update-ref", SEEN, tip)
        return state

    def renew(self) -> None:
        """Call it between passes. It lets go of what the last one had no use for."""
        self.cache.lay_out()
        self.repository.forget_unused()

    def state_at(self, commit: str) -> State:
        """Read a commit that is in the cache. What was read last is not read again."""
        if self._last is None or self._last.commit != commit:
            self._last = State.read(self.repository, commit, self.location.state_branch)
        return self._last

    def write(self, update: Update, state: State | None) -> str:
        """Never make a commit at which those who check signatures would stop."""
        key, signers = self.location.signing_key, self.location.allowed_signers
        if state and not key and is_signed(self.repository, state.commit):
            raise CannotRunError(
                "the state is signed, so this needs --signing-key. Nothing was changed.\n"
                "To do without signatures from now on, run `reconciler init --stop-signing`."
            )
        commit = update.write(self.repository, state, int(time.time()), key)
        if key and signers and signature_fault(self.repository, commit, signers):
            raise CannotRunError(f"{signers} does not list the key {key}. Nothing was changed.")
        return commit

    def _check_signature(self, tip: str) -> None:
        signers = self.location.allowed_signers if self.location.is_state_signed else None
        if signers and (fault := signature_fault(self.repository, tip, signers)):
            raise CannotRunError(
                f"commit {tip[:12]} of the state branch {fault}. Nothing was changed.\n"
                "If you have looked at it and trust it, run `reconciler init --signing-key KEY`."
            )

    @property
    def source_url(self) -> str:
        if not self.location.repo:
            raise CannotRunError("this needs the manifests too; name their repository with --repo")
        return self.location.repo

    def fetch_source(self, branch: str) -> str:
        with self.cache.locked():
            tip = self.cache.fetch(self.source_url, branch, "source")
        if tip is None:
            raise CannotRunError(
                f"{without_credentials(self.location.repo)} has no branch {branch}. "
                "Nothing was changed.\nPush it. If the followed branch has a new name, run "
                "`reconciler init --move --branch NAME`."
            )
        return tip

    def update(self, decide: Callable[[State], tuple[Update, Result]]) -> tuple[str | None, Result]:
        """Commit what `decide` makes of the newest state; if another writer wins, decide again.

        Returns the new commit, or None if there was nothing to change.
        """
        for lost in range(_RACES):
            state = self.fetch_state()
            update, result = decide(state)
            if not update.changes(state):
                return None, result
            commit = self.write(update, state)
            if self.push(commit, state.commit):
                return commit, result
            time.sleep(random.uniform(0, 0.05 * lost))
        raise CannotRunError(f"other writers got to the state first {_RACES} times in a row")

    def push(self, commit: str, parent: str | None) -> bool:
        """Return whether the commit landed; it does not if the branch has left the parent."""
        if not self._send(commit, parent):
            return False
        with self.cache.locked():
            self.repository.run("update-ref", "refs/fetched/state", commit)
            with suppress(GitError):  # another process has seen a later state already
                self.repository.run("update-ref", SEEN, commit, *([parent] if parent else []))
        return True

    def _send(self, commit: str, parent: str | None) -> bool:
        url, branch = self.location.state_repo, self.location.state_branch
        for attempt in range(_PUSHES):
            time.sleep(0.2 * attempt)  # a rival may hold the ref's lock, and not have moved it yet
            try:
                self.cache.push(url, branch, commit, parent)
                return True
            except GitError as error:
                complaint = error
            # The commit may have landed with its reply lost, and others may have built on it since.
            tip = self._tip_after_failed_push()
            if tip != parent:
                return tip is not None and self.repository.descends(tip, commit)
        raise CannotRunError(
            f"{without_credentials(url)} refused the push to {branch}. Nothing was changed.\n"
            f"The reconciler needs the right to push it. Git said:\n{complaint}"
        )

    def _tip_after_failed_push(self) -> str | None:
        try:
            with self.cache.locked():
                return self._fetch_state_tip()
        except CannotRunError as error:
            raise CannotRunError(
                f"{error}\nA push was under way, and either landed whole or not at all. "
                "`reconciler status` will show which."
            ) from None

    def _fetch_state_tip(self) -> str | None:
        return self.cache.fetch(self.location.state_repo, self.location.state_branch, "state")

    def explain_missing(self, seen: str | None) -> str:
        branch, url = self.location.state_branch, without_credentials(self.location.state_repo)
        if seen:
            return f"the state branch {branch} was deleted from {url}.\n{self._restoring(seen)}"
        return (
            f"{url} has no state branch {branch}.\n"
            "If this is a new set-up, run `reconciler init`. If the branch was deleted:\n"
            f"{self.restoring_from_clone}"
        )

    @property
    def restoring_from_clone(self) -> str:
        branch = self.location.state_branch
        return (
            "Run `reconciler status` where the last pass ran, whose cache has every lease.\n"
            "Failing that, run this in the clone that fetched last; later leases are lost:\n"
            f"  git push origin origin/{branch}:refs/heads/{branch}"
        )

    def _restoring(self, seen: str) -> str:
        url = without_credentials(self.location.state_repo)
        refspec = f"{seen}:refs/heads/{self.location.state_branch}"
        command = ["git", f"--git-dir={self.cache.path}", "push", "--force", url, refspec]
        return f"Nothing was changed. To restore the last state seen here:\n  {shlex.join(command)}"
