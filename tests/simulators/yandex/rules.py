"""What Compute refuses in a request."""

import re

FOLDER = "b1gfolder"
SUBNETS = {f"ru-central1-{letter}": f"subnet-{letter}" for letter in "abd"}
IMAGE = "fd8image"

_NAME = r"[a-z]([-_a-z0-9]{0,61}[a-z0-9])?"
_LABEL_KEY = r"[a-z][-_./\\@0-9a-z]{0,62}"
_LABEL_VALUE = r"[-_./\\@0-9a-z]{0,63}"


class RefusalError(Exception):
    def __init__(self, status, message):
        super().__init__(message)
        self.status = status


def require(condition, message, status=400):
    if not condition:
        raise RefusalError(status, message)


def check_name_and_labels(message):
    require(re.fullmatch(f"({_NAME})?", message.name), f"name: invalid value {message.name!r}")
    require(len(message.labels) <= 64, "labels: more than 64")
    for key, value in message.labels.items():
        require(re.fullmatch(_LABEL_KEY, key), f"labels: invalid key {key!r}")
        require(re.fullmatch(_LABEL_VALUE, value), f"labels: invalid value {value!r}")


def check_creation(message):
    check_name_and_labels(message)
    resources, disk = message.resources_spec, message.boot_disk_spec.disk_spec
    require(message.zone_id in SUBNETS, f"zone_id: unknown zone {message.zone_id!r}")
    require(message.platform_id, "platform_id: required")
    require(resources.cores > 0 and resources.cores % 2 == 0, "cores: must be even")
    require(resources.memory >= 2**29, "memory: too few bytes")
    require(resources.core_fraction in (0, 5, 20, 50, 100), "core_fraction: invalid value")
    require(resources.gpus in (0, 1, 2, 4), "gpus: invalid value")
    require(disk.size >= 2**22, "boot_disk_spec: too few bytes")
    require(disk.image_id, "boot_disk_spec: an image is required")
    require(message.network_interface_specs, "network_interface_specs: required")
    for interface in message.network_interface_specs:
        is_elsewhere = interface.subnet_id in {*SUBNETS.values()} - {SUBNETS[message.zone_id]}
        require(interface.subnet_id, "subnet_id: required")
        require(not is_elsewhere, f"subnet {interface.subnet_id} is in another zone")
    sizes = [len(value.encode()) for value in message.metadata.values()]
    require(sum(sizes) < 2**19 and max(sizes, default=0) <= 2**18, "metadata: too large")
