"""Other projects' data, which tests read from a folder beside the checkout."""

import os
from pathlib import Path

import pytest

SHARED = Path(os.environ.get("RECONCILER_TEST_DATA", Path(__file__).parents[2] / "shared"))


def shared(relative):
    """Return a path in the data folder, or skip the test if it is not there."""
    path = SHARED / relative
    if not path.exists():
        pytest.skip(f"needs {relative} in the folder that RECONCILER_TEST_DATA names")
    return path
