"""The log of a long-running process: one event a record, and no credential in any."""

import json
import logging
import sys

from reconciler.core.credentials import without_credentials
from reconciler.core.times import format_time
from reconciler.reports.findings import printable


class _Formatter(logging.Formatter):
    def __init__(self, is_json: bool) -> None:
        super().__init__()
        self._is_json = is_json

    def format(self, record: logging.LogRecord) -> str:
        message, time = without_credentials(super().format(record)), format_time(record.created)
        if not self._is_json:
            return f"{time} {record.levelname} " + "\n".join(map(printable, message.split("\n")))
        event = {"time": time, "level": record.levelname.lower(), "message": message}
        return json.dumps(event | getattr(record, "fields", {}))


def start_logging(format_: str | None) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(format_ == "json" if format_ else not sys.stderr.isatty()))
    logging.basicConfig(handlers=[handler])
    logging.getLogger("reconciler").setLevel(logging.INFO)
    # A tick that comes late, or a request that waits for a thread, is no news.
    for name in ("apscheduler", "waitress.queue"):
        logging.getLogger(name).setLevel(logging.ERROR)
