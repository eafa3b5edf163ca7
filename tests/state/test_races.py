import random
import re
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml

from reconciler.manifests.git import GitError, Repository
from reconciler.state.cache import Cache
from reconciler.state.commits import write_commit
from tests.project import git
from tests.resources import BASE, claim
from tests.state import branch
from tests.state.branch import COMMAND, STATE


def intercept(monkeypatch, method, replacement):
    """Replace the next call of a method of the cache. The replacement is given the real call."""
    real = getattr(Cache, method)

    def once(*arguments):
        monkeypatch.setattr(Cache, method, real)
        return replacement(lambda: real(*arguments))

    monkeypatch.setattr(Cache, method, once)


@pytest.mark.parametrize("method", ["fetch", "push"])
def test_overtaken_writer_computes_again_and_accepts_no_older_revision(
    project, monkeypatch, tmp_path, method
):
    def overtake(call):
        project.write(*BASE, claim("a"), claim("b"))
        project.push()
        project.reconcile("--cache-dir", tmp_path / "rival")
        return call()

    project.start(*BASE)
    project.write(*BASE, claim("b"))
    project.push()
    intercept(monkeypatch, method, overtake)
    assert project.reconcile().json["plan"]["stateCommit"] is None
    assert project.addresses() == {"a": "10.0.0.1", "b": "10.0.0.2"}
    assert git(project.remote, "rev-list", "--count", STATE) == "3"


def test_identical_updates_make_different_commits(project):
    repository = Repository(project.remote, bare=True)
    assert len({write_commit(repository, None, {}, "Same", project.now) for _ in range(2)}) == 2


def test_approval_whose_reply_is_lost_is_still_used_only_once(project, monkeypatch, tmp_path):
    def lose_the_reply(push):
        push()
        assert project.reconcile("--cache-dir", tmp_path / "rival").code == 0
        raise GitError("the remote end hung up")

    project.start(*BASE)
    digest = project.apply().json["plan"]["hold"]["digest"]
    intercept(monkeypatch, "push", lose_the_reply)
    assert project.run("approve", digest).code == 0
    assert "approvals" not in branch.head(project)


def test_remote_that_vanishes_during_a_push_leaves_the_outcome_open(project, monkeypatch):
    def vanish(push):
        push()
        project.remote.rename(project.remote.with_name("away"))
        raise GitError("the remote end hung up")

    project.start(*BASE)
    intercept(monkeypatch, "push", vanish)
    outcome = project.apply(*BASE, claim("a"))
    assert outcome.code == 2
    assert "either landed whole or not at all" in outcome.stderr
    project.remote.with_name("away").rename(project.remote)
    assert project.addresses() == {"a": "10.0.0.1"}


def test_writer_with_a_slow_clock_is_not_taken_for_a_rewind(project, tmp_path):
    project.start(*BASE)
    for number in range(8):
        project.now -= 3600
        project.run("approve", f"{number:016}", "--cache-dir", tmp_path / "rival")
    assert project.reconcile().code == 0


def leases_at(project, commit):
    if not git(project.remote, "ls-tree", commit, "leases/namespaces"):
        return []
    text = git(project.remote, "show", f"{commit}:leases/namespaces/web/net/10.0.0.0.yaml")
    specs = [lease["spec"] for lease in yaml.safe_load_all(text)]
    return [(spec["ipAddressRef"]["name"], spec["ip"]) for spec in specs]


def test_eight_racing_processes_some_killed_serve_every_claim_once(project, tmp_path):
    names = [f"c{number}" for number in range(9, -1, -1)]  # a fresh allocation would move them all
    project.start(*BASE)
    running, ended, over = {}, threading.Semaphore(0), threading.Event()

    def compete(number):
        outcomes = []
        command = [*COMMAND, "reconcile", "--cache-dir", tmp_path / f"cache-{number % 3}"]
        while not over.is_set():
            process = subprocess.Popen(
                command, cwd=project.remote, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
            )
            running[number] = process
            outcomes.append((process.communicate()[1], process.returncode))
            if process.returncode >= 0:
                ended.release()
        return outcomes

    chance = random.Random(2)
    with ThreadPoolExecutor(8) as threads:
        rivals = [threads.submit(compete, number) for number in range(8)]
        try:
            for count in range(1, len(names) + 1):
                project.write(*BASE, *map(claim, names[:count]))
                project.push()
                assert ended.acquire(timeout=300)
                chance.choice(list(running.values())).kill()
        finally:
            over.set()
    assert {found for rival in rivals for found in rival.result()} == {(b"", 0), (b"", -9)}

    for number in range(3):
        assert project.reconcile("--cache-dir", tmp_path / f"cache-{number}").code == 0
    addresses = project.addresses()
    assert set(addresses) == set(names)
    assert set(addresses.values()) == {f"10.0.0.{number}" for number in range(1, 11)}
    earlier = set()
    for commit in git(project.remote, "rev-list", "--reverse", STATE).split():
        leases = leases_at(project, commit)
        assert earlier <= set(leases) <= addresses.items()
        earlier = set(leases)
    log = git(project.remote, "log", "--format=%B", STATE)
    assert sorted(re.findall(r"^leased \S+ to IPAddress web/(\w+)", log, re.M)) == sorted(names)
    assert git(project.remote, "rev-list", "--merges", STATE) == ""
