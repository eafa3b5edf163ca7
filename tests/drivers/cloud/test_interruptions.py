"""What every cloud promises when a pass is cut short. A cloud joins by adding its scenario.

A scenario has `cloud` (the simulator), `resources` (with each of the provider's `types`),
`census()` (how many objects of each type there are), `objects` (what the resources add to that),
`strangers()` (copies of objects that are not ours), `blocked` (the resources that want their
names), `change()` (which causes drift, and returns edited resources that need as many objects),
`purpose(request)` (which is the same for a write and its repetition) and `delicate_writes` (those
whose failure leaves something else half made).
"""

from collections import Counter

import pytest

from tests.drivers.cloud.ionos_scenario import IonosScenario
from tests.drivers.cloud.linode_scenario import LinodeScenario
from tests.drivers.cloud.passes import remove_everything, unready
from tests.drivers.cloud.saboteur import Saboteur
from tests.drivers.cloud.yandex_scenario import YandexScenario

SCENARIOS = {"ionos": IonosScenario, "linode": LinodeScenario, "yandex": YandexScenario}
"""By the name of the simulator's fixture."""

pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")


@pytest.fixture(params=SCENARIOS)
def scenario(request, project, secrets_dir, monkeypatch):
    cloud = request.getfixturevalue(request.param)
    made = SCENARIOS[request.param](cloud, secrets_dir, monkeypatch)
    project.write(*made.resources)
    project.push()
    assert project.run("init").code == 0
    project.run("plan")  # so that forked passes find the driver imported
    return made


def assert_converged(project, scenario, empty):
    assert scenario.census() == empty + Counter(scenario.objects)
    with scenario.cloud.watching() as requests:
        assert unready(project.reconcile()) == dict.fromkeys(scenario.blocked, "Failed")
    assert not [request for request in requests if request.is_write]


@pytest.mark.parametrize(
    ("takes_effect", "kills"),
    [(True, True), (False, True), (True, False)],
    ids=["killed after it", "killed before it", "its reply lost"],
)
def test_nothing_is_duplicated_or_leaked_whichever_write_is_cut_short(
    project, scenario, takes_effect, kills
):
    empty, strangers = scenario.census(), scenario.strangers()
    saboteur = Saboteur(project, scenario, takes_effect, kills)

    saboteur.run_until_unharmed()
    assert_converged(project, scenario, empty)

    project.write(*scenario.change())
    project.push()
    saboteur.run_until_unharmed()
    assert_converged(project, scenario, empty)

    remove_everything(project)
    saboteur.run_until_unharmed()
    assert scenario.census() == empty
    assert scenario.strangers() == strangers
    assert project.reconcile().code == 0
    assert len(saboteur.struck) >= sum(scenario.objects.values())


def test_resources_removed_while_half_made_leave_nothing(project, scenario):
    empty, strangers = scenario.census(), scenario.strangers()
    for write in scenario.delicate_writes:
        project.write(*scenario.resources)
        project.push()
        fault = scenario.cloud.fail(write, None, times=float("inf"))
        project.reconcile()
        assert fault.has_struck
        scenario.cloud.faults.clear()

        remove_everything(project)
        assert unready(project.reconcile()) == {}
        assert (scenario.census(), scenario.strangers()) == (empty, strangers)


def test_the_scenario_has_every_type_of_object(project, scenario):
    changes = project.reconcile().json["clouds"]["changes"]
    changes += project.apply(*scenario.change()).json["clouds"]["changes"]
    assert {change["object"].split()[0] for change in changes} == set(scenario.types)


def test_a_failed_listing_is_not_absence(project, scenario):
    cloud, empty = scenario.cloud, scenario.census()
    project.reconcile()
    full, writes = scenario.census(), len(cloud.writes)

    cloud.fail_listing("", status=403)
    assert "Failed" in unready(project.reconcile()).values()
    remove_everything(project)
    assert "Failed" in unready(project.reconcile()).values()
    assert (scenario.census(), len(cloud.writes)) == (full, writes)

    cloud.faults.clear()
    assert project.reconcile().code == 0
    assert scenario.census() == empty
