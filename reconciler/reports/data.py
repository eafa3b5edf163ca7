"""A report as JSON, for programs."""

import json
from collections.abc import Mapping

from reconciler.allocation.events import Event
from reconciler.allocation.handovers import Handover
from reconciler.allocation.ledger import Pending
from reconciler.core.change import Change
from reconciler.core.condition import Condition
from reconciler.core.resource import Key
from reconciler.reports.findings import as_json
from reconciler.reports.report import CloudReport, Plan, Report
from reconciler.reports.rollout import Rollout
from reconciler.reports.words import JSON_BRACKET, defused


def render(report: Report) -> str:
    summary = report.summary
    document: dict[str, object] = {
        "findings": [as_json(finding) for finding in report.findings],
        "summary": {
            "files": summary.files,
            "resources": summary.resources,
            "skipped": summary.skipped,
            "errors": report.error_count,
            "warnings": report.warning_count,
            "kindsWithoutSchema": sorted(summary.foreign),
        },
    }
    if report.notes:
        document["notes"] = report.notes
    if report.plan:
        document["plan"] = _plan(report.plan)
    if report.clouds:
        document["clouds"] = _clouds(report.clouds)
    if report.rollout.waiting or report.rollout.news:
        document["controlPlane"] = rollout_fields(report.rollout)
    return defused(json.dumps(document), JSON_BRACKET)


def rollout_fields(rollout: Rollout) -> dict[str, object]:
    return {"operations": rollout.waiting, "failed": rollout.has_failure, "news": rollout.news}


def key_fields(key: Key) -> dict[str, str]:
    return {"kind": key.kind, "namespace": key.namespace, "name": key.name}


def pending_fields(pending: Pending) -> dict[str, str]:
    return {**key_fields(pending.resource), "reason": pending.reason, "message": pending.message}


def _plan(plan: Plan) -> dict[str, object]:
    return {
        "commit": plan.commit,
        "verdict": plan.verdict,
        "provisional": plan.is_provisional,
        "hold": plan.hold and plan.hold._asdict(),
        "resources": list(map(change_fields, plan.changes)),
        "leases": list(map(event_fields, plan.events)),
        "nodes": list(map(_handover_fields, plan.handovers)),
        "pending": [pending_fields(pending) for pending in plan.pending],
        "pools": [
            {
                **key_fields(key),
                "before": before and before._asdict(),
                "after": after and after._asdict(),
            }
            for key, (before, after) in plan.pools.items()
        ],
        "notes": plan.notes,
        "stateCommit": plan.state_commit,
    }


def _handover_fields(handover: Handover) -> dict[str, object]:
    return {
        "action": handover.action,
        "address": handover.assignment.ip,
        "holder": key_fields(handover.assignment.claim),
        "network": key_fields(handover.assignment.network),
        "from": handover.former_node or None,
        "to": handover.new_node or None,
    }


def unready_fields(unready: Mapping[Key, Condition]) -> list[dict[str, str]]:
    return [
        {**key_fields(key), "reason": condition.reason, "message": condition.message}
        for key, condition in unready.items()
    ]


def _clouds(clouds: CloudReport) -> dict[str, object]:
    return {
        "changes": [
            {
                "action": action,
                "resource": key_fields(key),
                "object": subject,
                "drift": is_drift,
                "fields": [
                    dict(zip(("field", "before", "after", "drift"), each, strict=True))
                    for each in fields
                ],
            }
            for action, key, subject, fields, is_drift in clouds.changes
        ],
        "unready": unready_fields(clouds.unready),
        "held": [{**key_fields(key), "digest": digest} for key, digest in clouds.held.items()],
        "notes": clouds.notes,
    }


def change_fields(change: Change) -> dict[str, str]:
    return {"action": change.action, **key_fields(change.resource)}


def event_fields(event: Event) -> dict[str, object]:
    return {
        "action": event.action,
        "vlanID" if event.is_vlan else "address": event.subject,
        "holder": key_fields(event.holder),
        "network": key_fields(event.network),
    }
