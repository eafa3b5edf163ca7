"""GitHub's REST API, and the dialect of it that Gitea and Forgejo speak."""

from collections.abc import Iterator
from typing import Any, ClassVar
from urllib.parse import quote

from reconciler.reports.forges.api import Api
from reconciler.reports.forges.forge import Access, Comment, RefusedError, Status
from reconciler.reports.words import clipped

_DESCRIPTION_LIMIT = 140


class Gitea:
    """The part of GitHub's API that all three have."""

    comment_limit = 65_535  # fits both GitHub's limit and a text column of MySQL
    _headers: ClassVar[dict[str, str]] = {}

    def __init__(self, access: Access) -> None:
        self._api = Api(access, {"Authorization": f"Bearer {access.token}", **self._headers})
        self._repository = f"repos/{quote(access.repository)}"

    def set_status(self, commit: str, status: Status) -> None:
        fields = {
            "context": status.name,
            "state": status.outcome,
            "description": clipped(status.description, _DESCRIPTION_LIMIT),
            "target_url": status.url,
        }
        self._api.write("POST", f"{self._repository}/statuses/{commit}", fields)

    def own_name(self) -> str:
        return self._api.read("user", lambda user: str(user["login"]))

    def head_of(self, number: int) -> str:
        path = f"{self._repository}/pulls/{number}"
        return self._api.read(path, lambda pull: str(pull["head"]["sha"]))

    def comments(self, number: int) -> Iterator[Comment]:
        path = f"{self._repository}/issues/{number}/comments?per_page=100"
        return self._api.read_pages(path, _comment)

    def add_comment(self, number: int, body: str) -> None:
        path = f"{self._repository}/issues/{number}/comments"
        self._api.write("POST", path, {"body": body}, is_repeatable=False)

    def edit_comment(self, number: int, comment: int, body: str) -> None:
        self._api.write("PATCH", f"{self._repository}/issues/comments/{comment}", {"body": body})


class GitHub(Gitea):
    _headers: ClassVar[dict[str, str]] = {
        "Accept": "application/vnd.github+json",
        "X-GitHub-Api-Version": "2022-11-28",
    }

    def own_name(self) -> str:
        """The token of a job or an app may not read /user, but GraphQL tells it who it is."""
        try:
            return super().own_name()
        except RefusedError:
            # At the top on github.com, and beside /api/v3 on Enterprise Server.
            return self._api.read(
                "../graphql",
                lambda answer: str(answer["data"]["viewer"]["login"]),
                {"query": "{ viewer { login } }"},
            )


def _comment(fields: Any) -> Comment:
    author = fields["user"]["login"] if fields["user"] else ""  # none once the account is deleted
    return Comment(int(fields["id"]), author, fields["body"] or "")
