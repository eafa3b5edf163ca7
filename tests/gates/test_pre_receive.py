import shutil
import subprocess

import pytest

from tests.project import CHECKOUT, git
from tests.resources import BASE, claim

LOST = claim("lost", on="nowhere")


def hook(project):
    shutil.copy(CHECKOUT / "hooks/pre-receive", project.remote / "hooks")


def push(*refspecs):
    return subprocess.run(["git", "push", "origin", *refspecs], capture_output=True, text=True)


@pytest.fixture
def hooked(project):
    hook(project)
    project.start(*BASE, claim("api"))
    project.git("fetch")
    return project


def test_first_push_is_judged_before_there_is_a_state(project):
    hook(project)
    project.write(*BASE, LOST)
    project.commit()
    answer = push("main").stderr
    assert "[reference/not-found]" in answer
    assert "no lease is known" in answer
    assert git(project.remote, "for-each-ref") == ""


def test_pusher_sees_the_findings_against_the_leases_and_then_the_preview(hooked):
    hooked.write(claim("aaa", "10.0.0.1"), file="new.yaml")
    hooked.commit()
    refused = push("main")
    assert refused.returncode == 1
    assert "remote: new.yaml:12:9: error: 10.0.0.1 is already leased to" in refused.stderr
    hooked.write(claim("aaa"), file="new.yaml")
    hooked.commit()
    accepted = push("main")
    assert accepted.returncode == 0
    assert "leased 10.0.0.2 to IPAddress web/aaa" in accepted.stderr


def test_other_branches_and_tags_come_and_go_unjudged(hooked):
    hooked.write(*BASE, LOST)
    hooked.commit()
    hooked.git("tag", "--annotate", "--message=v1", "v1")
    names = ("refs/heads/draft", "refs/tags/main", "refs/heads/reconciler/nodes/a")
    assert push("v1", *(f"HEAD:{name}" for name in names)).returncode == 0
    assert push(*(f":{name}" for name in names)).returncode == 0


def test_one_bad_ref_among_several_refuses_them_all(hooked):
    hooked.write(*BASE, LOST)
    hooked.commit()
    assert push("HEAD:refs/heads/draft", "main").returncode == 1
    assert git(hooked.remote, "branch", "--list", "draft") == ""


def test_force_push_is_judged_like_any_other(hooked):
    hooked.git("checkout", "--orphan", "anew")
    hooked.write(*BASE, claim("api"), LOST)
    hooked.commit()
    assert push("+anew:main").returncode == 1
    hooked.write(*BASE, claim("api"))
    hooked.commit()
    assert push("+anew:main").returncode == 0


@pytest.mark.parametrize(
    ("refspec", "reason"),
    [
        (":main", "main holds the manifests, and may not be deleted"),
        (":reconciler/state", "holds the leases, and may not be deleted"),
        ("+origin/reconciler/state~:reconciler/state", "may not be rewound"),
        ("+main:reconciler/state", "may not be rewound"),
    ],
)
def test_state_and_watched_branch_cannot_be_lost(hooked, refspec, reason):
    before = git(hooked.remote, "for-each-ref")
    assert reason in push(refspec).stderr
    assert git(hooked.remote, "for-each-ref") == before


def test_large_removal_lands_and_the_pusher_learns_that_it_will_be_held(hooked):
    hooked.write()
    hooked.commit()
    done = push("main")
    assert done.returncode == 0
    assert f"reconciler approve {hooked.reconcile().json['plan']['hold']['digest']}" in done.stderr


def test_damaged_state_blocks_only_the_watched_branch(hooked):
    damage = hooked.git("commit-tree", "-p", "origin/reconciler/state", "-m", "Oops", "main^{tree}")
    assert push(f"{damage}:refs/heads/reconciler/state").returncode == 0
    hooked.commit()
    assert push("HEAD:refs/heads/draft").returncode == 0
    assert "damaged" in push("main").stderr


def test_leases_may_be_in_another_repository(project, tmp_path, monkeypatch):
    git(tmp_path, "init", "--bare", "state.git")
    monkeypatch.setenv("RECONCILER_STATE_REPO", str(tmp_path / "state.git"))
    project.start(*BASE, claim("api"))
    hook(project)
    project.write(claim("aaa", "10.0.0.1"), file="new.yaml")
    project.commit()
    assert "[allocation/address-in-use]" in push("main").stderr
