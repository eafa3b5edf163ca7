"""Runs Git. The only module that imports GitPython, which is slow to start."""

import os
import re
import signal
import subprocess
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from reconciler.core.credentials import without_credentials
from reconciler.core.failure import CannotRunError

TIMEOUT = 300
"""Seconds after which a call to Git is given up."""

# Git sets these for a hook. They would turn a call meant for another repository onto the hook's.
_REPOSITORY_VARIABLES = (
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_DIR",
    "GIT_GRAFT_FILE",
    "GIT_INDEX_FILE",
    "GIT_NAMESPACE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_QUARANTINE_PATH",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
)
_ENVIRONMENT = {
    "GIT_TERMINAL_PROMPT": "0",
    "GCM_INTERACTIVE": "never",
    "SSH_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GIT_LITERAL_PATHSPECS": "0",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_OPTIONAL_LOCKS": "0",
}
_REGULAR_FILES = (b"100644", b"100755")


class GitError(CannotRunError):
    """Git failed. The message is what it said, without credentials."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.output = b""


class Blob(NamedTuple):
    id: str
    size: int


class Repository:
    def __init__(
        self,
        path: Path,
        *,
        bare: bool = False,
        inherit: bool = False,
        remedy: str = "",
        timeout: float = TIMEOUT,
    ) -> None:
        """With `inherit`, the repository is the one that Git's variables name, as in a hook.

        The `remedy` is added to every error.
        """
        try:
            from git import Git
        except ImportError as error:
            raise CannotRunError("Git is needed, and was not found on PATH") from error
        self.path = path
        self._remedy, self._timeout = remedy, timeout
        self._git = Git(path)
        unset = [] if inherit else [name for name in _REPOSITORY_VARIABLES if name in os.environ]
        self._prefix = ["env", *(f"-u{name}" for name in unset)] if unset else []
        self._command = ["git", f"--git-dir={path}"] if bare else ["git"]
        self._contents: dict[str, bytes] = {}
        self._earlier: dict[str, bytes] = {}

    def run(
        self,
        *arguments: str,
        stdin: bytes = b"",
        env: Mapping[str, str] = {},
        timeout: float | None = None,
    ) -> bytes:
        timeout = timeout or self._timeout
        # `env -u` would drop the caller's own values too, so it is given them again.
        again = [f"{name}={value}" for name, value in env.items()] if self._prefix else []
        handle = self._git.execute(
            [*self._prefix, *again, *self._command, *arguments],
            istream=subprocess.PIPE,
            as_process=True,
            env={**_ENVIRONMENT, **env},
            # With no terminal, nothing can prompt; and Ctrl-C never stops Git with a lock taken.
            start_new_session=True,
        )
        process = handle.proc
        assert process is not None
        try:
            output, complaint = process.communicate(stdin, timeout=timeout)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()
            raise GitError(f"Git did not finish within {timeout:g} seconds") from None
        if process.returncode:
            error = self._error(complaint.decode(errors="replace"), process.returncode)
            error.output = output
            raise error
        return bytes(output)

    def _error(self, message: str, status: int | None = None) -> GitError:
        return GitError(f"{without_credentials(message.strip())}\n{self._remedy}".strip(), status)

    def text(self, *arguments: str, stdin: bytes = b"", env: Mapping[str, str] = {}) -> str:
        return os.fsdecode(self.run(*arguments, stdin=stdin, env=env)).removesuffix("\n")

    def commit_of(self, revision: str) -> str | None:
        """Return the commit that a revision names, or None if there is no such thing."""
        query = os.fsencode(f"{revision}^{{commit}}\n")
        answer = self.text("cat-file", "--batch-check=%(objectname)", stdin=query)
        return answer if re.fullmatch("[0-9a-f]+", answer) else None

    def descends(self, commit: str, ancestor: str) -> bool:
        if commit == ancestor:
            return True
        if self.commit_of(ancestor) is None:
            return False
        try:  # `rev-list` trusts the dates of commits, and is wrong after a clock steps back
            self.run("merge-base", "--is-ancestor", ancestor, commit)
        except GitError as error:
            if error.status != 1:
                raise
            return False
        return True

    def files(self, commit: str, folder: str = "") -> dict[str, Blob]:
        """List the regular files under a folder of a commit, by their path from that folder."""
        prefix = os.fsencode(f"{folder}/") if folder else b""
        only = [f":(literal){folder}/"] if folder else []
        files = {}
        for entry in self.run("ls-tree", "-rlz", "--full-tree", commit, *only).split(b"\0")[:-1]:
            details, path = entry.split(b"\t", 1)
            mode, _, blob, size = details.split()
            if mode not in _REGULAR_FILES:
                continue
            if not size.isdigit():
                raise self._error(
                    f"{os.fsdecode(path)} of commit {commit} is missing from {self.path}"
                )
            files[os.fsdecode(path.removeprefix(prefix))] = Blob(blob.decode(), int(size))
        return files

    def read(self, ids: Iterable[str]) -> list[bytes]:
        """Return the contents of objects, asking Git once for all that were not read before."""
        ids = list(ids)
        if earlier := self._earlier:
            self._contents |= {id_: earlier[id_] for id_ in ids if id_ in earlier}
        unread = [id_ for id_ in dict.fromkeys(ids) if id_ not in self._contents]
        if unread:
            query = "\n".join([*unread, ""]).encode()
            stream = self.run("cat-file", "--batch=%(objectsize)", "--buffer", stdin=query)
            position = 0
            for id_ in unread:
                start = stream.index(b"\n", position) + 1
                size = stream[position : start - 1]
                if not size.isdigit():
                    raise self._error(f"object {id_} is missing from {self.path}")
                self._contents[id_] = stream[start : start + int(size)]
                position = start + int(size) + 1
        return [self._contents[id_] for id_ in ids]

    def forget_unused(self) -> None:
        """Let go of the objects that were not asked for since the call before."""
        self._earlier, self._contents = self._contents, {}
