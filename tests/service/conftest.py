import itertools
import time
from contextlib import ExitStack

import pytest

from tests.project import Project
from tests.rigs.programs import wait_until
from tests.rigs.service import Service


@pytest.fixture
def project(tmp_path, monkeypatch):
    """On the real clock, which is the only one that a service has."""
    clock, project = time.time, Project(tmp_path, monkeypatch)
    monkeypatch.setattr(time, "time", clock)
    project.now = int(time.time())
    return project


@pytest.fixture
def serve(tmp_path):
    numbers = itertools.count()
    with ExitStack() as stack:

        def start(*options, is_well=True, **variables):
            log = tmp_path / f"service-{next(numbers)}.log"
            service = stack.enter_context(Service(log, *options, **variables))
            wait_until(service.passes, f"the first pass; see {log}")
            return service.ready() if is_well else service

        yield start
