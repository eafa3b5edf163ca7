import pytest

from tests.project import git
from tests.resources import BASE, claim
from tests.rigs.programs import ssh_key
from tests.state import branch


@pytest.fixture
def keys(tmp_path, project):
    lines = {
        name: f"{name} {ssh_key(tmp_path / name)}\n"
        for name in ("person", "controller", "stranger")
    }
    (tmp_path / "signers").write_text(lines["person"] + lines["controller"])
    project.git("config", "gpg.format", "ssh")
    return tmp_path


def push(project, key, *resources):
    project.write(*resources)
    project.git("add", "--all")
    project.git(
        "commit", "--allow-empty", "--message=Change", *([f"--gpg-sign={key}"] if key else [])
    )
    project.git("push", "origin", "HEAD")


@pytest.mark.parametrize(
    ("signer", "says"), [(None, "no SSH signature"), ("stranger", "not signed by an allowed")]
)
def test_only_a_revision_that_a_listed_key_signed_is_accepted(project, keys, signer, says):
    project.start(*BASE)
    push(project, signer and keys / signer, *BASE, claim("a"))
    outcome = project.reconcile(f"--allowed-signers={keys}/signers")
    assert (outcome.code, outcome.rules, project.addresses()) == (1, ["policy/signature"], {})
    assert says in outcome.json["findings"][0]["message"]
    push(project, keys / "person", *BASE, claim("a"))
    assert project.reconcile(f"--allowed-signers={keys}/signers").code == 0
    assert project.addresses() == {"a": "10.0.0.1"}


def test_older_signed_revision_cannot_be_brought_back(project, keys):
    project.start(*BASE)
    push(project, keys / "person", *BASE)
    push(project, keys / "person", *BASE, claim("a"))
    project.reconcile()
    project.git("push", "--force", "origin", "HEAD~:main")
    assert project.reconcile(f"--allowed-signers={keys}/signers").rules == ["policy/signature"]
    assert project.addresses() == {"a": "10.0.0.1"}


def test_signed_force_push_is_accepted_by_a_cache_that_never_saw_the_revision_before(project, keys):
    project.start(*BASE)
    project.git("commit", "--amend", "--message=Reworded", f"--gpg-sign={keys}/person")
    project.git("push", "--force", "origin", "HEAD")
    assert (
        project.reconcile(f"--allowed-signers={keys}/signers", f"--cache-dir={keys}/new").code == 0
    )


def test_controller_signs_the_state_but_never_on_top_of_a_commit_of_a_stranger(project, keys):
    signing = (f"--allowed-signers={keys}/signers", f"--signing-key={keys}/controller")
    project.start(*BASE)
    push(project, keys / "person", *BASE, claim("a"))
    assert "has no SSH signature" in project.reconcile(*signing).stderr
    assert project.run("init", *signing).code == project.reconcile(*signing).code == 0
    git(
        project.remote,
        "-c",
        f"gpg.ssh.allowedSignersFile={keys}/signers",
        "verify-commit",
        branch.STATE,
    )

    signed = project.state_commit()
    approve = ("approve", "0123456789abcdef")
    assert "needs --signing-key" in project.run(*approve).stderr
    assert (
        "does not list"
        in project.run(*approve, signing[0], f"--signing-key={keys}/stranger").stderr
    )
    assert project.state_commit() == signed

    assert project.run("init", "--stop-signing").code == project.run(*approve).code == 0
    forged = project.state_commit()
    push(project, keys / "person", *BASE, claim("b"))
    assert (project.reconcile(*signing).code, project.state_commit()) == (2, forged)
    assert "needs --allowed-signers" in project.reconcile(signing[1]).stderr


def test_bare_public_key_is_not_taken_for_a_list_of_signers(project, keys):
    project.start(*BASE)
    push(project, keys / "person", *BASE, claim("a"))
    assert "lists no signer" in project.reconcile(f"--allowed-signers={keys}/person.pub").stderr
