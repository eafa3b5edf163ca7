"""What an instance of a class looks like in one zone, with every default filled in."""

from reconciler.core.resource import Body, Resource
from reconciler.drivers.cloud.provider import RefusedError
from reconciler.kinds.yandex import InstanceClassSpec, InstanceClassSpecV1Alpha1, YandexCloudSpec

_VERSIONS: dict[str, tuple[type[InstanceClassSpec | InstanceClassSpecV1Alpha1], str, str]] = {
    "v1": (InstanceClassSpec, "standard-v3", "network-ssd"),
    "v1alpha1": (InstanceClassSpecV1Alpha1, "standard-v2", "network-hdd"),
}
"""The model, the default platform and the default type of disk."""
_NETWORK_TYPES = {"Standard": "STANDARD", "SoftwareAccelerated": "SOFTWARE_ACCELERATED"}
_DISK_SIZE_GB = 50


def shape_of(class_: Resource, cloud: YandexCloudSpec, zone: str) -> Body:
    """Two spellings of the same machine give the same shape, so neither replaces the other."""
    model, platform, disk_type = _VERSIONS[class_.version]
    spec = model.model_validate(class_.body["spec"])
    subnet = spec.main_subnet or cloud.subnets.get(zone)
    if not subnet:
        raise RefusedError(
            f"the zone {zone} has no subnet. "
            f"Add it to subnets of the YandexCloud, or give {class_.key} a mainSubnet"
        )
    return {
        "zone": zone,
        "platformID": spec.platform_id or platform,
        "cores": spec.cores,
        "coreFraction": spec.core_fraction or 100,
        "memory": spec.memory,
        "gpus": spec.gpus or 0,
        "preemptible": bool(spec.preemptible),
        "imageID": spec.image_id or cloud.default_image_id,
        "diskType": spec.disk_type or disk_type,
        "diskSizeGB": spec.disk_size_gb or _DISK_SIZE_GB,
        "networkType": _NETWORK_TYPES.get(spec.network_type, spec.network_type),
        "subnets": [subnet, *(spec.additional_subnets or [])],
        "assignPublicIPAddress": bool(spec.assign_public_ip_address),
        "labels": dict(spec.additional_labels or {}),
    }
