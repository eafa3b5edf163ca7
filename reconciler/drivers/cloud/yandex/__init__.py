"""The Yandex Cloud provider: node groups as Compute instances."""

from collections.abc import Mapping

from reconciler.drivers.cloud.provider import ObjectType
from reconciler.drivers.cloud.yandex.client import Compute, connect
from reconciler.drivers.cloud.yandex.group import expand, status
from reconciler.drivers.cloud.yandex.instance import Instance

__all__ = ["TYPES", "connect", "expand", "status"]

TYPES: Mapping[str, ObjectType[Compute]] = {Instance.name: Instance()}
