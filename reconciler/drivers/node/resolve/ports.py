"""Decides which bond or bridge gets each port. Whoever has one, and still asks for it, keeps it."""

from reconciler.drivers.node.resolve import names
from reconciler.drivers.node.resolve.blueprint import Manifest
from reconciler.drivers.node.resolve.draft import Draft, Problem, spell
from reconciler.drivers.node.resolve.interface import Interface
from reconciler.drivers.node.resolve.placement import declared


def assign_ports(draft: Draft) -> None:
    _reserve_for_access_networks(draft)
    claims = [
        (master, port)
        for master, manifest in declared(draft, "Bond", "Bridge")
        if master.link_name
        for port in _candidates(draft, master, manifest)
    ]
    claims.sort(key=lambda claim: claim[1].current_master != claim[0].link_name)
    for master, port in claims:
        problem = why_not_free(draft, port) or _why_not_under(draft, master, port)
        if problem and not (port.is_paused and port.current_master == master.link_name):
            draft.report(master.key, *problem)
        else:
            port.master, port.holder = master, master.key
            master.ports.append(port)


def _reserve_for_access_networks(draft: Draft) -> None:
    for network in draft.blueprint.networks:
        for port in draft.select(network.selector) if network.vlan is None else ():
            further = names.further_bridge(network, str(port.link_name))
            if port.current_master in (names.plain_bridge(network), further):
                port.holder = network.key


def _candidates(draft: Draft, master: Interface, manifest: Manifest) -> list[Interface]:
    """While a selector finds nothing, the present ports stay: a slip must not empty a bond."""
    ports = draft.ports[master.link_name] if master.link else []
    present = [draft.by_link[port.name] for port in ports if port.name in draft.by_link]
    if manifest.is_paused:
        return present
    found = []
    for selector in manifest.selectors:
        selected = [each for each in draft.select(selector) if each.link_name and each != master]
        if not selected:
            message = f"no usable interface has {spell(selector)}. Label a member."
            draft.report(master.key, "NoMatch", message)
        found += selected or present
    return list(dict.fromkeys(found))


def why_not_free(draft: Draft, port: Interface) -> Problem | None:
    holder = port.holder or draft.foreign_master(port)
    if holder:
        return Problem("AlreadyClaimed", f"{port.name} belongs to {holder}. Select another.")
    if port.is_paused:
        return Problem("MemberPaused", f"{port.name} is paused. Remove its annotation.")
    return None


def _why_not_under(draft: Draft, master: Interface, port: Interface) -> Problem | None:
    if port.rests_on(master):
        return Problem("Cycle", f"{port.name} rests on this interface. Narrow the selector.")
    if port.type == master.type == "Bridge":
        return Problem("NotApplicable", f"{port.name} is a bridge too. Narrow the selector.")
    is_new = port.current_master != master.link_name
    if is_new and master.type == "Bond" and _carries_vlans(draft, port, master):
        return Problem("AlreadyClaimed", f"{port.name} carries VLANs. Move them to the bond.")
    return None


def _carries_vlans(draft: Draft, port: Interface, bond: Interface) -> bool:
    """Whether it has a VLAN that is to stay on it, and so would bypass the bond."""
    links = draft.vlans_on[port.link_name]
    if any(link.name in draft.by_link for link in links.values()):
        return True
    networks = (each for each in draft.blueprint.networks if each.vlan in links)
    selections = (draft.select(network.selector) for network in networks)
    return any(port in selected and bond not in selected for selected in selections)


def why_no_vlans(draft: Draft, parent: Interface) -> Problem | None:
    """A VLAN on a port takes its frames before the bond or bridge sees them."""
    holder = parent.holder if parent.is_bond_port else draft.foreign_master(parent)
    if holder:
        return Problem("AlreadyClaimed", f"{parent.name} is a port of {holder}. Select that.")
    return None
