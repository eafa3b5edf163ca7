"""The one retry policy. Every request to a cloud goes through a `Caller`."""

import random
import threading
import time
from collections.abc import Callable
from email.utils import parsedate_to_datetime
from typing import TypeVar

Result = TypeVar("Result")

TIMEOUT = 30
"""Seconds for one request. Well under half a lock's life, so that no write outlasts its lock."""

_ATTEMPTS = 5
_LONGEST_THROTTLE = 120


class CloudError(Exception):
    """The cloud said no, so nothing was done. The message must hold no secret."""


class BusyError(CloudError):
    """Not now: the object is in use or in the middle of something."""


class ThrottledError(CloudError):
    def __init__(self, message: str, retry_after: str | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class UncertainError(CloudError):
    """A timeout, a lost reply or a fault of the server. It may have been done all the same."""


def missing_extra(extra: str, package: str | None) -> CloudError:
    return CloudError(f"{package} is missing: in reconciler's checkout, pip install '.[{extra}]'")


class Caller:
    """One for each account: when it is throttled, every thread waits."""

    def __init__(self, may_write: Callable[[], bool], pause: float = 0.5) -> None:
        self.tenant: str | None = None
        """Whose account the credentials lead to, if the provider has learnt that from a reply."""
        self._may_write = may_write
        self._pause = pause
        self._resume_at = 0.0
        self._lock = threading.Lock()

    def read(self, request: Callable[[], Result]) -> Result:
        return self._call(request, is_write=False, is_repeatable=True)

    def write(self, request: Callable[[], Result]) -> Result:
        """For a request that does no harm if it is done twice."""
        return self._call(request, is_write=True, is_repeatable=True)

    def create(self, request: Callable[[], Result]) -> Result:
        """Repeated only when throttled, which shows that it was not done."""
        return self._call(request, is_write=True, is_repeatable=False)

    def _call(self, request: Callable[[], Result], is_write: bool, is_repeatable: bool) -> Result:
        give_up_at = time.monotonic() + _LONGEST_THROTTLE
        failures = 0
        while True:
            if self._resume_at > give_up_at:
                raise CloudError("the cloud asks for a long pause, so this is left to a later pass")
            time.sleep(max(0, self._resume_at - time.monotonic()))
            if is_write and not self._may_write():
                raise CloudError("the lock on the clouds could not be renewed")
            try:
                return request()
            except ThrottledError as error:
                with self._lock:
                    wait = max(_seconds(error.retry_after), self._pause)
                    self._resume_at = max(self._resume_at, time.monotonic() + wait)
            except UncertainError:
                failures += 1
                if not is_repeatable or failures == _ATTEMPTS:
                    raise
                time.sleep(self._pause * 2 ** (failures - 1) * random.uniform(0.5, 1))


def _seconds(retry_after: str | None) -> float:
    """Retry-After is a number of seconds, or a date."""
    if not retry_after or retry_after.isdecimal():
        return int(retry_after or 0)
    try:
        return parsedate_to_datetime(retry_after).timestamp() - time.time()
    except ValueError:
        return 0
