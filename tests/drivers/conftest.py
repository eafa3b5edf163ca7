import os

import pytest

from tests.rigs.netns import Namespaces, Shell
from tests.rigs.programs import program
from tests.rigs.vm import virtual_machine


@pytest.fixture
def namespaces():
    if os.geteuid() != 0:
        pytest.skip("needs root, to make network namespaces")
    program("ip")
    with Namespaces(Shell()) as made:
        yield made


@pytest.fixture(scope="session")
def booted_vm(tmp_path_factory, _own_environment):
    with virtual_machine(tmp_path_factory.getbasetemp()) as machine:
        yield machine


@pytest.fixture
def vm(booted_vm):
    """The one virtual machine. It sees `tmp_path`; a test leaves its NICs as it found them."""
    with booted_vm.namespaces:
        yield booted_vm


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Give one worker every test that needs the virtual machine, so that it boots once."""
    for item in items:
        if "booted_vm" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("vm"))
