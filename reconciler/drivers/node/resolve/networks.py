"""Gives each network a bridge on each of its parents. One bridge for two would be a loop."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from reconciler.drivers.node.resolve import names
from reconciler.drivers.node.resolve.blueprint import Network
from reconciler.drivers.node.resolve.draft import Draft, Problem
from reconciler.drivers.node.resolve.interface import Interface
from reconciler.drivers.node.resolve.ports import why_no_vlans, why_not_free
from reconciler.drivers.node.resolve.stack import unavailable
from reconciler.drivers.node.wanted import WantedLink


class Bridge(NamedTuple):
    name: str
    mtu: int


@dataclass
class Attachment:
    """A network on one parent."""

    network: Network
    parent: Interface
    port: str
    """The VLAN link, or for an Access network the parent's own."""
    bridge: str | None
    """To begin with, the one that it has."""
    mtu: int


def attach_networks(draft: Draft, mtus: Mapping[Interface, int]) -> dict[Network, list[Attachment]]:
    """Each network that selects something, with the attachments that could be made."""
    parents = {each: draft.select(each.selector) for each in draft.blueprint.networks}
    made: dict[Network, list[Attachment]] = {each: [] for each in parents if parents[each]}
    candidates = [each for network in made for each in _on(draft, network, parents[network], mtus)]
    for attachment in sorted(candidates, key=lambda each: each.bridge is None):
        network = attachment.network
        if network.is_paused and not attachment.bridge:
            continue
        problem = _why_not(draft, attachment) or _want(draft, attachment)
        if problem:
            draft.report(network.key, *problem)
        else:
            made[network].append(attachment)
    for network in parents:
        if network.is_paused:
            draft.frozen.update(_links_left_behind(draft, network))
            draft.has_lost_track |= made.get(network) == []
        elif made.get(network) == []:
            _keep_bridge(draft, network)
    return made


def _on(
    draft: Draft, network: Network, parents: list[Interface], mtus: Mapping[Interface, int]
) -> Iterator[Attachment]:
    selected = {parent.link_name for parent in parents if parent.link_name}
    for parent in parents:
        if (parent.master.link_name if parent.master else draft.foreign_master(parent)) in selected:
            continue  # The network reaches it through its bond or bridge.
        if parent.link_name is None:
            draft.report(network.key, *unavailable(parent))
            continue
        port, link = parent.link_name, parent.link
        if network.vlan:
            link = draft.vlans_on[port].get(network.vlan)
            port = link.name if link else names.vlan_link(port, network.vlan)
        own = names.plain_bridge(network), names.further_bridge(network, parent.link_name)
        bridge = link.master if link and link.master in own else None
        if network.vlan is None and parent.type == "Bridge":
            bridge = port  # Linux puts no bridge into another, and this one serves as it is.
        yield Attachment(network, parent, port, bridge, mtus[parent])


def _why_not(draft: Draft, attachment: Attachment) -> Problem | None:
    network, parent, port = attachment.network, attachment.parent, attachment.port
    if network.vlan is None:
        is_its_own = attachment.bridge and parent.holder in (None, network.key)
        return None if is_its_own else why_not_free(draft, parent)
    if _is_taken(draft, port):
        message = f"{port} is taken, so VLAN {network.vlan} cannot go on {parent.name}."
        return Problem("AlreadyClaimed", f"{message} Remove that link, or choose another id.")
    return why_no_vlans(draft, parent)


def _is_taken(draft: Draft, name: str) -> bool:
    return name in draft.links or draft.is_foreign(name)


def _want(draft: Draft, attachment: Attachment) -> Problem | None:
    network, parent, port = attachment.network, attachment.parent, attachment.port
    parent_link, mtu = str(parent.link_name), attachment.mtu
    if attachment.bridge == port:
        parent.holder = network.key
        draft.use(port)
        return None
    bridge = attachment.bridge or names.plain_bridge(network)
    if bridge in draft.links:
        bridge = names.further_bridge(network, parent_link)
    if _is_taken(draft, bridge):
        return Problem("NameTaken", f"there is another link called {bridge}. Remove or rename it.")
    attachment.bridge = bridge
    draft.use(parent_link)
    draft.links[bridge] = WantedLink(bridge, "Bridge", mtu=mtu)
    if network.vlan:
        draft.links[port] = WantedLink(port, "VLAN", parent_link, network.vlan, None, mtu, bridge)
    else:
        draft.links[port] = draft.links[port]._replace(master=bridge)
        parent.holder = network.key
    if network.is_paused:
        draft.frozen.update((port, bridge))
    return None


def _keep_bridge(draft: Draft, network: Network) -> None:
    """Containers stay plugged in, and are connected again when the parent is back."""
    name = names.plain_bridge(network)
    if name in draft.host.links and not _is_taken(draft, name):
        draft.links[name] = WantedLink(name, "Bridge", mtu=draft.host.links[name].mtu)


def _links_left_behind(draft: Draft, network: Network) -> Iterator[str]:
    """What a paused network has on parents that it no longer selects."""
    ports = draft.ports[names.plain_bridge(network)]
    if network.vlan:
        links = draft.vlans_with[network.vlan]
        ports = [link for link in links if names.is_bridge_of_vlan(link.master, link.vlan)]
    for port in ports:
        if port.kind and port.master and port.master not in draft.links:
            yield from (port.name, port.master)


def working_bridge(draft: Draft, attachment: Attachment) -> Bridge | None:
    """The bridge, if the kernel has it now, joined to its parent."""
    bridge, port = map(draft.host.links.get, (attachment.bridge or "", attachment.port))
    if bridge and port and bridge.is_up and port.is_up and bridge.name in (port.master, port.name):
        return Bridge(bridge.name, bridge.mtu)
    return None
