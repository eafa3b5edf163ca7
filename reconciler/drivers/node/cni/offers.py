"""Decides what this node answers to a container, for each claim."""

import json
from collections.abc import Iterator, Mapping

from reconciler.allocation.assignments import NODE, Assignment
from reconciler.allocation.convert import CLAIM_KINDS, network_key, supply_of
from reconciler.allocation.intent import Intent
from reconciler.allocation.ledger import Ledger
from reconciler.core.resource import NETWORK_GROUP, Key, Resource
from reconciler.drivers.node.cni.local_copy import Offer


def offers(
    node: str,
    resources: Mapping[Key, Resource],
    ledger: Ledger,
    assignments: Mapping[Key, Assignment],
) -> Iterator[Offer]:
    """Cover the claims of other nodes too, so that a refusal can say where a claim is."""
    supply = supply_of(resources)
    pending = {waiting.resource: waiting.message for waiting in ledger.pending}
    for key, claim in resources.items():
        if key.group != NETWORK_GROUP or key.kind not in CLAIM_KINDS:
            continue
        assignment = assignments.get(key)
        if assignment and assignment.node == node and assignment.release is None:
            yield _offer(assignment, supply)
        else:
            refusal = _refusal(node, assignment, pending.get(key))
            yield Offer(key.qualified_name, _network_of(claim).qualified_name, refusal)


def _refusal(node: str, assignment: Assignment | None, pending: str | None) -> str:
    if assignment and assignment.release:
        return f"is being released: node {assignment.node} has yet to give up {assignment.ip}"
    if assignment:
        return f"is assigned to node {assignment.node}, not to {node}"
    if pending:
        return f"is pending: {pending}"
    return f"is not assigned to a node; annotate it with {NODE}: {node}"


def _offer(assignment: Assignment, supply: Intent) -> Offer:
    names = assignment.claim.qualified_name, assignment.network.qualified_name
    ip = assignment.ip
    pool = supply.pool_of(assignment.network)
    entry = pool.entry_of(assignment.address) if pool else None
    if entry is None:
        return Offer(*names, refusal=f"has {ip}, which is in no subnet of its network's pool")
    first, last = entry.subnet
    prefix = 32 - (last - first).bit_length()
    routes = [_route(route) for route in entry.routes if route.get("destination")]
    return Offer(*names, ip=ip, prefix=prefix, routes=json.dumps(routes))


def _route(route: Mapping[str, str]) -> dict[str, str]:
    return {"dst": route["destination"]} | ({"gw": route["via"]} if route.get("via") else {})


def _network_of(claim: Resource) -> Key:
    reference = claim.body["spec"]["networkRef"]
    return network_key(reference["kind"], claim.key.namespace, reference["name"])
