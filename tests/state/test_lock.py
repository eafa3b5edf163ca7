import subprocess
import time
from pathlib import Path

import pytest

from reconciler.state import lock as locks
from reconciler.state.location import Location
from reconciler.state.lock import LIFE, Lock, LockedError
from tests.project import git
from tests.rigs.programs import wait_until


@pytest.fixture
def replica(project):
    def make(name, branch="reconciler/state"):
        url = str(project.remote)
        return Lock(Location(url, url, branch, Path(project.cache, name)), "clouds")

    return make


def tip(project):
    return git(
        project.remote, "for-each-ref", "--format=%(objectname)", "refs/heads/reconciler/locks"
    )


@pytest.mark.parametrize("rival", ["first", "second"], ids=["same cache", "another machine"])
def test_only_one_holds_the_lock_until_it_is_released(project, replica, rival):
    with replica("first").held(), pytest.raises(LockedError), replica(rival).held():
        pass
    assert tip(project) == ""
    lock = replica(rival)
    with lock.held():
        assert lock.may_write()
    assert not lock.may_write()


def test_environments_have_a_lock_each(project, replica):
    with replica("first").held(), replica("first", "reconciler/staging").held():
        assert len(tip(project).split()) == 2


def test_lock_of_a_dead_process_goes_to_its_own_cache_at_once_and_to_others_on_expiry(
    project, replica
):
    with replica("first").held():
        left_behind = tip(project)

    def crash():
        git(project.remote, "update-ref", "refs/heads/reconciler/locks/clouds", left_behind)

    crash()
    with replica("first").held():
        assert tip(project) != left_behind
    crash()
    project.now += LIFE - 1
    with pytest.raises(LockedError), replica("second").held():
        pass
    project.now += 1
    with replica("second").held():
        assert tip(project) != left_behind


def test_holder_starts_no_write_past_half_the_life(replica, monkeypatch):
    lock, clock = replica("first"), time.monotonic
    with lock.held(), monkeypatch.context() as patch:
        patch.setattr(time, "monotonic", lambda: clock() + LIFE / 2)
        assert not lock.may_write()


def test_holder_renews_the_lock_and_never_takes_it_back_from_a_successor(
    project, replica, monkeypatch
):
    monkeypatch.setattr(locks, "LIFE", 1)
    lock = replica("first")
    with lock.held():
        taken = tip(project)
        wait_until(lambda: tip(project) != taken, "a renewal")
        successor = git(project.remote, "commit-tree", "-m", "Lock", f"{taken}^{{tree}}")
        forced = ("push", "--force", ".", f"{successor}:refs/heads/reconciler/locks/clouds")
        wait_until(lambda: succeeds(project.remote, forced), "the takeover")
        wait_until(lambda: not lock.may_write(), "the holder to stop")
    assert tip(project) == successor


def succeeds(folder, arguments):
    return subprocess.run(["git", *arguments], cwd=folder, capture_output=True).returncode == 0
