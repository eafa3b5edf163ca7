from tests.project import git
from tests.resources import BASE, claim


def test_tags_named_like_the_branches_are_ignored(project):
    project.start(*BASE)
    for name in ("main", "reconciler/state"):
        git(project.remote, "tag", name, f"refs/heads/{name}")
    assert project.apply(*BASE, claim("a")).code == 0
    assert project.addresses() == {"a": "10.0.0.1"}


def test_branch_that_is_an_alias_of_another_is_followed(project):
    project.write(*BASE, claim("a"))
    project.push()
    git(project.remote, "symbolic-ref", "refs/heads/live", "refs/heads/main")
    project.run("init", "--branch", "live")
    assert project.reconcile().code == 0
    assert project.addresses() == {"a": "10.0.0.1"}


def test_inherited_variables_and_settings_do_not_misdirect_git(project, tmp_path, monkeypatch):
    project.write(*BASE, claim("a"), file="net/all.yaml")
    project.push()
    git(tmp_path, "init", "other")
    before = sorted((tmp_path / "other").rglob("*"))
    settings = "[log]\nfollow = true\n[grep]\npatternType = fixed\n[color]\nui = always\n"
    (tmp_path / "gitconfig").write_text(settings)
    variables = {
        "GIT_DIR": tmp_path / "other/.git",
        "GIT_INDEX_FILE": tmp_path / "other/.git/index",
        "GIT_OBJECT_DIRECTORY": tmp_path / "other/.git/objects",
        "GIT_WORK_TREE": tmp_path / "other",
        "GIT_CONFIG_GLOBAL": tmp_path / "gitconfig",
        "GIT_DEFAULT_HASH": "sha256",
        "GIT_LITERAL_PATHSPECS": "1",
        "GIT_AUTHOR_NAME": "",
    }
    for name, value in variables.items():
        monkeypatch.setenv(name, str(value))
    assert project.run("init", "--path", "net").code == 0
    assert project.reconcile().code == 0
    assert "IPAddress web/a" in project.run("history", "10.0.0.1").stdout
    assert sorted((tmp_path / "other").rglob("*")) == before


def test_shallow_clone_can_be_the_source(project, tmp_path):
    project.push()
    project.write(*BASE, claim("a"))
    project.push()
    git(tmp_path, "clone", "--depth=1", project.remote.as_uri(), "shallow")
    options = ("--repo", tmp_path / "shallow", "--state-repo", project.remote)
    project.run("init", *options)
    assert project.reconcile(*options).code == 0
    git(tmp_path / "shallow", "commit", "--allow-empty", "--message", "More")
    assert project.reconcile(*options).json["plan"]["notes"] == []
    assert project.addresses() == {"a": "10.0.0.1"}
