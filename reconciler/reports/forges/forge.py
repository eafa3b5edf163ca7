"""What we need from a forge, and how to reach one. Nothing here knows about CI."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Protocol

from reconciler.state.location import DEFAULT_STATE_BRANCH

ForgeKind = Literal["github", "gitlab", "gitea"]
Outcome = Literal["pending", "success", "failure", "error"]


class ForgeError(Exception):
    """A forge did not do what we asked. The message is one line, and never holds the token."""


class RefusedError(ForgeError):
    """The forge answered, and asking again would not help."""


class UnconfirmedError(ForgeError):
    """The request may or may not have been carried out."""


@dataclass(frozen=True)
class Access:
    """One repository on one forge."""

    kind: ForgeKind
    api_url: str
    repository: str
    """`owner/name`; on GitLab, the project's id or path."""
    token: str = field(repr=False)


class Pipeline(NamedTuple):
    """GitLab keeps a status in a pipeline, whose project and commit need not be the change's."""

    project: str
    commit: str
    id: str


class Status(NamedTuple):
    name: str
    outcome: Outcome
    description: str
    url: str | None = None
    pipeline: Pipeline | None = None


class Comment(NamedTuple):
    id: int
    author: str
    body: str


class Forge(Protocol):
    """A client for one repository. `number` is that of a pull request."""

    comment_limit: int
    """In bytes of UTF-8."""

    def set_status(self, commit: str, status: Status) -> None: ...

    def own_name(self) -> str:
        """Return the author of the comments that this token writes."""

    def head_of(self, number: int) -> str: ...

    def comments(self, number: int) -> Iterator[Comment]:
        """Yield the oldest first."""

    def add_comment(self, number: int, body: str) -> None: ...

    def edit_comment(self, number: int, comment: int, body: str) -> None: ...


def status_name(state_branch: str) -> str:
    """Environments that share a repository each get a status and a comment of their own."""
    return "reconciler" if state_branch == DEFAULT_STATE_BRANCH else f"reconciler ({state_branch})"
