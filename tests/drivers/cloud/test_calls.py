import time
from email.utils import formatdate

import pytest

from reconciler.drivers.cloud.calls import Caller, CloudError, ThrottledError, UncertainError


@pytest.fixture
def clock(monkeypatch):
    """Time passes only by sleeping."""
    now = [1_800_000_000.0]
    monkeypatch.setattr(time, "sleep", lambda seconds: now.append(now[-1] + seconds))
    monkeypatch.setattr(time, "monotonic", lambda: now[-1])
    monkeypatch.setattr(time, "time", lambda: now[-1])
    return now


class Cloud:
    def __init__(self, *errors):
        self.errors, self.calls = list(errors), 0

    def __call__(self):
        self.calls += 1
        if self.errors:
            raise self.errors.pop(0)
        return "done"


@pytest.mark.parametrize("method", ["read", "write"])
def test_repeatable_request_is_tried_five_times(clock, method):
    call = getattr(Caller(lambda: True), method)
    assert call(Cloud(*[UncertainError("502")] * 4)) == "done"
    with pytest.raises(UncertainError):
        call(Cloud(*[UncertainError("502")] * 5))


@pytest.mark.parametrize(("method", "error"), [("create", UncertainError), ("read", CloudError)])
def test_create_that_may_have_landed_and_a_plain_refusal_are_not_repeated(clock, method, error):
    cloud = Cloud(error("no"))
    with pytest.raises(error):
        getattr(Caller(lambda: True), method)(cloud)
    assert cloud.calls == 1


@pytest.mark.parametrize("retry_after", ["17", formatdate(1_800_000_017, usegmt=True)])
def test_throttled_create_is_repeated_when_the_cloud_says(clock, retry_after):
    assert Caller(lambda: True).create(Cloud(ThrottledError("429", retry_after))) == "done"
    assert clock[-1] - clock[0] == 17


def test_long_throttle_is_left_to_a_later_pass(clock):
    with pytest.raises(CloudError, match="later pass"):
        Caller(lambda: True).read(Cloud(ThrottledError("429", "3600")))
    assert clock[-1] == clock[0]


def test_write_is_not_repeated_once_the_lock_is_lost_but_reads_go_on(clock):
    cloud = Cloud(UncertainError("502"))
    caller = Caller(lambda: cloud.calls == 0)
    with pytest.raises(CloudError, match="lock"):
        caller.write(cloud)
    assert (cloud.calls, caller.read(cloud)) == (1, "done")
