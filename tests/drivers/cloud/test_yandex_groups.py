"""A group in three zones, from its first revision to its last."""

from collections import Counter
from types import SimpleNamespace

import pytest
from yandex.cloud.compute.v1.instance_pb2 import Instance

from tests.drivers.cloud.passes import approve_deletions, unready
from tests.drivers.cloud.saboteur import Saboteur
from tests.drivers.cloud.yandex_scenario import ZONES, YandexScenario, folder, group, instance_class
from tests.simulators.yandex import Bounds
from tests.simulators.yandex.rules import SUBNETS


def running(cloud, cores=2):
    """The count in each zone, once nothing else is left."""
    states = {(each.status, each.resources.cores) for each in cloud.instances()}
    assert states == {(Instance.RUNNING, cores)}
    return Counter(each.zone_id for each in cloud.instances())


def in_each_zone(count):
    return dict.fromkeys(ZONES, count)


def verbs(requests):
    return Counter(request.path.rpartition("/")[2] for request in requests if request.is_write)


def test_a_group_is_made_in_each_zone_and_then_left_alone(project, yandex):
    yandex.compute.page_size, yandex.compute.polls = 2, 3
    assert unready(project.start(folder(), instance_class(), group(minPerZone=2))) == {}
    assert running(yandex) == in_each_zone(2)
    subnets = {each.zone_id: each.network_interfaces[0].subnet_id for each in yandex.instances()}
    assert subnets == SUBNETS
    assert len({request.headers["idempotency-key"] for request in yandex.writes}) == 6

    assert unready(project.reconcile()) == {}
    assert verbs(yandex.requests) == {"Create": 6}


@pytest.mark.parametrize("now", [1_000_000_000, 4_000_000_000])
def test_a_deleted_instance_is_made_again_whatever_the_date(project, yandex, now):
    project.now = now
    project.start(folder(), instance_class(), group())
    del yandex.compute.instances[yandex.instances()[0].id]
    assert unready(project.reconcile()) == {}
    assert running(yandex) == in_each_zone(1)


def test_a_stopped_preemptible_instance_is_started_again(project, yandex):
    project.start(folder(), instance_class(preemptible=True), group())
    yandex.instances()[0].status = Instance.STOPPED
    with yandex.watching() as requests:
        assert unready(project.reconcile()) == {}
    assert (verbs(requests), running(yandex)) == ({"Start": 1}, in_each_zone(1))


def test_a_group_scales_within_its_limits_and_keeps_its_first_instances(project, yandex):
    project.start(folder(), instance_class(), group())
    first = set(yandex.compute.instances)
    for asked, given in [(2, 2), (9, 3), (0, 1)]:
        assert unready(project.apply(folder(), instance_class(), group(replicas=asked))) == {}
        assert running(yandex) == in_each_zone(given)
    assert set(yandex.compute.instances) == first


def test_a_removed_group_is_deleted_only_after_approval(project, yandex):
    project.start(folder(), instance_class(), group())
    held = project.apply(folder(), instance_class())
    assert unready(held) == {"NodeGroup/worker": "NeedsApproval"}
    assert running(yandex) == in_each_zone(1)

    approve_deletions(project, held)
    assert unready(project.reconcile()) == {}
    assert yandex.instances() == []


def test_the_plan_shows_a_rollout_before_anything_is_written(project, yandex):
    project.start(folder(), instance_class(), group())
    project.write(folder(), instance_class(cores=4), group())
    project.push()
    with yandex.watching() as requests:
        changes = project.run("plan", "--format", "json").json["clouds"]["changes"]
    assert Counter(change["action"] for change in changes) == {"create": 3, "delete": 3}
    assert not verbs(requests)


def push_changed_class(project, cloud, surge, unavailable, count, zones):
    settings = {"maxSurgePerZone": surge, "maxUnavailablePerZone": unavailable}
    workers = group(minPerZone=count, zones=zones, **settings)
    assert unready(project.start(folder(), instance_class(), workers)) == {}
    cloud.bounds = Bounds(least_running=count - unavailable, most=count + surge)
    project.write(folder(), instance_class(cores=4), workers)
    project.push()


@pytest.mark.parametrize(("surge", "unavailable"), [(1, 0), (0, 2), (1, 1)])
def test_a_rollout_stays_within_its_bounds(project, yandex, surge, unavailable):
    push_changed_class(project, yandex, surge, unavailable, 3, ZONES)
    yandex.compute.polls = 2
    assert unready(project.reconcile()) == {}
    assert running(yandex, cores=4) == in_each_zone(3)
    assert verbs(yandex.requests) == {"Create": 18, "Delete": 9}


@pytest.mark.parametrize(("surge", "unavailable"), [(2, 0), (1, 1)])
def test_a_rollout_whose_new_instances_never_run_uses_its_bounds_and_stops(
    project, yandex, surge, unavailable
):
    push_changed_class(project, yandex, surge, unavailable, 3, ZONES)
    yandex.compute.boot_polls = float("inf")
    for _ in range(2):
        assert unready(project.reconcile("--cloud-wait=0s")) == {"NodeGroup/worker": "InProgress"}
    for zone in ZONES:
        statuses = [each.status for each in yandex.instances(zone)]
        assert (statuses.count(Instance.RUNNING), len(statuses)) == yandex.bounds


@pytest.mark.parametrize(
    ("surge", "unavailable", "takes_effect"), [(1, 0, True), (0, 1, True), (1, 1, False)]
)
def test_a_rollout_killed_at_every_write_stays_within_its_bounds(
    project, yandex, surge, unavailable, takes_effect
):
    push_changed_class(project, yandex, surge, unavailable, 2, ZONES[:1])
    yandex.compute.polls = 2
    scenario = SimpleNamespace(cloud=yandex, purpose=YandexScenario.purpose)
    saboteur = Saboteur(project, scenario, takes_effect, kills=True)
    saboteur.run_until_unharmed()
    assert running(yandex, cores=4) == {ZONES[0]: 2}
    assert len(saboteur.struck) == 4


def test_a_class_changed_again_halfway_stays_within_the_bounds(project, yandex):
    push_changed_class(project, yandex, 1, 0, 2, ZONES[:1])
    yandex.fail("POST .*/Delete$", 403, nth=2, times=float("inf"))
    assert unready(project.reconcile()) == {"NodeGroup/worker": "Failed"}
    yandex.faults.clear()

    workers = group(minPerZone=2, zones=ZONES[:1])
    assert unready(project.apply(folder(), instance_class(cores=6), workers)) == {}
    assert running(yandex, cores=6) == {ZONES[0]: 2}


def test_a_rollout_counts_a_stopped_instance_as_unavailable(project, yandex):
    push_changed_class(project, yandex, 0, 1, 3, ZONES)
    for position, zone in enumerate(ZONES):
        yandex.instances(zone)[position].status = Instance.STOPPED
    assert unready(project.reconcile()) == {}
    assert running(yandex, cores=4) == in_each_zone(3)
