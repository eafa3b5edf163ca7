"""Runs jobs on a schedule, and whenever they are woken.

The passes of one job never overlap, and however often it is woken during one, one more follows.
A signal lets those in hand finish. A pass that fails is logged, and the job backs off.
"""

import gc
import logging
import signal
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from apscheduler.schedulers.background import BackgroundScheduler

from reconciler.core.failure import CannotRunError

LONGEST_BACK_OFF = 300

_STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT)
_JITTER = 0.1
"""The share of the interval by which a tick may come late, so that replicas drift apart."""

log = logging.getLogger(__name__)


class News(NamedTuple):
    """What a pass has to say."""

    text: str = ""
    is_fine: bool = True
    has_acted: bool = False
    fields: Mapping[str, object] = {}
    due: float | None = None
    """When the job has something to do, whatever the schedule says."""


class Job:
    def __init__(self, name: str, make_pass: Callable[[], News]) -> None:
        self.name, self._make_pass = name, make_pass
        self.failures = 0
        """How many of the latest passes failed."""
        self.began: float | None = None
        """When the pass in hand began, by the monotonic clock."""
        self.succeeded: float | None = None
        self.woken = threading.Event()
        self._ended = 0.0
        self._was_fine: bool | None = None

    def wake(self) -> None:
        self.woken.set()

    def tick(self, interval: float) -> None:
        """Each failure in a row doubles the pause. A job that is woken does not wait for it."""
        pause = min(interval * (2 ** min(self.failures, 30) - 1), LONGEST_BACK_OFF)
        if time.monotonic() >= self._ended + pause:
            self.wake()

    def run(self) -> tuple[News | None, float]:
        """Make one pass. Return its news, unless it failed, and the seconds that it took."""
        began = self.began = time.monotonic()
        news: News | None
        try:
            news = self._make_pass()
            self._tell(news, time.monotonic() - began)
        except Exception as error:
            is_bug = not isinstance(error, CannotRunError | OSError)
            log.error("%s", error, exc_info=is_bug, extra={"fields": {"job": self.name}})
            news, self.failures, self._was_fine = None, self.failures + 1, None
        else:
            self.failures, self.succeeded = 0, time.time()
        self.began, self._ended = None, time.monotonic()
        return news, self._ended - began

    def _tell(self, news: News, seconds: float) -> None:
        """A pass that did nothing has nothing new to say, unless the last one ended otherwise."""
        if not news.text:
            return
        if news.has_acted or news.is_fine != self._was_fine:
            fields = {"job": self.name, "seconds": round(seconds, 3), **news.fields}
            level = logging.INFO if news.is_fine else logging.WARNING
            log.log(level, "%s", news.text, extra={"fields": fields})
        self._was_fine = news.is_fine


class Loop:
    def __init__(
        self,
        interval: float,
        jobs: Sequence[Job],
        timed: Callable[[Job, float], None] = lambda job, seconds: None,
    ) -> None:
        self._interval, self._jobs, self._timed = interval, jobs, timed
        self._scheduler = BackgroundScheduler(
            timezone=UTC, job_defaults={"misfire_grace_time": None}
        )
        self._is_stopping = False

    def run(self) -> None:
        for number in _STOP_SIGNALS:
            signal.signal(number, lambda *_: setattr(self, "_is_stopping", True))
        # Documents hold no cycles, so the collector need not look at each batch as it is parsed.
        gc.set_threshold(200_000)
        gc.enable()
        interval = self._interval
        workers = [threading.Thread(target=self._work, args=(job,)) for job in self._jobs]
        self._scheduler.start()
        log.info("reconciling every %g seconds", interval)
        for job, worker in zip(self._jobs, workers, strict=True):
            self._scheduler.add_job(
                job.tick, "interval", (interval,), seconds=interval, jitter=interval * _JITTER
            )
            job.wake()
            worker.start()
        while not self._is_stopping:
            time.sleep(0.1)
        log.info("stopping after the pass in hand")
        for job, worker in zip(self._jobs, workers, strict=True):
            job.wake()
            worker.join()
        self._scheduler.shutdown()

    def _work(self, job: Job) -> None:
        while job.woken.wait():
            job.woken.clear()
            if self._is_stopping:
                return
            news, seconds = job.run()
            self._timed(job, seconds)
            if news and news.due:
                when = datetime.fromtimestamp(news.due, UTC)
                self._scheduler.add_job(
                    job.wake, "date", run_date=when, id=job.name, replace_existing=True
                )
            if news is None or news.has_acted:
                gc.collect()
