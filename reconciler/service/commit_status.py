"""Tells the forge what became of the source's newest commit."""

import re

from reconciler.core.credentials import without_credentials
from reconciler.core.failure import CannotRunError
from reconciler.reports.forges.forge import Access, Forge, ForgeError, ForgeKind, Status
from reconciler.reports.words import count
from reconciler.service.board import Board, View
from reconciler.service.loop import News

_API_PATHS = {"github": "api/v3", "gitlab": "api/v4", "gitea": "api/v1"}
_WEB_URL = re.compile(r"(https?://[^/]+)/(.+?)(?:\.git)?/?")
_SSH_URL = re.compile(r"(?:ssh://)?(?:[^@/]+@)?([^:/]+)(?::\d+/|[:/])(.+?)(?:\.git)?/?")


class CommitStatus:
    """A status is sent once, and again only if it changes or could not be delivered."""

    def __init__(self, board: Board, forge: Forge, name: str, link: str | None) -> None:
        self._board, self._forge, self._name, self._link = board, forge, name, link
        self._sent: tuple[str, Status] | None = None

    def __call__(self) -> News:
        view = self._board.view
        if view is None or (news := (view.plan.commit, self._status(view))) == self._sent:
            return News()
        try:
            self._forge.set_status(*news)
        except ForgeError as error:
            raise CannotRunError(f"cannot set the status of {news[0][:12]}: {error}") from None
        self._sent = news
        return News()

    def _status(self, view: View) -> Status:
        head, pending = view.state.head, view.state.ledger.pending
        if head.held:
            words = f"Held: reconciler approve {head.held.digest}"
            return Status(self._name, "pending", words, self._link)
        if head.refused:
            errors, first = count(head.refused.errors, "error"), head.refused.faults[0]
            words = f"Refused: {errors}, first {first.rule} in {first.file}"
            return Status(self._name, "failure", words, self._link)
        words = f"Applied, with {count(len(pending), 'claim')} pending" if pending else "Applied"
        return Status(self._name, "success", words, self._link)


def forge_access(
    kind: ForgeKind, remote: str, api_url: str | None, repository: str | None, token: str
) -> Access:
    """What is not given is taken from the remote's URL."""
    remote = without_credentials(remote)
    if found := _WEB_URL.fullmatch(remote):
        server, path = found.groups()
    elif ":" in remote and (found := _SSH_URL.fullmatch(remote)):
        server, path = f"https://{found[1]}", found[2]
    elif api_url and repository:
        return Access(kind, api_url, repository, token)
    else:
        raise CannotRunError(f"{remote} names no forge; give --forge-api and --forge-repository")
    usual = (
        "https://api.github.com"
        if server == "https://github.com"
        else f"{server}/{_API_PATHS[kind]}"
    )
    return Access(kind, api_url or usual, repository or path, token)
