import time

import pytest

from tests.resources import BASE, claim


def test_status_shows_what_is_accepted_pending_and_refused(project):
    project.start(*BASE, claim("a"))
    healthy = project.run("status")
    assert healthy.code == 0
    assert f"Accepted:  {project.git('rev-parse', 'HEAD')}" in healthy.stdout
    assert "1 address, 0 orphaned, 1 VLAN id" in healthy.stdout
    project.apply(*BASE, claim("a"), claim("b", "10.0.0.1"))
    assert project.run("status").code == 1
    project.apply(*BASE, claim("lost", on="nowhere"))
    shown = project.run("status").stdout
    assert f"Refused:   {project.git('rev-parse', 'HEAD')}, for 1 error" in shown
    assert "Pending:   1\n  IPAddress web/b: " in shown


def test_wait_ends_when_the_commit_or_a_later_one_is_judged(project, monkeypatch):
    project.start(*BASE)
    commit = project.push()
    project.push()
    early = project.run("status", "--wait", commit, "--timeout", "0")
    assert early.code == 2
    assert "was not judged" in early.stderr
    with monkeypatch.context() as patch:
        patch.setattr("reconciler.state.waiting.time", _ClockThatReconciles(project))
        assert project.run("status", "--wait", commit[:10]).code == 0
    project.apply(*BASE, claim("lost", on="nowhere"))
    assert project.run("status", "--wait", "HEAD").code == 1
    assert project.run("status", "--wait", commit).code == 0


class _ClockThatReconciles:
    monotonic = staticmethod(time.monotonic)

    def __init__(self, project):
        self.sleep = lambda _: project.reconcile()


def test_history_lists_each_holder_of_an_address(project):
    project.start(*BASE, claim("a"))
    project.now += 60
    project.apply(*BASE)
    project.now += 86400
    project.apply(*BASE, claim("b"))
    items = project.run("history", "10.0.0.1", "--format", "json").json["items"]
    assert [(i["holder"]["name"], i["leased"], i["orphaned"], i["ended"]) for i in items] == [
        ("a", "2027-01-15T08:00:00Z", "2027-01-15T08:01:00Z", "2027-01-16T08:01:00Z"),
        ("b", "2027-01-16T08:01:00Z", None, None),
    ]
    assert "never been leased" in project.run("history", "10.0.0.2").stdout


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["history", "10.0.0"], "10.0.0"),
        (["approve", "yes"], "16 hex digits"),
        (["status", "--wait", "nonsense"], "nonsense is not a commit"),
        (["status", "--timeout", "soon"], "not a duration"),
        (["run", "--interval", "0"], "above zero"),
        (["run", "--interval", "99999999999999h"], "at most"),
        (["status", "--cache-dir", ".git/HEAD"], "cannot use the cache"),
    ],
)
def test_bad_argument_is_explained(project, arguments, words):
    outcome = project.run(*arguments)
    assert outcome.code == 2
    assert words in outcome.stderr
