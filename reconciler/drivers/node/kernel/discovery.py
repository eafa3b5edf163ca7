"""Puts netlink's links and sysfs' functions together into a Host."""

from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from reconciler.drivers.node.host import Device, Host, Link
from reconciler.drivers.node.kernel import pci
from reconciler.drivers.node.kernel.netlink import Netlink


class Sighting(NamedTuple):
    """A function as it was when it last had a link here."""

    link: str
    permanent_mac: str
    vendor: str
    product: str


Sightings = Mapping[str, Sighting]


def discover(netlink: Netlink, globs: Sequence[str], seen: Sightings) -> Host:
    links = netlink.links()
    hardware = {name: pci.hardware(link) for name, link in links.items() if link.kind is None}
    addresses = {name: pci.address_of(path) for name, path in hardware.items() if path}
    by_address = {address: links[name] for name, address in addresses.items() if address}

    nics = {name for name in hardware if (_matches(name, globs) if globs else hardware[name])}
    present = {address for name in nics if (address := addresses.get(name))}
    absent = {address for address in seen.keys() - by_address if _is_away(address, seen, globs)}
    devices: dict[str, Device] = {}
    for address in sorted(present | absent):
        for device in _family(address, netlink, by_address):
            devices.setdefault(device.address, _with_link(device, by_address, seen))

    nics |= {device.link for device in devices.values() if device.link}
    for name in nics:
        links[name] = links[name]._replace(kind="NIC", device=addresses.get(name))
    return Host(links, devices)


def sightings(host: Host, seen: Sightings) -> Sightings:
    away = {address: seen[address] for address in host.devices if address in seen}
    return away | {
        device.address: Sighting(device.link, device.permanent_mac, device.vendor, device.product)
        for device in host.devices.values()
        if device.link and device.permanent_mac
    }


def _matches(name: str, globs: Sequence[str]) -> bool:
    return any(fnmatchcase(name, glob) for glob in globs)


def _is_away(address: str, seen: Sightings, globs: Sequence[str]) -> bool:
    """Whether a NIC that we knew is still in its slot, bound elsewhere or lent to a container."""
    device, last = pci.read(address), seen[address]
    is_same = device is not None and (device.vendor, device.product) == (last.vendor, last.product)
    return is_same and (not globs or _matches(last.link, globs))


def _family(address: str, netlink: Netlink, links: Mapping[str, Link]) -> Iterator[Device]:
    """A function and its VFs, which have higher addresses."""
    if (device := pci.read(address)) is None:
        return
    yield device
    if not device.num_vfs:
        return
    settings = netlink.vf_settings(links[address]) if address in links else {}
    for index, vf_address in sorted(pci.virtual_functions(address).items()):
        if vf := pci.read(vf_address):
            yield vf._replace(vf_index=index, vf=settings.get(index))


def _with_link(device: Device, links: Mapping[str, Link], seen: Sightings) -> Device:
    if link := links.get(device.address):
        return device._replace(
            link=link.name, permanent_mac=link.permanent_mac, has_own_mac=pci.has_own_mac(link)
        )
    last = seen.get(device.address)
    return device._replace(permanent_mac=last.permanent_mac if last else None)
