import json

import pytest
import yaml

from tests.project import invoke
from tests.resources import BASE, claim, network, network_class, pool

BAD = claim("bad") | {"spec": {"type": "Auto"}}


def validate(*arguments, stdin=None):
    return invoke("validate", "--format", "json", *arguments, stdin=stdin)


def places(outcome):
    return [(found["file"], found["rule"]) for found in outcome.json["findings"]]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Write files in a folder that is in no clone."""
    monkeypatch.chdir(tmp_path)

    def write(name, *resources, text=None):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text or yaml.safe_dump_all(resources, sort_keys=False))
        return path

    return write


def test_folder_is_read_without_dot_folders_links_or_other_files(folder, tmp_path):
    folder("a.yaml", BASE[0])
    folder("deep/er/b.yml", BASE[1])
    folder("сеть ü.json", text=json.dumps(BASE[2]))
    folder("values.yaml", {"replicas": 1})
    folder("notes.txt", BAD)
    (tmp_path / "link.yaml").symlink_to(folder(".hidden/bad.yaml", BAD))
    (tmp_path / "linked").symlink_to(tmp_path / ".hidden")
    outcome = validate()
    assert outcome.code == 0
    assert outcome.json["summary"] == {
        "files": 4,
        "resources": 3,
        "skipped": 1,
        "errors": 0,
        "warnings": 0,
        "kindsWithoutSchema": [],
    }


def test_standard_input_is_judged_together_with_named_files(folder):
    folder("base.yaml", *BASE)
    text = yaml.safe_dump(claim("api"))
    assert places(validate("-", stdin=text)) == [("<stdin>", "reference/not-found")]
    assert validate("-", "base.yaml", stdin=text).code == 0


def test_duplicate_resource_names_both_places(folder):
    folder("a.yaml", *BASE, claim("api"))
    folder("b.yaml", claim("api"))
    (finding,) = validate().json["findings"]
    assert (finding["file"], finding["line"], finding["column"]) == ("b.yaml", 4, 9)
    assert "IPAddress web/api is declared twice (see a.yaml:" in finding["message"]


def test_one_run_reports_every_stage(folder):
    folder("a.yaml", *BASE, BAD, claim("lost", on="nowhere"), claim("far", ip="10.9.9.9"))
    folder("b.yaml", pool(name="other", namespace="data", ttl="1d"))
    folder("c.yaml", text="a: [")
    stages = {rule.split("/")[0] for rule in validate().rules}
    assert stages == {"yaml", "schema", "policy", "reference", "allocation"}


@pytest.mark.parametrize("mistake", ["kind: Network\nx: [", "kind: Netwrok"])
def test_resource_that_cannot_be_read_causes_no_finding_in_its_users(folder, mistake):
    folder("a.yaml", network_class(), pool(), claim("api"))
    folder("b.yaml", text=yaml.safe_dump(network()).replace("kind: Network", mistake))
    assert {file for file, _ in places(validate())} == {"b.yaml"}


def test_summary_names_other_peoples_kinds(folder):
    folder("a.yaml", {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "web"}})
    outcome = invoke("validate")
    assert (outcome.code, outcome.stdout) == (
        0,
        "1 resource in 1 file: 0 errors, 0 warnings. No schema for Deployment.\n",
    )


@pytest.mark.parametrize(
    "settings", ["exclude: [drafts]", "exclude: ['./drafts/']", "include: [live/*.yaml]"]
)
def test_settings_choose_the_files(folder, settings):
    folder("live/a.yaml", *BASE)
    folder("drafts/bad.yaml", BAD)
    assert validate().code == 1
    folder("reconciler.yaml", text=settings)
    assert validate().code == 0


@pytest.mark.parametrize("settings", ["exlude: [a]", "exclude: a", "- a", "kind: Network", "a: ["])
def test_mistake_in_the_settings_is_a_finding(folder, settings):
    folder("reconciler.yaml", text=settings)
    outcome = validate()
    assert (outcome.code, {file for file, _ in places(outcome)}) == (1, {"reconciler.yaml"})


def test_missing_path_cannot_run(folder):
    outcome = validate("nowhere")
    assert outcome.code == 2
    assert "nowhere" in outcome.stderr


def test_large_input_gives_the_same_findings_in_one_file_as_in_many(folder, tmp_path):
    text = yaml.safe_dump(claim("NAME"), sort_keys=False)
    claims = [text.replace("NAME", f"c{number}") for number in range(4000)]
    claims[3900] = claims[3900].replace("Auto", "Atuo")
    folder("one/base.yaml", network_class(), pool("10.0.0.0/16"), network())
    folder("one/claims.yaml", text="---\n".join(claims))
    (finding,) = validate("one").json["findings"]
    lines = (tmp_path / "one/claims.yaml").read_text().splitlines()
    assert finding["resource"]["name"] == "c3900"
    assert lines[finding["line"] - 1] == "  type: Atuo"


def test_named_file_is_judged_with_the_repository_and_the_leases(project):
    project.start(*BASE, claim("api"))
    project.git("fetch")
    project.write(claim("aaa", ip="10.0.0.1"), file="team/new.yaml")
    outcome = validate("team/new.yaml")
    assert places(outcome) == [("team/new.yaml", "allocation/address-in-use")]
    assert places(validate("team")) == places(outcome)


def test_named_file_answers_for_what_it_breaks_elsewhere_and_for_nothing_else(project):
    project.write(*BASE, file="base.yaml")
    project.write(claim("api"), file="claims.yaml")
    project.write(BAD, file="other.yaml")
    project.commit()
    assert validate("base.yaml").code == 0
    project.write(*BASE[:2], network("renamed"), file="base.yaml")
    assert places(validate("base.yaml")) == [("claims.yaml", "reference/not-found")]


def test_committed_mistake_is_still_an_error(project):
    project.write(*BASE, BAD)
    project.commit()
    assert validate().code == 1


def test_files_that_git_ignores_are_read_only_when_named(project):
    project.write(*BASE)
    project.write(BAD, file="build/out.yaml")
    (project.clone / ".gitignore").write_text("build/\n")
    assert validate().code == 0
    assert places(validate("build")) == [("build/out.yaml", "schema/required")]


def test_base_supplies_the_old_objects(project):
    pools = (network_class(), pool(), pool("10.1.0.0/24", name="other"))
    project.write(*pools, network())
    first = project.commit()
    project.write(*pools, network(pool="other"))
    assert validate().rules == ["policy/ipam-immutable"]
    project.commit()
    assert validate().rules == []
    assert validate("--base", first).rules == ["policy/ipam-immutable"]
    assert validate("--base", "nowhere").code == 2


def test_environments_in_one_clone_are_judged_apart(project):
    project.write(*BASE, claim("api"), file="production/all.yaml")
    project.write(*BASE, claim("aaa", ip="10.0.0.1"), file="staging/all.yaml")
    project.push()
    project.run("init", "--path", "production")
    project.reconcile()
    project.git("fetch")
    assert [validate(path).rules for path in (".", "production", "staging")] == [[], [], []]


def test_settings_file_marks_the_top_of_the_manifests(project):
    for environment in ("production", "staging"):
        project.write(*BASE, file=f"{environment}/base.yaml")
        project.write(claim("api"), file=f"{environment}/team/api.yaml")
        project.write({}, file=f"{environment}/reconciler.yaml")
    assert validate("production/team/api.yaml", "staging").rules == []


def test_leases_of_a_separate_state_repository_are_those_last_fetched(
    project, tmp_path, monkeypatch
):
    project.git("init", "--bare", tmp_path / "state.git")
    monkeypatch.setenv("RECONCILER_STATE_REPO", str(tmp_path / "state.git"))
    project.start(*BASE, claim("api"))
    project.write(claim("aaa", ip="10.0.0.1"), file="new.yaml")
    assert validate().rules == ["allocation/address-in-use"]


def test_removing_what_is_still_named_says_so(project):
    project.write(*BASE, claim("a"))
    project.commit()
    project.write(*BASE[:2], claim("a"))
    assert "This change removes it." in project.run("validate").stdout
