"""An address that a node or a cloud still reports goes to nobody else."""

import pytest

from tests.allocation.memory import Memory
from tests.resources import BASE, claim, network, network_class, pool


@pytest.fixture
def memory():
    """10.0.0.1 is past its ttl, but still reported."""
    memory = Memory(*BASE, claim("a"))
    memory.report_in_use()
    memory.apply(*BASE)
    memory.now += 7200
    return memory


def test_an_orphan_outlives_its_ttl_until_the_reports_end(memory):
    memory.apply(*BASE, claim("b"))
    assert (memory.addresses(), memory.orphans()) == ({"b": "10.0.0.2"}, {"10.0.0.1": "a"})
    memory.in_use = set()
    memory.apply(*BASE, claim("b"))
    assert memory.orphans() == {}


def test_ignoring_the_ttl_does_not_take_a_reported_address(memory):
    assert memory.apply(*BASE, claim("b", "10.0.0.1", take=True)) == ["allocation/address-in-use"]
    assert memory.addresses() == {}


def test_its_own_claim_gets_a_reported_address_back(memory):
    memory.apply(*BASE, claim("a"))
    assert memory.addresses() == {"a": "10.0.0.1"}


def test_a_report_under_the_former_name_of_a_network_counts(memory):
    for _ in range(2):
        memory.apply(network_class(), pool(), network("new", renamed_from="net"))
        assert memory.orphans() == {"10.0.0.1": "a"}
