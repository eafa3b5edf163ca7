"""The one file of a node's report. It is input like any other, so reading validates it."""

import json

from reconciler.core.resource import OWN_GROUP, Body, format_path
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
        if not findings:
            return unreadable(f"{REPORT_FILE} is empty")
        first = findings[0]
        return unreadable(f"{format_path(first.path) or REPORT_FILE}: {first.message}")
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
