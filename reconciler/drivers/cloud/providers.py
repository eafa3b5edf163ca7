"""Finds providers. Each is imported when a resource first needs it."""

from importlib import import_module
from typing import Any, cast

from reconciler.core.resource import Key
from reconciler.drivers.cloud.kinds import DRIVEN_KINDS
from reconciler.drivers.cloud.objects import Desired, Record
from reconciler.drivers.cloud.provider import ObjectType, Provider


def provider_named(name: str) -> Provider:
    return cast(Provider, import_module(f"{__package__}.{name}"))


def provider_of(key: Key) -> Provider | None:
    name = DRIVEN_KINDS.get(key[:2])
    return provider_named(name) if name else None


def type_of(subject: Desired | Record) -> ObjectType[Any]:
    return provider_named(subject.account.provider).TYPES[subject.ref.type]
