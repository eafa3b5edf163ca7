"""Stands in for the agents of a project: publishes their reports, sound or not."""

from reconciler.state.location import DEFAULT_STATE_BRANCH, Location
from reconciler.state.node_reports import NodeReports
from reconciler.state.store import Store

NET = {"kind": "Network", "namespace": "web", "name": "net"}


def store_of(project, cache="agents", branch=DEFAULT_STATE_BRANCH):
    return Store(Location("", str(project.remote), branch, project.cache.with_name(cache)))


def report(project, node, *addresses, **status):
    in_use = [{"network": NET, "address": address} for address in addresses]
    status = {"phase": "Applied", "inUse": in_use} | status
    return NodeReports(store_of(project)).publish(node, status, project.now)


def on(node, claim):
    annotations = claim["metadata"].get("annotations", {}) | {"reconciler.gitops/node": node}
    return claim | {"metadata": claim["metadata"] | {"annotations": annotations}}


def interface(name, node, **labels):
    return {
        "apiVersion": "network.deckhouse.io/v1alpha1",
        "kind": "NodeNetworkInterface",
        "metadata": {"name": name, "labels": labels},
        "spec": {"nodeName": node, "type": "NIC"},
    }
