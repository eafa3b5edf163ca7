"""GitLab's REST API, where a pull request is a merge request and a comment is a note."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from reconciler.reports.forges.api import Api
from reconciler.reports.forges.forge import Access, Comment, RefusedError, Status
from reconciler.reports.words import clipped

_STATES = {"pending": "pending", "success": "success", "failure": "failed", "error": "failed"}
_DESCRIPTION_LIMIT = 255


class GitLab:
    comment_limit = 1_000_000

    def __init__(self, access: Access) -> None:
        self._api = Api(access, {"PRIVATE-TOKEN": access.token})
        self._project = access.repository

    def set_status(self, commit: str, status: Status) -> None:
        """A status joins its pipeline, if it has one.

        On any other commit GitLab would start a pipeline of this status alone, which could then
        stand in for the real one when a merge needs a pipeline to succeed.
        """
        project, commit, pipeline = status.pipeline or (self._project, commit, None)
        fields = {
            "name": status.name,
            "state": _STATES[status.outcome],
            "description": clipped(status.description, _DESCRIPTION_LIMIT),
            "target_url": status.url,
            "pipeline_id": pipeline,
        }
        given = {name: value for name, value in fields.items() if value}
        try:
            self._api.write("POST", f"{_path_of(project)}/statuses/{commit}", given)
        except RefusedError as error:
            is_pending_already = status.outcome == "pending" and "Cannot transition" in str(error)
            if not is_pending_already:
                raise

    def own_name(self) -> str:
        return self._api.read("user", lambda user: str(user["username"]))

    def head_of(self, number: int) -> str:
        return self._api.read(self._merge_request(number), lambda request: str(request["sha"]))

    def comments(self, number: int) -> Iterator[Comment]:
        path = f"{self._merge_request(number)}/notes?per_page=100&order_by=created_at&sort=asc"
        return self._api.read_pages(path, _comment)

    def add_comment(self, number: int, body: str) -> None:
        path = f"{self._merge_request(number)}/notes"
        self._api.write("POST", path, {"body": body}, is_repeatable=False)

    def edit_comment(self, number: int, comment: int, body: str) -> None:
        self._api.write("PUT", f"{self._merge_request(number)}/notes/{comment}", {"body": body})

    def _merge_request(self, number: int) -> str:
        return f"{_path_of(self._project)}/merge_requests/{number}"


def _path_of(project: str) -> str:
    return f"projects/{quote(project, safe='')}"


def _comment(fields: Any) -> Comment:
    return Comment(int(fields["id"]), fields["author"]["username"], fields["body"] or "")
