"""Turns the placed interfaces into wanted links, from the bottom up."""

from graphlib import TopologicalSorter

from reconciler.drivers.node.resolve.draft import Draft, Problem
from reconciler.drivers.node.resolve.interface import Interface
from reconciler.drivers.node.resolve.ports import why_no_vlans
from reconciler.drivers.node.wanted import WantedLink

_DEFAULT_MTU = 1500
_DEFAULT_BOND_MODE = "active-backup"


def stack_links(draft: Draft) -> dict[Interface, int]:
    """Returns the MTU that each usable interface will have."""
    order = list(TopologicalSorter({each: each.lowers for each in draft.interfaces}).static_order())
    for interface in order:
        if interface.link_name and not interface.is_discovered:
            _drop_if_baseless(draft, interface)
        if interface.is_paused and interface.type != "NIC" and not interface.link_name:
            draft.has_lost_track = True
    usable = [interface for interface in order if interface.link_name]
    asked: dict[Interface | None, int | None] = {None: None}
    for interface in reversed(usable):
        asked[interface] = _asked_mtu(interface, asked.get(interface.master))
    mtus: dict[Interface, int] = {}
    for interface in usable:
        mtus[interface] = _mtu(interface, asked[interface], mtus)
    for interface in reversed(usable):
        if interface.master and interface.is_bond_port:
            mtus[interface] = mtus[interface.master]
        _want(draft, interface, mtus[interface], is_mtu_asked=asked[interface] is not None)
    return mtus


def _drop_if_baseless(draft: Draft, interface: Interface) -> None:
    """A bond or bridge that exists stays even with no port, for the sake of what is on it."""
    for port in interface.ports:
        if not port.link_name:
            message = f"{port.name} has no link. See its conditions."
            draft.report(interface.key, "MemberUnavailable", message)
    interface.ports = [port for port in interface.ports if port.link_name]
    parent = interface.parent
    if interface.is_paused:
        is_viable = interface.link is not None
    elif parent:
        problem = why_no_vlans(draft, parent) if parent.link_name else unavailable(parent)
        is_viable = problem is None
        if problem:
            draft.report(interface.key, *problem)
    else:
        is_viable = bool(interface.ports or interface.link)
    if not is_viable:
        interface.link_name = None


def unavailable(parent: Interface) -> Problem:
    return Problem("ParentUnavailable", f"{parent.name} has no link. See its conditions.")


def _asked_mtu(interface: Interface, of_master: int | None) -> int | None:
    """A bond dictates to its ports, while a bridge only offers them a default."""
    if interface.is_bond_port:
        return of_master
    asked = interface.own_mtu or of_master
    if asked is None and interface.type == "Bond" and not interface.is_discovered:
        return min(filter(None, (port.own_mtu for port in interface.ports)), default=_DEFAULT_MTU)
    return asked


def _mtu(interface: Interface, asked: int | None, mtus: dict[Interface, int]) -> int:
    present = interface.link.mtu if interface.link else _DEFAULT_MTU
    below = [mtus[lower] for lower in interface.lowers if lower in mtus]
    if interface.is_paused or (interface.is_discovered and asked is None):
        return present
    if asked is None:
        return min(below, default=present)
    is_bounded = interface.type == "VLAN" or (
        interface.type == "Bond" and not interface.is_discovered
    )
    return min([asked, *below]) if is_bounded else asked


def _want(draft: Draft, interface: Interface, mtu: int, is_mtu_asked: bool) -> None:
    name, manifest = str(interface.link_name), interface.manifest
    master = interface.master.link_name if interface.master else None
    parent = interface.parent.link_name if interface.parent else None
    if interface.is_paused or (interface.master and interface.master.is_paused):
        draft.frozen.add(name)
    elif interface.own_mtu not in (None, mtu):
        message = f"its bond or parent makes the MTU {mtu}, not {interface.own_mtu}. Align them."
        draft.report(interface.key, "MTUConflict", message)
    if interface.is_discovered or manifest is None or interface.type == "NIC":
        if is_mtu_asked or master:
            draft.links[name] = WantedLink(name, mtu=mtu if is_mtu_asked else None, master=master)
        return
    mode = (manifest.bond_mode or _DEFAULT_BOND_MODE) if interface.type == "Bond" else None
    draft.links[name] = WantedLink(name, interface.type, parent, manifest.vlan, mode, mtu, master)
    if parent:
        draft.use(parent)
