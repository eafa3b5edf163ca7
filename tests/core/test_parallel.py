import os

import pytest

from reconciler.core.failure import CannotRunError
from reconciler.core.parallel import parallel_map

pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork")


def test_results_keep_their_order_across_processes():
    results = parallel_map(lambda number: (number * 2, os.getpid()), range(10), 3)
    assert [double for double, _ in results] == list(range(0, 20, 2))
    assert len({process for _, process in results}) == 3


def test_worker_that_dies_is_a_failure_and_not_a_short_result():
    with pytest.raises(CannotRunError, match="worker process died"):
        parallel_map(lambda number: os._exit(1) if number else 0, [0, 1], 2)
