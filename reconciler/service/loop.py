"""Runs passes on a schedule.

The passes of one job never overlap. A signal lets those in hand finish; a pass that
fails is logged, and the next one starts afresh from the remote.
"""

import gc
import logging
import signal
import time
from collections.abc import Callable
from datetime import UTC, datetime
from typing import NamedTuple

from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler

from reconciler.core.failure import CannotRunError

_STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT)

log = logging.getLogger(__name__)


class News(NamedTuple):
    """What a pass has to say."""

    text: str
    is_fine: bool
    has_acted: bool


class _Passes:
    def __init__(self, make_pass: Callable[[], News]) -> None:
        self._make_pass = make_pass
        self._was_fine: bool | None = None

    def run(self) -> None:
        try:
            news = self._make_pass()
        except (CannotRunError, OSError) as error:
            log.error("%s", error)
            self._was_fine = None
            return
        finally:
            gc.collect()
        # A pass that did nothing has nothing new to say, unless the last one ended otherwise.
        if news.text and (news.has_acted or news.is_fine != self._was_fine):
            log.log(logging.INFO if news.is_fine else logging.WARNING, "%s", news.text)
        self._was_fine = news.is_fine


def run_loop(interval: float, *jobs: Callable[[], News]) -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("reconciler").setLevel(logging.INFO)
    stops: list[int] = []
    for number in _STOP_SIGNALS:
        signal.signal(number, lambda received, _: stops.append(received))
    # A tick that is skipped because a pass is still running is by design, and no news.
    logging.getLogger("apscheduler.scheduler").setLevel(logging.ERROR)
    workers = ThreadPoolExecutor(len(jobs))
    scheduler = BackgroundScheduler(executors={"default": workers}, timezone=UTC)
    for make_pass in jobs:
        scheduler.add_job(
            _Passes(make_pass).run,
            "interval",
            seconds=interval,
            next_run_time=datetime.now(UTC),
            max_instances=1,
            coalesce=True,
            misfire_grace_time=None,
        )
    scheduler.start()
    log.info("reconciling every %g seconds", interval)
    while not stops:
        time.sleep(0.1)
    log.info("stopping after the pass in hand")
    scheduler.shutdown(wait=True)
