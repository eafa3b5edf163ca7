"""What every cloud promises when a pass is cut short. A cloud joins by adding its scenario.

A scenario has `cloud` (the simulator), `resources` (with each of the provider's `types`),
`census()` (how many objects of each type there are), `objects` (what the resources add to that),
`strangers()` (copies of objects that are not ours), `blocked` (the resources that want their
names), `change()` (which causes drift, and returns edited resources that need as many objects),
`purpose(request)` (which is the same for a write and its repetition) and `delicate_writes` (those
whose failure leaves something else half made).
"""

import os
import signal
from collections import Counter

import pytest

from tests.drivers.cloud.linode_scenario import LinodeScenario
from tests.drivers.cloud.passes import remove_everything, unready

SCENARIOS = {"linode": LinodeScenario}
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


class Saboteur:
    """Strikes each write the first time that it is tried, so every pass gets one write further."""

    def __init__(self, project, scenario, takes_effect, kills):
        self.project, self.scenario, self.struck = project, scenario, set()
        self._kills, self._victim = kills, None
        self._fault = scenario.cloud.fail(
            status=None,
            times=float("inf"),
            takes_effect=takes_effect,
            only=self._is_new,
            then=self._kill,
        )

    def run_until_unharmed(self):
        for _ in range(60):
            strikes = self._fault.seen
            self._forked_pass() if self._kills else self.project.reconcile()
            if self._fault.seen == strikes:
                return
        pytest.fail("the passes never run out of writes")

    def _is_new(self, request):
        purpose = self.scenario.purpose(request)
        is_new = purpose not in self.struck
        self.struck.add(purpose)
        return is_new

    def _kill(self):
        if self._victim:
            os.kill(self._victim, signal.SIGKILL)

    def _forked_pass(self):
        strikes = self._fault.seen
        self._victim = os.fork()
        if self._victim == 0:
            code = 70
            try:
                code = self.project.reconcile("--concurrency=1").code
            finally:
                os._exit(code)
        code = os.waitstatus_to_exitcode(os.waitpid(self._victim, 0)[1])
        self._victim = None
        assert code in ([-signal.SIGKILL] if self._fault.seen > strikes else [0, 1])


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
