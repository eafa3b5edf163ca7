"""The single changes that a plan is made of. Each reads as a line for people."""

from dataclasses import dataclass

from reconciler.core.failure import CannotRunError
from reconciler.drivers.node.host import Link, VfSettings

VFIO = "vfio-pci"
USERSPACE_DRIVERS = (VFIO, "uio_pci_generic", "igb_uio", "pci-stub")
"""These give a function no link."""
DEFAULT_DRIVER = "its network driver"
"""Stands for whichever driver the kernel picks for a function."""


class KernelError(CannotRunError):
    """The node cannot be made what it should be. The message names the cause."""


@dataclass(frozen=True)
class LinkStep:
    name: str


@dataclass(frozen=True)
class Create(LinkStep):
    like: Link

    def __str__(self) -> str:
        link = self.like
        details = {"on": link.parent, "id": link.vlan, "mode": link.bond_mode, "MTU": link.mtu}
        said = "".join(f", {word} {value}" for word, value in details.items() if value)
        return f"create {link.kind} {self.name}{said}"


@dataclass(frozen=True)
class Delete(LinkStep):
    def __str__(self) -> str:
        return f"delete {self.name}"


@dataclass(frozen=True)
class SetMtu(LinkStep):
    mtu: int

    def __str__(self) -> str:
        return f"set the MTU of {self.name} to {self.mtu}"


@dataclass(frozen=True)
class SetMac(LinkStep):
    mac: str

    def __str__(self) -> str:
        return f"set the MAC address of {self.name} to {self.mac}"


@dataclass(frozen=True)
class SetState(LinkStep):
    is_up: bool

    def __str__(self) -> str:
        return f"set {self.name} {'up' if self.is_up else 'down'}"


@dataclass(frozen=True)
class Join(LinkStep):
    master: str

    def __str__(self) -> str:
        return f"add {self.name} to {self.master}"


@dataclass(frozen=True)
class Leave(LinkStep):
    master: str

    def __str__(self) -> str:
        return f"take {self.name} out of {self.master}"


@dataclass(frozen=True)
class DeviceStep:
    address: str


@dataclass(frozen=True)
class SetNumVfs(DeviceStep):
    count: int

    def __str__(self) -> str:
        return f"set the number of VFs of {self.address} to {self.count}"


@dataclass(frozen=True)
class Bind(DeviceStep):
    driver: str | None

    def __str__(self) -> str:
        return f"bind {self.address} to {self.driver or 'no driver'}"


@dataclass(frozen=True)
class SetVf(DeviceStep):
    physical_link: str
    vf_index: int
    settings: VfSettings

    def __str__(self) -> str:
        changed = self.settings._asdict().items()
        said = ", ".join(f"{field}={value}" for field, value in changed if value is not None)
        return f"set {said} on VF {self.vf_index} of {self.physical_link}"


Step = LinkStep | DeviceStep
