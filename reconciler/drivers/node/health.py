"""Finds out whether a node is still in touch and well."""

import time
from collections.abc import Callable, Collection
from typing import NamedTuple

from reconciler.core.shell import run_shell
from reconciler.manifests.git import GitError
from reconciler.state.store import Store

_PAUSE = 1
_LONGEST_PROBE = 10


class Health(NamedTuple):
    store: Store
    command: str | None
    timeout: float
    """How long links may take to settle. LACP needs some seconds."""

    def complaints(self) -> dict[str, str]:
        """Run each check once, and return what the failing ones say."""
        checks: dict[str, Callable[[], str | None]] = {
            "remote": self._remote,
            "command": self._command,
        }
        return {name: said for name, check in checks.items() if (said := check())}

    def lasting_complaint(self, excused: Collection[str] = ()) -> str | None:
        """Check until all is well or the time is up."""
        deadline = time.monotonic() + self.timeout
        while True:
            said = [text for name, text in self.complaints().items() if name not in excused]
            if not said or time.monotonic() + _PAUSE > deadline:
                return "; ".join(said) or None
            time.sleep(_PAUSE)

    def _remote(self) -> str | None:
        location = self.store.location
        question = ("ls-remote", "--heads", "--", location.state_repo, location.state_branch)
        try:
            self.store.repository.run(
                *self.store.cache.signing_in(location.state_repo),
                *question,
                timeout=min(self.timeout, _LONGEST_PROBE),
            )
        except GitError:
            return "the Git remote did not answer"
        return None

    def _command(self) -> str | None:
        """Its output stays on the node: a report is no place for what a script may print."""
        complaint = run_shell(self.command, self.timeout) if self.command else None
        return complaint and f"the health command {complaint}"
