"""What every simulated cloud has: a log, latency, and faults that a test plans."""

import re
import threading
import time
import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from tests.simulators.server import Reply, Request, serving

WRITES = "(POST|PUT|PATCH|DELETE) .*"


class Exchange(NamedTuple):
    request: Request
    reply: Reply | None
    """What the cloud answered, even if a fault then replaced it. None if it was never asked."""


@dataclass
class Fault:
    pattern: str
    """A regular expression that is searched for in, say, `PUT /v4/vpcs/7`."""
    nth: int = 1
    """The first of the matching requests that it strikes."""
    times: float = 1
    status: int | None = None
    """None hangs up without a reply."""
    takes_effect: bool = False
    headers: dict = field(default_factory=dict)
    then: Callable[[], object] = lambda: None
    """Called while the client still waits. The simulator goes on serving other requests."""
    only: Callable[[Request], bool] = lambda _: True
    """Narrows the pattern."""
    seen: int = 0

    def strikes(self, request):
        if not re.search(self.pattern, repr(request)) or not self.only(request):
            return False
        self.seen += 1
        return self.nth <= self.seen < self.nth + self.times

    @property
    def has_struck(self):
        return self.seen >= self.nth


class Simulator(ABC):
    """Requests are answered one at a time, so a route needs no lock. Their latency overlaps."""

    services: tuple[str, ...]
    start_method = "fork"
    """How `multiprocessing` starts a pass that is to be killed."""

    def __init__(self):
        self.latency = 0
        self.log = []
        self.faults = []
        self.crashes = []
        self.urls = {}
        self._lock = threading.RLock()

    @abstractmethod
    def answer(self, request):
        """Carry out the request and return the `Reply`."""

    @abstractmethod
    def error(self, status):
        """The `Reply` in which this cloud reports a fault of its own."""

    @contextmanager
    def running(self):
        with ExitStack() as stack:
            for service in self.services:
                self.urls[service] = stack.enter_context(serving(service, self._respond))
            yield self
        assert not self.crashes, self.crashes[0]

    @property
    def requests(self):
        return [exchange.request for exchange in self.log]

    @property
    def writes(self):
        return [request for request in self.requests if request.is_write]

    @contextmanager
    def watching(self):
        """Yield a list that, after the block, holds the requests made in it."""
        start, requests = len(self.log), []
        yield requests
        requests += self.requests[start:]

    def fail(self, pattern=WRITES, status=502, **details):
        """Answer with an error. See `Fault` for the details, and clear `faults` to end them."""
        self.faults.append(fault := Fault(pattern, status=status, **details))
        return fault

    def lose_reply(self, pattern=WRITES, **details):
        return self.fail(pattern, None, takes_effect=True, **details)

    def fail_listing(self, path, status=500):
        return self.fail(f"GET .*{path}$", status, times=float("inf"))

    def _respond(self, request):
        time.sleep(self.latency)
        with self._lock:
            striking = [fault for fault in self.faults if fault.strikes(request)]
            fault = striking[0] if striking else None
            reply = self._answer(request) if not fault or fault.takes_effect else None
            self.log.append(Exchange(request, reply))
        if fault is None:
            return reply
        fault.then()
        if fault.status is None:
            return None
        error = self.error(fault.status)
        return error._replace(headers=error.headers | fault.headers)

    def _answer(self, request):
        try:
            return self.answer(request)
        except Exception:
            self.crashes.append(f"{request} broke the simulator:\n{traceback.format_exc()}")
            return self.error(418)
