"""What clusters and node pools share: a version, a maintenance window, and updates by PUT."""

import re
from typing import Any

from reconciler.core.resource import Body
from reconciler.drivers.cloud.calls import CloudError
from reconciler.drivers.cloud.ionos.entity import Entity
from reconciler.drivers.cloud.objects import Found, given
from reconciler.drivers.cloud.provider import Request
from reconciler.kinds.ionos.k8s import KubernetesParameters

VERSION, WINDOW = "k8sVersion", "maintenanceWindow"
_UTC = re.compile(r"(Z|[+-]00:?00)$")


class KubernetesEntity(Entity):
    holds_data = True

    def matches(self, field: str, wanted: Any, found: Any) -> bool:
        if field == VERSION and found:
            return _satisfies(_numbers(found), _numbers(wanted))
        if field == WINDOW and found:
            return _start(wanted) == _start(found)
        return super().matches(field, wanted, found)

    def replacement(self, found: Found, request: Request) -> Body:
        """Return the properties for a PUT. What matches is sent as found, as a newer patch is."""
        changes = self.changes(found, request)
        if VERSION in changes and _numbers(changes[VERSION]) < _numbers(found.fields[VERSION]):
            raise CloudError(
                f"the {self.name} runs Kubernetes {found.fields[VERSION]}, and cannot go back to "
                f"{changes[VERSION]}. Raise k8sVersion, or leave it out"
            )
        merged = given(found.fields | changes)
        return {name: value for name, value in merged.items() if name not in self.immutable}


def common_fields(parameters: KubernetesParameters) -> Body:
    window = parameters.maintenance_window
    return given(
        {
            "name": parameters.name or None,
            VERSION: parameters.k8s_version or None,
            WINDOW: window.model_dump() if window and window.time else None,
        }
    )


def _numbers(version: str | None) -> list[int]:
    return [int(number) for number in re.findall(r"[0-9]{1,9}", version or "")]


def _satisfies(running: list[int], wanted: list[int]) -> bool:
    """IONOS installs patches in the maintenance window, so a newer one is no difference."""
    return running[:2] == wanted[:2] and running >= wanted


def _start(window: Body) -> tuple[str, str]:
    return window["dayOfTheWeek"], _UTC.sub("", window["time"])
