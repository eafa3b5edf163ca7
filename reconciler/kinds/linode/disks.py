"""The disks of a machine."""

from typing import Annotated, Literal

from pydantic import Field

from reconciler.kinds.base import IntOrString, Keywords, Model

_NUMBER = r"(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))"
_QUANTITY = f"^{_NUMBER}(([KMGTPE]i)|[numkMGTPE]|([eE]{_NUMBER}))?$"


class Disk(Model):
    size: Annotated[IntOrString, Keywords({"pattern": _QUANTITY})]
    """The capacity, in bytes or with a unit, such as `20Gi`."""
    label: str | None = None
    """The name that Linode shows for the disk. By default, that of its device."""
    filesystem: Literal["raw", "swap", "ext3", "ext4", "initrd"] | None = None
    """How the disk is formatted; ext4 if left out."""
    disk_id: int | None = Field(None, alias="diskID")
    """The id that Linode gave the disk."""


class DataDisks(Model):
    sdb: Disk | None = None
    """The disk at /dev/sdb."""
    sdc: Disk | None = None
    """The disk at /dev/sdc."""
    sdd: Disk | None = None
    """The disk at /dev/sdd."""
    sde: Disk | None = None
    """The disk at /dev/sde."""
    sdf: Disk | None = None
    """The disk at /dev/sdf."""
    sdg: Disk | None = None
    """The disk at /dev/sdg."""
    sdh: Disk | None = None
    """The disk at /dev/sdh."""
