"""NodeGroup: so many instances of a class in each zone."""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping, Sequence

from reconciler.core.condition import Condition
from reconciler.core.resource import OWN_GROUP, Body, Key, Resource
from reconciler.drivers.cloud.objects import Account, Bounds, Desired, Record, Ref
from reconciler.drivers.cloud.provider import RefusedError, World
from reconciler.drivers.cloud.yandex.instance import MARK_LABEL, RUNNING, Instance
from reconciler.drivers.cloud.yandex.shape import shape_of
from reconciler.kinds.yandex import CloudInstances, YandexCloudSpec

_CLASS = "YandexInstanceClass"
_CLOUD, _REPLICAS = f"{OWN_GROUP}/yandex-cloud", f"{OWN_GROUP}/replicas-per-zone"
_MOST_LABELS = 63
"""The mark takes the last of the 64 that an instance may have."""
_MOST_PER_ZONE = 1000


def expand(resource: Resource, world: World) -> Sequence[Desired]:
    if not _is_ours(resource):
        return []
    order = CloudInstances.model_validate(resource.body["spec"]["cloudInstances"])
    if unknown := sorted(order.model_extra or ()):
        raise RefusedError(f"cloudInstances.{unknown[0]} is not supported. Remove it")
    class_ = _required(world, Key(resource.key.group, _CLASS, "", order.class_reference.name))
    cloud_key = Key(OWN_GROUP, "YandexCloud", "", resource.annotations.get(_CLOUD, "default"))
    cloud = YandexCloudSpec.model_validate(_required(world, cloud_key).body["spec"])
    zones = dict.fromkeys(order.zones or cloud.zones)
    if strays := [zone for zone in zones if zone not in cloud.zones]:
        raise RefusedError(
            f"{cloud_key} has no zone {strays[0]}. Add it, or use {', '.join(cloud.zones)}"
        )
    shapes = (shape_of(class_, cloud, zone) for zone in zones)
    return [each for shape in shapes for each in _members(resource, order, cloud, shape)]


def status(
    resource: Resource, world: World, records: Mapping[Ref, Record], ready: Condition
) -> Body:
    if not _is_ours(resource):
        return {}
    machines = world.shared(_by_group, lambda: _by_group(records)).get(resource.key, [])
    running = sum(machine["status"] == RUNNING for machine in machines)
    return {"instances": len(machines), "ready": running, "machines": machines}


def _by_group(records: Mapping[Ref, Record]) -> dict[Key, list[Body]]:
    machines: dict[Key, list[Body]] = {}
    for ref, record in sorted(records.items()):
        if record.account.provider == "yandex" and record.id:
            machine = {
                "name": record.name,
                "providerID": f"yandex://{record.id}",
                **{name: record.observed[name] for name in ("zone", "status")},
                **{name: value for name, value in record.outputs.items() if value},
            }
            machines.setdefault(ref.owner, []).append(machine)
    return machines


def _is_ours(group: Resource) -> bool:
    spec = group.body["spec"]
    kind = spec.get("cloudInstances", {}).get("classReference", {}).get("kind")
    return spec["nodeType"] in ("CloudEphemeral", "Cloud") and kind == _CLASS


def _members(
    group: Resource, order: CloudInstances, cloud: YandexCloudSpec, shape: Body
) -> Iterator[Desired]:
    """Whatever goes into the digest makes other objects of them, and so starts a rollout."""
    metadata = {"ssh-keys": f"user:{cloud.ssh_public_key}"} if cloud.ssh_public_key else {}
    digest = _digest([shape, metadata, cloud.folder_id])
    fields = shape | {"labels": _labels(cloud, shape), "status": RUNNING}
    secret = cloud.credentials_ref
    account = Account("yandex", secret.namespace, secret.name) if secret else Account("yandex")
    bounds = Bounds(order.max_surge_per_zone, order.max_unavailable_per_zone)
    stem = _stem(group.key.name, digest)
    for slot in range(_replicas(group, order)):
        ref = Ref(group.key, Instance.name, f"{shape['zone']}/{digest}/{slot}")
        name = f"{stem}-{slot}"
        yield Desired(ref, account, name, fields, metadata, scope=cloud.folder_id, bounds=bounds)


def _replicas(group: Resource, order: CloudInstances) -> int:
    asked = group.annotations.get(_REPLICAS, "0")
    if not re.fullmatch("[0-9]{1,9}", asked):
        raise RefusedError(f'{_REPLICAS} is {asked!r}. Give a whole number, such as "3"')
    replicas = min(max(int(asked), order.min_per_zone), order.max_per_zone)
    if replicas > _MOST_PER_ZONE:
        raise RefusedError(
            f"{replicas} instances in a zone are more than {_MOST_PER_ZONE}. Split the group"
        )
    return replicas


def _labels(cloud: YandexCloudSpec, shape: Body) -> Body:
    labels = {**(cloud.labels or {}), **shape["labels"]}
    if MARK_LABEL in labels:
        raise RefusedError(f"the label {MARK_LABEL} tells which instances are ours. Remove it")
    if len(labels) > _MOST_LABELS:
        raise RefusedError(
            f"the class and the YandexCloud have {len(labels)} labels between them. "
            f"Use at most {_MOST_LABELS}"
        )
    return labels


def _stem(group: str, digest: str) -> str:
    """A hostname starts with a letter and has no dots. The hash keeps `a.b` and `a-b` apart."""
    letter = "" if group[0].isalpha() else "n"
    return f"{letter}{group.replace('.', '-')}-{_digest([group, digest])}"


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:8]


def _required(world: World, key: Key) -> Resource:
    if key not in world.resources:
        raise RefusedError(f"there is no {key}. Add it to the repository")
    return world.resources[key]
