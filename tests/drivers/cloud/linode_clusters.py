"""Clusters and their control planes in few words."""

from tests.drivers.cloud.passes import approve_deletions
from tests.machines import MACHINE, member_of
from tests.machines import linode as resource


def cluster(name="prod", spec=(), namespace="web", annotations=(), **network):
    spec = {"region": "us-ord", **dict(spec)} | ({"network": network} if network else {})
    return resource("LinodeCluster", name, spec, namespace, **dict(annotations))


def master(name, of="prod", spec=(), **rest):
    labels = member_of(of) | {"cluster.x-k8s.io/control-plane": ""}
    return resource("LinodeMachine", name, MACHINE | dict(spec), labels=labels, **rest)


def apply_approved(project, *resources):
    approve_deletions(project, project.apply(*resources))
    return project.reconcile()


def endpoint(project):
    (found,) = project.get("linodecluster")
    return found["status"].get("controlPlaneEndpoint")


def complaint(outcome):
    entries = outcome.json["clouds"]["unready"]
    (entry,) = (each for each in entries if each["kind"] == "LinodeCluster")
    return f"{entry['reason']}: {entry['message']}"


def writes_of_a_pass(project, linode):
    with linode.watching() as requests:
        assert project.reconcile().code == 0
    return [request for request in requests if request.is_write]
