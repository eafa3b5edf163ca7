"""The page's tables. Rows are made only for the part that is shown, with what is unwell first."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from reconciler.allocation.ledger import Lease
from reconciler.core.finding import Finding
from reconciler.core.resource import Body, Key
from reconciler.core.times import format_time
from reconciler.reports.nodes import is_silent
from reconciler.reports.rollout import completed, current_step
from reconciler.service.board import View
from reconciler.state.history import Tenure


class Badge(NamedTuple):
    text: str
    tone: Literal["good", "warn", "bad"]
    note: str = ""


class Link(NamedTuple):
    """Leads to a search for its text."""

    search: str


Row = Sequence[object]


class Table(NamedTuple):
    title: str
    headings: Sequence[str]
    items: Sequence[Any]
    row: Callable[[Any], Row]


def overview_tables(view: View, nodes: Mapping[str, Body]) -> dict[str, Table]:
    state, control_plane = view.state, view.state.control_plane
    findings = sorted(view.report.findings, key=lambda finding: finding.severity)
    statuses = sorted((key, each["status"]) for key, each in state.clouds.items())
    operations = sorted(
        control_plane.operations.values(),
        key=lambda each: (
            completed(each)["status"] != "True",
            each["metadata"]["creationTimestamp"],
        ),
        reverse=True,
    )
    return {
        "findings": Table("Findings", ("", "Where", "What", "Rule"), findings, _finding),
        "pending": Table(
            "Pending", ("Resource", "Reason", "Why"), sorted(state.ledger.pending), tuple
        ),
        "nodes": Table(
            "Nodes",
            ("Node", "Phase", "Reported", "Message"),
            sorted(nodes.items(), key=lambda node: _phase(node[1]).tone == "good"),
            lambda node: (node[0], _phase(node[1]), node[1].get("time"), node[1].get("message")),
        ),
        "clouds": _with_conditions("Cloud resources", statuses),
        "control-plane": _with_conditions(
            "Control plane", [(name, each["status"]) for name, each in control_plane.nodes.items()]
        ),
        "operations": Table(
            "Operations",
            ("Component", "Node", "Phase", "Step", "Created", "Message"),
            operations,
            _operation,
        ),
    }


def lease_table(leases: Sequence[Lease]) -> Table:
    def row(lease: Lease) -> Row:
        since = lease.orphaned and f"since {format_time(lease.orphaned)}, for {lease.ttl}"
        use = Badge("orphaned", "warn", since) if since else Badge("leased", "good")
        return Link(lease.ip), lease.claim, lease.network, use

    return Table("Leases", ("Address", "Holder", "Network", ""), leases, row)


def resource_table(view: View, keys: Sequence[Key]) -> Table:
    resources = view.revision.resources
    return Table(
        "Resources", ("Resource", "File"), keys, lambda key: (key, resources[key].origin.file)
    )


def history_table(address: str, tenures: Sequence[Tenure]) -> Table:
    def row(tenure: Tenure) -> Row:
        times = (
            each and format_time(each) for each in (tenure.leased, tenure.orphaned, tenure.ended)
        )
        return tenure.claim, tenure.network, *times

    headings = ("Holder", "Network", "Leased", "Orphaned", "Ended")
    return Table(f"History of {address}", headings, tenures, row)


def _finding(finding: Finding) -> Row:
    severity = Badge(finding.severity, "bad" if finding.severity == "error" else "warn")
    where = f"{finding.origin.file}:{finding.where.line}"
    return severity, where, f"{finding.message}. {finding.hint}", finding.rule


def _phase(status: Body) -> Badge:
    phase = "Silent" if is_silent(status, int(time.time())) else status.get("phase", "Starting")
    is_passing = phase in ("Starting", "Waiting", "Paused")
    return Badge(phase, "good" if phase == "Applied" else "warn" if is_passing else "bad")


def _with_conditions(title: str, statuses: Iterable[tuple[object, Body]]) -> Table:
    def is_well(item: tuple[object, Body]) -> bool:
        return all(each["status"] == "True" for each in item[1].get("conditions", ()))

    def row(item: tuple[object, Body]) -> Row:
        return item[0], [_condition(each) for each in item[1].get("conditions", ())]

    return Table(title, ("Name", "Conditions"), sorted(statuses, key=is_well), row)


def _condition(condition: Body) -> Badge:
    if condition["status"] == "True":
        return Badge(condition["type"], "good")
    text = f"{condition['type']}: {condition['reason']}"
    return Badge(text, "bad" if condition["status"] == "False" else "warn", condition["message"])


def _operation(operation: Body) -> Row:
    spec, end = operation["spec"], completed(operation)
    reason, created = end["reason"], operation["metadata"]["creationTimestamp"]
    phase = Badge(
        reason, "good" if reason == "Succeeded" else "bad" if reason == "Failed" else "warn"
    )
    return (
        spec["component"],
        spec["nodeName"],
        phase,
        current_step(operation),
        created,
        end["message"],
    )
