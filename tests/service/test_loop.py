import subprocess
import threading
import time

import pytest

from tests.resources import BASE, claim
from tests.state import branch

PATIENCE = 120


@pytest.fixture
def start_service():
    started = []

    def start():
        command = [*branch.COMMAND, "run", "--interval", "50ms"]
        process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
        watchdog = threading.Timer(PATIENCE, process.kill)
        watchdog.start()
        started.append((process, watchdog))
        return process

    yield start
    for process, watchdog in started:
        watchdog.cancel()
        process.kill()
        process.communicate()


def await_log(service, words):
    assert any(words in line for line in service.stderr)


def test_failing_pass_does_not_end_the_service(project, start_service):
    project.write(*BASE, claim("a"))
    project.push()
    service = start_service()
    await_log(service, "has no state branch")
    project.run("init")
    await_log(service, "leased 10.0.0.1")
    service.terminate()
    assert "Traceback" not in service.stderr.read()
    assert service.wait() == 0


def test_slow_pass_is_not_overlapped_and_finishes_after_sigterm(project, start_service, tmp_path):
    project.write(*BASE, claim("a"))
    project.push()
    project.run("init")
    pushes, gate = tmp_path / "pushes", tmp_path / "gate"
    # The push outlasts many ticks, each of which would push too if it began a pass.
    waiting = f"for _ in $(seq {PATIENCE}); do sleep 1; test -e '{gate}' && break; done"
    branch.hook(project, "pre-receive", f"echo push >> '{pushes}'; {waiting}")
    service = start_service()
    while not pushes.exists():
        assert service.poll() is None
        time.sleep(0.5)
    time.sleep(0.5)
    service.terminate()
    await_log(service, "stopping after the pass in hand")
    gate.touch()
    assert service.wait() == 0
    assert pushes.read_text() == "push\n"
    assert project.addresses() == {"a": "10.0.0.1"}
