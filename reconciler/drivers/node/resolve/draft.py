"""The working copy that the steps of one resolution fill in."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from reconciler.core.resource import Key
from reconciler.drivers.node.host import Host, Link
from reconciler.drivers.node.resolve.blueprint import Blueprint, Labels
from reconciler.drivers.node.resolve.discovery import automatic_labels, discover
from reconciler.drivers.node.resolve.interface import Interface
from reconciler.drivers.node.wanted import WantedDevice, WantedLink


class Problem(NamedTuple):
    reason: str
    message: str


class Draft:
    def __init__(self, blueprint: Blueprint, node: str, host: Host) -> None:
        self.blueprint, self.node, self.host = blueprint, node, host
        self.manifests = {each.name: each for each in blueprint.interfaces if each.node == node}
        self.interfaces = discover(node, host, self.manifests)
        self.by_link = {each.link.name: each for each in self.interfaces if each.link}
        self.by_address = {each.device.address: each for each in self.interfaces if each.device}
        self.links: dict[str, WantedLink] = {}
        self.devices: dict[str, WantedDevice] = {}
        self.frozen: set[str] = set()
        self.problems: dict[Key, list[Problem]] = {}
        self.has_lost_track = False
        """A paused resource has no link, perhaps because it was edited and its old one remains."""
        self.ports: defaultdict[str | None, list[Link]] = defaultdict(list)
        self.vlans_on: defaultdict[str | None, dict[int | None, Link]] = defaultdict(dict)
        self.vlans_with: defaultdict[int | None, list[Link]] = defaultdict(list)
        for _, link in sorted(host.links.items()):
            self.ports[link.master].append(link)
            if link.kind == "VLAN":
                self.vlans_on[link.parent][link.vlan] = link
                self.vlans_with[link.vlan].append(link)
        self._having: defaultdict[tuple[str, str], set[Interface]] = defaultdict(set)
        for interface in self.interfaces:
            self._index(interface)

    def _index(self, interface: Interface) -> None:
        for label in interface.labels.items():
            self._having[label].add(interface)

    def select(self, *selectors: Labels) -> list[Interface]:
        found: set[Interface] = set()
        for selector in selectors:
            groups = sorted((self._having[label] for label in selector), key=len)
            found.update(set.intersection(*groups) if groups else self.interfaces)
        return sorted(found, key=lambda interface: interface.name)

    def name_link(self, interface: Interface, name: str) -> None:
        """Give a link name to an interface that we are to make."""
        link = self.host.links.get(name)
        interface.link_name = name
        self.by_link[name] = interface
        interface.labels |= automatic_labels(self.node, interface)
        interface.link = link if link and link.kind == interface.type else None
        self._index(interface)

    @cached_property
    def parents(self) -> set[str | None]:
        """The links that are to carry VLANs. Ask only once every link is decided."""
        return {link.parent for link in self.links.values()}

    def use(self, name: str) -> None:
        self.links.setdefault(name, WantedLink(name))

    def is_foreign(self, name: str | None) -> bool:
        link = self.host.links.get(name or "")
        return link is not None and not link.is_ours

    def foreign_master(self, interface: Interface) -> str | None:
        """The bond or bridge of someone else's that has it as a port."""
        return interface.current_master if self.is_foreign(interface.current_master) else None

    def report(self, key: Key, reason: str, message: str) -> None:
        self.problems.setdefault(key, []).append(Problem(reason, message))

    def message(self, key: Key) -> str:
        return " ".join(problem.message for problem in self.problems.get(key, ()))


def spell(selector: Labels) -> str:
    return ",".join(f"{key}={value}" for key, value in selector) or "{}"


def listed(interfaces: Iterable[Interface]) -> str:
    return ", ".join(interface.name for interface in interfaces)
