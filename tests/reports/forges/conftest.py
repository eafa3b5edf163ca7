import time

import pytest

from tests.reports.forges.simulators import GitHub, GitLab, serving


@pytest.fixture(params=[GitHub, GitLab])
def forge(request):
    with serving(request.param()) as simulator:
        yield simulator


@pytest.fixture
def waits(monkeypatch):
    """The pauses that we would have made. Those of `subprocess` are shorter than a second."""
    asked, sleep = [], time.sleep
    monkeypatch.setattr(time, "sleep", lambda s: asked.append(s) if s >= 1 else sleep(s))
    return asked
