import os

import pytest

from tests.rigs.netns import Namespaces, Shell
from tests.rigs.programs import program


@pytest.fixture
def namespaces():
    if os.geteuid() != 0:
        pytest.skip("needs root, to make network namespaces")
    program("ip")
    with Namespaces(Shell()) as made:
        yield made
