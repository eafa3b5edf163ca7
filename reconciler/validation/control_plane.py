"""The rules on control-plane resources that CEL cannot say well."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from reconciler.core.finding import Finding
from reconciler.core.resource import CONTROL_PLANE, CONTROL_PLANE_GROUP, Resource

_NAME = ("metadata", "name")
_SCHEDULE = ("spec", "defragmentation", "schedule")


def check_control_planes(sound: Sequence[Resource]) -> Iterator[Finding]:
    for each in (each for each in sound if each.key.group == CONTROL_PLANE_GROUP):
        message = "the reconciler plans this kind itself, and does not act on one from Git"
        hint = "Declare a ControlPlane instead."
        finding = Finding.on(each, "policy/control-plane-generated", ("kind",), message, hint)
        yield finding._replace(severity="warning")
    found = sorted((each for each in sound if each.key[:2] == CONTROL_PLANE), key=lambda r: r.key)
    for other in found[1:]:
        message = f"a state drives one control plane, and {found[0].key} is declared too"
        hint = "Give each cluster a folder and a state branch of its own."
        finding = Finding.on(other, "conflict/control-plane", _NAME, message, hint)
        yield finding.beside(found[0], _NAME)
    for each in found:
        schedule = each.body["spec"].get("defragmentation", {}).get("schedule")
        if schedule is not None and (fault := _fault_of(schedule)):
            message = f"{schedule!r} is not a cron schedule: {fault}"
            hint = "Give the minute, hour, day, month and weekday, as in '0 1 * * SUN'."
            yield Finding.on(each, "policy/defragmentation-schedule", _SCHEDULE, message, hint)


def _fault_of(schedule: str) -> str | None:
    from cronsim import CronSim, CronSimError

    if len(schedule.split()) != 5:
        return "it does not have five fields"
    try:
        CronSim(schedule, datetime.fromtimestamp(0, UTC))
    except CronSimError as error:
        return str(error).lower()
    return None
