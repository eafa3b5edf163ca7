"""What a node should have. A field that is None is left as it is.

A link of ours that is not wanted is deleted. A setting that we made on someone else's link or on a
device, and that is no longer wanted, goes back to what it was.
"""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from reconciler.drivers.node.host import VfSettings


class WantedLink(NamedTuple):
    """A wanted link is up."""

    name: str
    create: Literal["VLAN", "Bond", "Bridge"] | None = None
    """None for a link that exists and is not ours, which we were told to use."""
    parent: str | None = None
    vlan: int | None = None
    bond_mode: str | None = None
    mtu: int | None = None
    master: str | None = None


class WantedDevice(NamedTuple):
    address: str
    num_vfs: int | None = None
    binding: Literal["NetDev", "VFIO-PCI"] | None = None
    vf: VfSettings = VfSettings()


class Wanted(NamedTuple):
    links: Mapping[str, WantedLink] = {}
    devices: Mapping[str, WantedDevice] = {}
    frozen: frozenset[str] = frozenset()
    """Links and devices to leave exactly as they are, because their resource is paused."""
