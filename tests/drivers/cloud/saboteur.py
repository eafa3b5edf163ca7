"""Cuts passes short at their writes."""

import multiprocessing
import os
import signal
import time

import pytest

from tests.project import invoke
from tests.simulators.yandex.clock import keep_real_time

multiprocessing.set_forkserver_preload(
    [
        *("pytest", "hypothesis", "click.testing", "grpc", "jwt"),
        *("reconciler.cli.reconcile", "reconciler.clouds", "reconciler.drivers.cloud.yandex"),
        "yandex.cloud.compute.v1.instance_service_pb2_grpc",
    ]
)


class Saboteur:
    """Strikes each write the first time that it is tried, so every pass gets one write further."""

    def __init__(self, project, scenario, takes_effect, kills):
        self.project, self.scenario, self.struck = project, scenario, set()
        self._kills, self._victim = kills, None
        self._fault = scenario.cloud.fail(
            status=None,
            times=float("inf"),
            takes_effect=takes_effect,
            only=self._is_new,
            then=self._kill,
        )

    def run_until_unharmed(self):
        for _ in range(60):
            strikes = self._fault.seen
            self._doomed_pass() if self._kills else self.project.reconcile()
            if self._fault.seen == strikes:
                return
        pytest.fail("the passes never run out of writes")

    def _is_new(self, request):
        purpose = self.scenario.purpose(request)
        is_new = purpose not in self.struck
        self.struck.add(purpose)
        return is_new

    def _kill(self):
        if self._victim:
            os.kill(self._victim.pid, signal.SIGKILL)

    def _doomed_pass(self):
        strikes = self._fault.seen
        context = multiprocessing.get_context(self.scenario.cloud.start_method)
        self._victim = context.Process(target=_pass, args=[dict(os.environ), self.project.now])
        self._victim.start()
        self._victim.join()
        code, self._victim = self._victim.exitcode, None
        assert code in ([-signal.SIGKILL] if self._fault.seen > strikes else [0, 1])


def _pass(environment, now):
    """A fork server's child has neither this test's environment nor its clock."""
    os.environ.clear()
    os.environ.update(environment)
    time.time = lambda: now
    keep_real_time()
    code = 70
    try:
        code = invoke("reconcile", "--concurrency=1").code
    finally:
        os._exit(code)
