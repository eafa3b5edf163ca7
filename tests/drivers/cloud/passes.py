"""Steps that tests of any cloud take."""


def unready(outcome):
    """The reason for each resource that is not ready, by kind and name."""
    assert "clouds" in outcome.json, outcome.stdout
    entries = outcome.json["clouds"]["unready"]
    return {f"{each['kind']}/{each['name']}": each["reason"] for each in entries}


def approve_deletions(project, outcome):
    for held in outcome.json["clouds"]["held"]:
        assert project.run("approve", held["digest"]).code == 0


def remove_everything(project):
    """Push a revision without resources, and give every approval that it needs. Delete nothing."""
    project.write()
    project.push()
    if (outcome := project.reconcile("--skip-drivers")).code:
        assert project.run("approve", outcome.json["plan"]["hold"]["digest"]).code == 0
        assert project.reconcile("--skip-drivers").code == 0
    approve_deletions(project, project.run("plan", "--format", "json"))
