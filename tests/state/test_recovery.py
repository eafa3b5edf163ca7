import shutil
import socket

import pytest

from reconciler.core.credentials import without_credentials
from tests.project import git
from tests.resources import BASE, claim
from tests.state import branch
from tests.state.branch import STATE

LEASES = "leases/namespaces/web/net/10.0.0.0.yaml"


@pytest.fixture
def project(project):
    """Has leases that a fresh allocation would not repeat, and a revision that is waiting."""
    project.start(*BASE, claim("z"))
    project.apply(*BASE, claim("z"), claim("y"))
    project.write(*BASE, claim("z"), claim("y"), claim("x"))
    project.push()
    return project


def stopped(project, words, *options):
    before = git(project.remote, "for-each-ref")
    outcome = project.reconcile(*options)
    assert (outcome.code, outcome.stdout) == (2, "")
    assert words in outcome.stderr
    assert git(project.remote, "for-each-ref") == before
    return outcome


def assert_all_is_well(project):
    assert project.reconcile().code == 0
    assert project.addresses() == {"z": "10.0.0.1", "y": "10.0.0.2", "x": "10.0.0.3"}


def edit(folder, *options):
    (folder / LEASES).write_text((folder / LEASES).read_text().replace("10.0.0.2", "10.0.0.9"))
    git(folder, "commit", "--all", *(options or ["--message", "Edit"]))


def delete(folder, path):
    git(folder, "rm", path)
    git(folder, "commit", "--message", "Delete")


DAMAGE = {
    "edit": edit,
    "deleted-leases": lambda folder: delete(folder, LEASES),
    "deleted-head": lambda folder: delete(folder, "state.yaml"),
    "revert": lambda folder: git(folder, "revert", "--no-edit", "HEAD"),
    "amend": lambda folder: edit(folder, "--amend", "--no-edit"),
    "reworded-amend": lambda folder: edit(folder, "--amend", "--message", "Edit"),
}


def meddle(project, damage):
    folder = branch.checkout(project)
    damage(folder)
    git(folder, "push", "--force")
    return folder


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_by_hand_is_seen_without_a_cache_and_restored_by_the_printed_command(
    project, damage
):
    folder = meddle(project, DAMAGE[damage])
    shutil.rmtree(project.cache)
    assert branch.restore(stopped(project, "is damaged"), folder) == 0
    assert_all_is_well(project)
    (tenure,) = project.run("history", "10.0.0.2", "--format", "json").json["items"]
    assert (tenure["holder"]["name"], tenure["ended"]) == ("y", None)


@pytest.mark.parametrize(("damage", "words"), [("revert", "by hand"), ("amend", "rewritten")])
def test_damage_by_hand_is_restored_with_the_cache_in_place(project, damage, words):
    folder = meddle(project, DAMAGE[damage])
    assert branch.restore(stopped(project, words), folder) == 0
    assert_all_is_well(project)


def test_restore_command_that_cannot_commit_leaves_the_branch_alone(project):
    folder = meddle(project, edit)
    git(folder, "config", "user.name", "")
    damaged = project.state_commit()
    assert branch.restore(stopped(project, "is damaged"), folder) != 0
    assert project.state_commit() == damaged


@pytest.mark.parametrize(
    ("change", "words"),
    [(["-d", f"refs/heads/{STATE}"], "deleted"), ([f"refs/heads/{STATE}", f"{STATE}~"], "rewound")],
)
def test_deleted_or_rewound_state_is_restored_from_the_cache(project, change, words):
    git(project.remote, "update-ref", *change)
    outcome = stopped(project, words)
    assert project.run("init").code == 2
    assert branch.restore(outcome, project.clone) == 0
    assert_all_is_well(project)


def test_deleted_state_is_restored_from_a_clone_when_the_cache_is_gone_too(project):
    project.git("fetch")
    git(project.remote, "branch", "-D", STATE)
    shutil.rmtree(project.cache)
    assert branch.restore(stopped(project, "has no state branch"), project.clone) == 0
    assert_all_is_well(project)


def test_init_does_not_replace_a_lost_state_that_only_the_clone_remembers(project):
    project.git("fetch")
    git(project.remote, "branch", "-D", STATE)
    shutil.rmtree(project.cache)
    refused = project.run("init")
    assert refused.code == 2
    assert branch.restore(refused, project.clone) == 0
    assert_all_is_well(project)


def test_clone_does_not_hinder_a_new_state_in_another_repository(project):
    project.git("fetch")
    other = project.remote.with_name("other.git")
    project.git("init", "--bare", other)
    assert project.run("init", "--state-repo", other).code == 0


def test_state_of_a_newer_format_is_left_alone(project):
    def upgrade(folder):
        (folder / "state.yaml").write_text("format: 2\n")
        git(folder, "commit", "--all", "--message", "Upgrade")

    meddle(project, upgrade)
    assert "Upgrade reconciler" in stopped(project, "format 2").stderr


def test_unreachable_remote_stops_the_pass_and_shows_no_password(project, monkeypatch):
    stopped(project, "cannot read", "--repo", project.remote.with_name("missing"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        place = f"127.0.0.1:{closed.getsockname()[1]}/repo.git"
        url = f"http://robot:hunter2@{place}"
        outcome = stopped(project, f"cannot read http://{place}", "--repo", url)
    assert "hunter2" not in outcome.stderr
    assert_all_is_well(project)


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("https://token@host/r", "https://host/r"),
        ("https://user:a/b@c@host/r", "https://host/r"),
        ("https://user:123@host:8443/r", "https://host:8443/r"),
        ("https://host:8443/r@x", "https://host:8443/r@x"),
        ("ssh://git@host:22/r@x", "ssh://git@host:22/r@x"),
        ("ssh://git:secret@host/r", "ssh://host/r"),
        ("git@host:r", "git@host:r"),
    ],
)
def test_only_credentials_are_dropped_from_a_url(url, shown):
    assert without_credentials(f"cannot read '{url}' now") == f"cannot read '{shown}' now"


def test_refused_push_quotes_the_remote_and_leases_nothing(project):
    hook = branch.hook(project, "pre-receive", "echo protected branch; exit 1")
    assert "protected branch" in stopped(project, "refused the push").stderr
    assert "x" not in project.addresses()
    hook.unlink()
    assert_all_is_well(project)


def test_deleted_source_branch_is_not_an_empty_revision(project):
    git(project.remote, "update-ref", "-d", "refs/heads/main")
    stopped(project, "has no branch main")


def test_cache_mends_its_own_files_and_abandoned_locks(project):
    (cache,) = project.cache.iterdir()
    (cache / "HEAD").unlink()
    (cache / "config").write_bytes(b"\xff[")
    (cache / "refs/seen.lock").touch()
    assert_all_is_well(project)


@pytest.mark.parametrize("revision", ["refs/seen", "refs/seen:leases", f"refs/seen:{LEASES}"])
def test_cache_with_a_broken_object_says_that_it_can_be_deleted(project, revision):
    (cache,) = project.cache.iterdir()
    name = git(cache, "rev-parse", revision)
    file = cache / "objects" / name[:2] / name[2:]
    file.unlink()
    file.touch()
    stopped(project, f"the cache {cache} may be damaged")
    shutil.rmtree(cache)
    assert_all_is_well(project)
