"""One resource never reaches an object that is another's."""

from tests.drivers.cloud.ionos_scenario import LOCATION, foundation, lan, pool, resource
from tests.drivers.cloud.passes import approve_deletions, remove_everything, unready

EXTERNAL_NAME = "crossplane.io/external-name"


def annotated(manifest, annotations):
    return manifest | {"metadata": manifest["metadata"] | {"annotations": annotations}}


def attempt(project, *resources):
    project.write(*resources)
    project.push()
    return project.reconcile()


def test_a_datacenter_does_not_take_an_orphaned_lan_along(project, ionos):
    orphan = lan()
    orphan["spec"]["deletionPolicy"] = "Orphan"
    project.start(resource("Datacenter", "main", LOCATION), orphan)
    remove_everything(project)

    outcome = project.reconcile("--cloud-wait", "0s")

    assert "waiting for these LANs to go" in outcome.stdout
    assert len(ionos.rows("lans")) == 1


def test_an_observer_that_turns_manager_neither_changes_nor_deletes(project, ionos):
    main = resource("Datacenter", "main", LOCATION)
    project.start(main)
    name = {EXTERNAL_NAME: ionos.one("datacenters").id}
    observer = resource("Datacenter", "second", LOCATION, managementPolicies=["Observe"])
    project.apply(main, annotated(observer, name))
    writes = len(ionos.writes)

    manager = resource("Datacenter", "second", LOCATION | {"description": "mine"})
    assert "belongs to" in attempt(project, main, annotated(manager, name)).stdout
    approve_deletions(project, attempt(project, main))

    assert unready(project.reconcile()) == {}
    assert len(ionos.writes) == writes


def test_a_pool_is_not_joined_to_the_namesake_of_a_lan_elsewhere(project, ionos):
    elsewhere = {"public": False, "datacenterConfig": {"datacenterIdRef": {"name": "b"}}}
    far = [resource("Datacenter", "b", LOCATION), resource("Lan", "far", elsewhere)]
    joined = pool(lans=[{"lanConfig": {"lanIdRef": {"name": "far"}}}])
    project.start()

    outcome = attempt(project, *foundation(), lan(), *far, joined)

    assert unready(outcome) == {"NodePool/main": "Refused"}
    assert "is in another datacenter" in outcome.stdout


def test_adopting_the_same_number_in_another_datacenter_is_no_rename(project, ionos):
    main = resource("Datacenter", "main", LOCATION)
    project.start(main, lan())
    other = ionos.add("/datacenters", name="other", **LOCATION)
    theirs = ionos.add(f"/datacenters/{other.id}/lans", name="theirs", public=False)
    new = resource("Lan", "new", {"public": False, "datacenterConfig": {"datacenterId": other.id}})

    outcome = attempt(project, main, annotated(new, {EXTERNAL_NAME: str(theirs.id)}))

    assert unready(outcome) == {}
    assert ionos.one("lans").parent.id == other.id
