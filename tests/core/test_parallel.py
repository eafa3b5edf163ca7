import os

import pytest

from reconciler.core.failure import CannotRunError
from reconciler.core.parallel import parallel_map
from tests.rigs.programs import wait_until

pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork")


def after_a_worker_has_started(tmp_path, in_worker):
    """Left alone, one process could finish so little work before any other starts."""
    parent, started, joined = os.getpid(), tmp_path / "started", tmp_path / "joined"

    def work(number):
        if os.getpid() != parent:
            started.touch()
            in_worker()
            wait_until(joined.exists, "the parent")
        else:
            joined.touch()
        wait_until(started.exists, "a worker")
        return number * 2, os.getpid()

    return work


def test_results_keep_their_order_across_processes(tmp_path):
    results = parallel_map(after_a_worker_has_started(tmp_path, lambda: None), range(1000), 3)
    assert [double for double, _ in results] == list(range(0, 2000, 2))
    assert len({process for _, process in results}) > 1


def test_worker_that_dies_is_a_failure_and_not_a_short_result(tmp_path):
    with pytest.raises(CannotRunError, match="worker process died"):
        parallel_map(after_a_worker_has_started(tmp_path, lambda: os._exit(1)), range(10), 2)


def test_complaint_of_a_worker_reaches_the_user_as_it_is(tmp_path):
    def complain():
        raise CannotRunError("cannot read a.yaml")

    with pytest.raises(CannotRunError, match="cannot read a"):
        parallel_map(after_a_worker_has_started(tmp_path, complain), range(10), 2)
