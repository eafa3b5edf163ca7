"""Runs passes on a schedule.

Passes never overlap, since one worker runs them. A signal lets the pass in hand finish; a pass that
fails is logged, and the next one starts afresh from the remote.
"""

import gc
import logging
import signal
import time
from datetime import UTC, datetime

from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler

from reconciler.core.failure import CannotRunError
from reconciler.reconcile import reconcile
from reconciler.reports import text
from reconciler.state.location import Location
from reconciler.state.store import Store

_STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT)

log = logging.getLogger(__name__)


class _Passes:
    def __init__(self, location: Location) -> None:
        self._location = location
        self._has_reported = False

    def run(self) -> None:
        try:
            report = reconcile(Store(self._location))
        except (CannotRunError, OSError) as error:
            log.error("%s", error)
            self._has_reported = False
            return
        finally:
            gc.collect()
        # A pass that commits nothing has nothing new to say, unless it is the first to succeed.
        if not self._has_reported or (report.plan and report.plan.state_commit):
            log.log(logging.INFO if report.is_fine else logging.WARNING, "%s", text.render(report))
        self._has_reported = True


def run_loop(location: Location, interval: float) -> None:
    stops: list[int] = []
    for number in _STOP_SIGNALS:
        signal.signal(number, lambda received, _: stops.append(received))
    # A tick that is skipped because a pass is still running is by design, and no news.
    logging.getLogger("apscheduler.scheduler").setLevel(logging.ERROR)
    scheduler = BackgroundScheduler(executors={"default": ThreadPoolExecutor(1)}, timezone=UTC)
    scheduler.add_job(
        _Passes(location).run,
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
