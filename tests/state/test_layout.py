import os
from pathlib import Path

from reconciler.manifests.git import Repository
from reconciler.manifests.reader import Reader
from reconciler.state.head import Followed, Head, Hold, read_head, write_head
from reconciler.validation.admission import admit_all
from reconciler.validation.catalog import Catalog
from tests.project import git
from tests.resources import BASE, claim, network
from tests.state import branch
from tests.state.branch import STATE

ODD_NAMES = ["réseau/网.yaml", 'a "b"\tc\n.yml', "-x\\*.yaml", "git~1/:a.yaml", "\udcff.yaml"]
FORMAT_1 = Path(__file__).with_name("format-1.fast-export")


def parsed(text):
    (result,) = Reader().parse({"file.yaml": text.encode()})
    assert not result.findings
    return result.documents


def test_accepted_holds_the_same_blobs_whatever_their_names_and_no_other_file(project):
    project.git("config", "core.protectNTFS", "false")
    for number, name in enumerate(ODD_NAMES):
        project.write(claim(f"c{number}"), file=name)
    project.write({"password": "hunter2"}, file="chart/values.yaml")
    project.write(claim("hidden"), file=".github/claim.yaml")
    project.write(claim("text"), file="README.md")
    os.symlink("resources.yaml", project.clone / "link.yaml")
    assert project.start(*BASE).code == 0
    files = branch.files(project)
    assert {path: blob for path, blob in files.items() if path.startswith("accepted/")} == {
        f"accepted/{name}": project.git("rev-parse", f"HEAD:{name}")
        for name in [*ODD_NAMES, "resources.yaml"]
    }
    assert len(project.addresses()) == len(ODD_NAMES)
    assert project.reconcile().json["plan"]["stateCommit"] is None


def test_every_file_of_the_state_passes_the_schema_of_its_kind(project):
    project.start(*BASE, network("old", pool=None), claim("123"), claim("no"))
    project.apply(*BASE, claim("123"), claim("1e3", "10.0.0.1"))
    project.run("approve", "12345678901234e5")
    project.write(claim("lost", on="nowhere"), file="\udcff.yaml")
    project.push()
    assert project.run("reconcile").code == 1
    catalog = Catalog.builtin()
    paths = [path for path in branch.files(project) if not path.startswith("accepted/")]
    documents = [found for path in paths for found in parsed(branch.text(project, path))]
    resources, findings = zip(*map(catalog.identify, documents), strict=True)
    assert not any(findings)
    by_key = {resource.key: resource for resource in resources}
    assert not list(admit_all(by_key, {}, catalog))
    assert sorted(key.kind for key in by_key) == [
        *["IPAddressLease"] * 2,
        *["PendingAllocation", "State"],
        *["VLANLease"] * 2,
    ]


def test_head_quotes_text_that_kubernetes_would_take_for_another_type():
    head = Head("id", Followed("/r", "y", "0o7"), held=Hold("12e34", "0089", "removes"))
    body = parsed(write_head(head).decode())[0].body
    assert (body["source"], body["held"]) == (head.source._asdict(), head.held._asdict())
    assert read_head(write_head(head)) == head


def test_state_that_was_stored_in_format_1_opens_whole(project):
    """The fixture stands for states that users have. Never write it again; add another."""
    Repository(project.remote, bare=True).run("fast-import", stdin=FORMAT_1.read_bytes())
    status = project.run("status", "--format", "json").json
    assert status["leases"] == {"leased": 2, "orphaned": 1, "vlans": 1}
    assert [pending["name"] for pending in status["pending"]] == ["waiting"]
    assert status["approvals"] == ["0123456789abcdef"]
    assert status["refused"]["faults"][0]["file"] == "resources.yaml"
    assert project.addresses() == {"live": "10.0.0.2", "waiting": None}
    assert project.get("clusteripaddress")[0]["status"]["address"] == "192.0.2.1"
    assert project.vlans() == {"net": 600, "public": None}
    (tenure,) = project.run("history", "10.0.0.1", "--format", "json").json["items"]
    assert (tenure["holder"]["name"], tenure["orphaned"]) == ("gone", "2027-01-15T08:00:00Z")

    def ledger():
        return {path: id_ for path, id_ in branch.files(project).items() if "leases/" in path}

    before = ledger()
    assert project.reconcile().json["plan"]["verdict"] == "refused"
    git(project.remote, "update-ref", "refs/heads/main", "main~")
    plan = project.reconcile().json["plan"]
    assert (plan["verdict"], plan["leases"], ledger()) == ("accepted", [], before)
    assert git(project.remote, "rev-parse", STATE) == plan["stateCommit"]


def test_assignments_and_cloud_objects_that_were_stored_in_format_1_open_whole(project):
    """Never write this fixture again either."""
    stream = FORMAT_1.with_name("format-1-drivers.fast-export").read_bytes()
    Repository(project.remote, bare=True).run("fast-import", stdin=stream)
    assert project.get("ipaddress")[0]["status"]["nodeName"] == "worker-1"
    assert project.get("linodemachine")[0]["status"]["ready"] is True
    project.git("pull", "origin", "main")

    def preview():
        return project.run("check", "--base=origin/main", "--format=json").json["clouds"]

    assert preview()["changes"] == []
    project.write(*BASE, claim("api"))
    project.commit()
    assert [held["name"] for held in preview()["held"]] == ["web"]
