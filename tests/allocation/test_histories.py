"""Random histories, judged in memory and compared with a brute-force model."""

from functools import cache
from itertools import combinations, pairwise
from random import Random
from typing import NamedTuple

import pytest

from reconciler.allocation.convert import network_key
from reconciler.allocation.ledger import Ledger
from reconciler.allocation.spans import parse_address
from reconciler.state.ledger_files import changed_files, read_ledger
from tests.allocation.memory import Memory, as_yaml, load
from tests.allocation.model import Model
from tests.allocation.world import World
from tests.project import START

SEEDS = range(12)
STEPS = 30
EXPECTED_RULES = ("allocation/", "conflict/pools-overlap")

pytestmark = pytest.mark.parametrize("seed", SEEDS)


class Step(NamedTuple):
    before: Ledger
    after: Ledger
    second_pass: Ledger
    scattered: Ledger
    """What the same resources gave in other files and another order."""
    actual: tuple
    expected: tuple
    """Leases, pending claims and VLAN ids, by identity and not by name."""
    wishes: dict


def scatter(resources, random):
    shuffled, count = random.sample(resources, len(resources)), random.randint(2, 6)
    return {f"{random.random()}/{n}.yaml": as_yaml(shuffled[n::count]) for n in range(count)}


def by_identity(ledger, things):
    leases = {
        (things[one.claim.name], things[one.network.name], one.ip, one.orphaned)
        for one in ledger.leases
    }
    pending = {things[key.name] for key, *_ in ledger.pending if key.kind != "Network"}
    return leases, pending, {things[key.name]: id_ for key, id_ in ledger.vlan_ids().items()}


@cache
def history(seed):
    world, memory, steps = World(Random(seed)), Memory(), []
    model = Model(world)
    world.now = START
    for _ in range(STEPS):
        world.step()
        model.step()
        memory.now = world.now
        memory.in_use = {
            (network_key("ClusterNetwork", "", network.name), parse_address(address))
            for network, address in world.in_use
        }
        before, resources = memory.ledger, world.resources()
        scattered = memory.judge(load(scatter(resources, Random(seed)))).allocation.ledger
        assert all(rule.startswith(EXPECTED_RULES) for rule in memory.apply(*resources))
        second_pass = memory.judge(memory.accepted).allocation.ledger
        leases = {(one.claim, one.network, one.address, one.orphaned) for one in model.leases}
        expected = leases, model.pending, dict(model.vlans)
        wishes = {one: (one.network, one.static) for one in world.claims if world.is_declared(one)}
        actual = by_identity(memory.ledger, world.things)
        steps.append(Step(before, memory.ledger, second_pass, scattered, actual, expected, wishes))
    return steps


def test_the_allocator_agrees_with_the_model(seed):
    for step in history(seed):
        assert step.actual == step.expected


def test_no_address_is_held_twice(seed):
    for step in history(seed):
        for one, other in combinations(step.after.leases, 2):
            shares_vlan = one.vlan is not None and one.vlan == other.vlan
            meets = one.network == other.network or one.pool == other.pool or shares_vlan
            assert not (meets and one.address == other.address)


def test_no_lease_moves_while_its_claim_wants_it(seed):
    for earlier, later in pairwise(history(seed)):
        for claim, network, address, orphaned in earlier.actual[0]:
            if not orphaned and later.wishes.get(claim) in ((network, None), (network, address)):
                assert (claim, network, address, None) in later.actual[0]


def test_a_second_pass_changes_nothing(seed):
    for step in history(seed):
        assert step.second_pass == step.after


def test_the_bytes_are_the_same_whatever_the_layout_and_read_back_whole(seed):
    files = {}
    for step in history(seed):
        files |= changed_files(step.before, step.after)
        files = {path: data for path, data in files.items() if data}
        assert files == changed_files(Ledger(), step.scattered)
        assert read_ledger(files) == step.after
