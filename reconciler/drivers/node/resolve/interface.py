"""An interface of the node: what the kernel has of it, what Git says, and what was decided."""

from dataclasses import dataclass, field

from reconciler.core.resource import NETWORK_GROUP, Key
from reconciler.drivers.node.host import Device, Link, LinkKind
from reconciler.drivers.node.resolve.blueprint import Manifest


@dataclass(eq=False)
class Interface:
    name: str
    type: LinkKind
    link: Link | None = None
    device: Device | None = None
    manifest: Manifest | None = None
    is_discovered: bool = True
    link_name: str | None = None
    """What its link is or will be called. None if it is to have none, so nothing can use it."""
    labels: dict[str, str] = field(default_factory=dict)
    parent: "Interface | None" = None
    master: "Interface | None" = None
    ports: "list[Interface]" = field(default_factory=list)
    holder: Key | None = None
    """The bond, bridge or Access network that has it to itself."""

    @property
    def key(self) -> Key:
        return Key(NETWORK_GROUP, "NodeNetworkInterface", "", self.name)

    @property
    def is_paused(self) -> bool:
        return self.manifest is not None and self.manifest.is_paused

    @property
    def is_vf(self) -> bool:
        return self.device is not None and self.device.parent is not None

    @property
    def is_bond_port(self) -> bool:
        return self.master is not None and self.master.type == "Bond"

    @property
    def current_master(self) -> str | None:
        return self.link.master if self.link else None

    @property
    def own_mtu(self) -> int | None:
        if self.manifest is None:
            return None
        return (self.manifest.vf_mtu if self.is_vf else None) or self.manifest.mtu

    @property
    def lowers(self) -> "list[Interface]":
        return [self.parent] if self.parent else self.ports

    def rests_on(self, other: "Interface") -> bool:
        seen, waiting = {self}, [self]
        while waiting:
            fresh = set(waiting.pop().lowers) - seen
            seen |= fresh
            waiting += fresh
        return other in seen
