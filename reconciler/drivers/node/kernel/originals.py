"""What borrowed links and devices were before we changed them, so that they can be given back.

Settings do not depend on an interface index, so they hold after a reboot.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from reconciler.drivers.node.host import Device, Host, Link, VfSettings
from reconciler.drivers.node.kernel.addressing import Saved
from reconciler.drivers.node.wanted import Wanted, WantedDevice, WantedLink

Settings = Mapping[str, Any]
"""Some fields of a Link, or of a Device and its VfSettings, by name."""


class Addressing(NamedTuple):
    """What a link lost on its way into a bond. After a reboot, its own configuration applies."""

    boot: str
    saved: Sequence[Saved]


@dataclass(frozen=True)
class Originals:
    links: Mapping[str, Settings] = field(default_factory=dict)
    """By `identity`."""
    devices: Mapping[str, Settings] = field(default_factory=dict)
    addressing: Mapping[str, Addressing] = field(default_factory=dict)
    """By the name of the link."""

    def extended(self, host: Host, wanted: Wanted) -> "Originals":
        """With the present value of each setting that we take over now."""
        links, devices = dict(self.links), dict(self.devices)
        for key, taken in _taken_links(host, wanted).items():
            links[key] = {**taken, **links.get(key, {})}
        for key, taken in _taken_devices(host, wanted).items():
            devices[key] = {**taken, **devices.get(key, {})}
        return replace(self, links=links, devices=devices)

    def settled(self, host: Host, wanted: Wanted) -> "Originals":
        """Without what has been given back. A NIC that is away may return, and is kept."""
        frozen = {identity(host.links[name], host) for name in wanted.frozen & host.links.keys()}
        away = {address for address, device in host.devices.items() if device.link is None}
        bonds = {name for name, link in host.links.items() if link.kind == "Bond"}
        bonded = {name for name, link in host.links.items() if link.master in bonds}
        return Originals(
            _still_taken(self.links, _taken_links(host, wanted), frozen | away),
            _still_taken(self.devices, _taken_devices(host, wanted), set(wanted.frozen)),
            {name: lost for name, lost in self.addressing.items() if name in bonded},
        )


def identity(link: Link, host: Host) -> str:
    """A NIC's address outlasts its name."""
    device = host.devices.get(link.device or "")
    return device.address if device and device.link == link.name else link.name


def _taken_links(host: Host, wanted: Wanted) -> dict[str, Settings]:
    return {
        identity(host.links[name], host): settings
        for name, want in wanted.links.items()
        if name in host.links
        and name not in wanted.frozen
        and (settings := _link_settings(host.links[name], want, wanted))
    }


def _link_settings(link: Link, want: WantedLink, wanted: Wanted) -> Settings:
    master = wanted.links.get(want.master or "")
    if link.is_ours:  # it leaves a master of ours unasked, but not one of someone else's
        return {"master": None} if want.master and not (master and master.create) else {}
    settings: dict[str, object] = {"is_up": link.is_up}
    if want.mtu or (master and master.create == "Bond"):
        settings["mtu"] = link.mtu
    if want.master:
        settings["master"] = link.master
    return settings


def _taken_devices(host: Host, wanted: Wanted) -> dict[str, Settings]:
    return {
        address: settings
        for address, want in wanted.devices.items()
        if address in host.devices
        and address not in wanted.frozen
        and (settings := _device_settings(host.devices[address], want))
    }


def _device_settings(device: Device, want: WantedDevice) -> Settings:
    asked = {"num_vfs": want.num_vfs, "driver": want.binding, **want.vf._asdict()}
    actual = device._asdict() | (device.vf or VfSettings())._asdict()
    return {name: actual[name] for name, value in asked.items() if value is not None}


def _still_taken(
    originals: Mapping[str, Settings], taken: Mapping[str, Settings], kept: set[str]
) -> dict[str, Settings]:
    return {
        key: {name: value for name, value in settings.items() if key in kept or name in taken[key]}
        for key, settings in originals.items()
        if key in kept or key in taken
    }
