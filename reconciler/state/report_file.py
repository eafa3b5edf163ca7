"""The one file of a node's report. It is input like any other, so reading validates it."""

import json
from collections.abc import Mapping

from reconciler.allocation.convert import network_key
from reconciler.allocation.releases import Usage, Usages
from reconciler.allocation.spans import parse_address
from reconciler.core.resource import OWN_GROUP, Body, Key
from reconciler.validation.bare import read_bare

REPORT_FILE = "report.json"
MOST_BYTES = 8 << 20
UNREADABLE = "Unreadable"
"""The phase that stands in for a report which cannot be read. No node can report it."""


def report_document(node: str, status: Body) -> Body:
    own_type = {"apiVersion": f"{OWN_GROUP}/v1alpha1", "kind": "NodeReport"}
    return own_type | {"metadata": {"name": node}, "status": status}


def write_report(node: str, status: Body) -> bytes:
    return json.dumps(report_document(node, status), sort_keys=True).encode() + b"\n"


def read_report(node: str, data: bytes) -> Body:
    """Return the status, without what it says of other nodes."""
    resource, findings = read_bare(REPORT_FILE, data, "NodeReport")
    if resource is None:
        return unreadable(findings[0].message if findings else f"{REPORT_FILE} is empty")
    if resource.key.name != node:
        return unreadable(f"it is the report of {resource.key.name}")
    status: Body = resource.body["status"]
    return status | {
        field: [found for found in status[field] if found["spec"]["nodeName"] == node]
        for field in ("interfaces", "resourceSlices")
        if field in status
    }


def unreadable(why: str) -> Body:
    return {"phase": UNREADABLE, "message": why}


def network_of(reference: Body) -> Key:
    return network_key(reference["kind"], reference["namespace"], reference["name"])


def usages_of(reports: Mapping[str, Body]) -> Usages:
    return {node: _usage(status) for node, status in reports.items()}


def _usage(status: Body) -> Usage:
    if status.get("phase") == UNREADABLE:
        return Usage(in_use=None)
    in_use = frozenset(
        (network_of(found["network"]), parse_address(found["address"]))
        for found in status.get("inUse", ())
    )
    return Usage(in_use, frozenset(status.get("released", ())))
