"""Publishes a check from its CI job: the status, the comment and the job summary.

Each is tried whatever became of the others, and none can change the result of the check.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property

from reconciler.reports import markdown
from reconciler.reports.forges.comment import keep_comment
from reconciler.reports.forges.forge import Forge, ForgeError, Outcome, RefusedError, Status
from reconciler.reports.forges.job import TOKEN_VARIABLE, Job
from reconciler.reports.report import Report
from reconciler.reports.words import headline

_SUMMARY_LIMIT = 1024 * 1024
_COULD_NOT_RUN = "The check could not run. The job's log says why."


class Publisher:
    def __init__(self, job: Job, name: str) -> None:
        self._job = job
        self._name = name
        self._failures: dict[str, Exception] = {}

    def around(self, check: Callable[[], Report]) -> Report:
        """Run the check, and publish its start and its end, whatever that is."""
        self._set_status("pending", "Checking the manifests")
        try:
            report = check()
        except Exception:
            self._conclude("error", _COULD_NOT_RUN, lambda _: _COULD_NOT_RUN)
            raise
        outcome: Outcome = "success" if report.is_fine else "failure"
        self._conclude(outcome, headline(report), lambda limit: markdown.render(report, limit))
        return report

    @property
    def trouble(self) -> str | None:
        """One line on what could not be published, and why."""
        if not self._failures:
            return None
        reasons = "; ".join(dict.fromkeys(map(str, self._failures.values())))
        line = f"Did not write the {' or the '.join(self._failures)}: {reasons.rstrip('.')}."
        is_refused = any(isinstance(error, RefusedError) for error in self._failures.values())
        return f"{line} The token may be read-only, as a fork's is." if is_refused else line

    def _conclude(self, outcome: Outcome, description: str, render: Callable[[int], str]) -> None:
        job = self._job
        if job.summary:
            with self._attempt("job summary"), job.summary.open("ab") as summary:
                room = _SUMMARY_LIMIT - summary.tell() - len("\n")
                summary.write(f"{render(room)}\n".encode())
        self._set_status(outcome, description)
        if job.number:
            with self._attempt("comment"):
                keep_comment(self._forge, job.number, job.head, self._name, render)

    def _set_status(self, outcome: Outcome, description: str) -> None:
        job = self._job
        status = Status(self._name, outcome, description, job.url, job.pipeline)
        with self._attempt("status"):
            self._forge.set_status(job.head, status)

    @contextmanager
    def _attempt(self, what: str) -> Iterator[None]:
        self._failures.pop(what, None)
        try:
            yield
        except (ForgeError, OSError) as error:
            self._failures[what] = error

    @cached_property
    def _forge(self) -> Forge:
        if not self._job.access.token:
            raise ForgeError(f"there is no token in {TOKEN_VARIABLE}")
        from reconciler.reports.forges.clients import connect

        return connect(self._job.access)
