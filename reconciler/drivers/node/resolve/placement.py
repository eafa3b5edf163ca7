"""Gives each declared bond, bridge and VLAN its link name, and each VLAN its parent."""

from reconciler.drivers.node.resolve import names
from reconciler.drivers.node.resolve.blueprint import Manifest
from reconciler.drivers.node.resolve.discovery import foreign_name
from reconciler.drivers.node.resolve.draft import Draft, listed, spell
from reconciler.drivers.node.resolve.interface import Interface


def declared(draft: Draft, *types: str) -> list[tuple[Interface, Manifest]]:
    """The interfaces of these types that are ours to make."""
    return [
        (each, each.manifest)
        for each in draft.interfaces
        if each.manifest and not each.is_discovered and each.type in types
    ]


def place_links(draft: Draft) -> None:
    masters = declared(draft, "Bond", "Bridge")
    for master, manifest in sorted(masters, key=lambda each: _distance(draft, each[1])):
        if manifest.link_name:
            _take_name(draft, master, manifest.link_name)
    _place_vlans(draft)
    for interface in draft.interfaces:
        if interface.is_discovered and interface.link and interface.link.kind != "NIC":
            ports = (draft.by_link.get(port.name) for port in draft.ports[interface.link.name])
            interface.ports = list(filter(None, ports))
            interface.parent = draft.by_link.get(interface.link.parent or "")


def _distance(draft: Draft, manifest: Manifest) -> tuple[bool, int]:
    """How far the present link is from a manifest. Of two with one name, the nearer made it."""
    link = draft.host.links.get(manifest.link_name or "")
    if link is None or link.kind != manifest.type:
        return True, 0
    ports = {port.name for port in draft.ports[link.name] if port.name in draft.by_link}
    selected = {each.link.name for each in draft.select(*manifest.selectors) if each.link}
    return False, len(ports ^ selected)


def _take_name(draft: Draft, interface: Interface, name: str) -> bool:
    if draft.is_foreign(name):
        link = draft.host.links[name]
        advice = "Choose another name."
        if link.kind == interface.type:
            advice = f"To use that link, name the manifest {foreign_name(draft.node, link)}."
        draft.report(interface.key, "NameTaken", f"someone else made a link {name}. {advice}")
    elif name in draft.by_link:
        message = f"{name} belongs to {draft.by_link[name].name}. Remove one of the two."
        draft.report(interface.key, "NameTaken", message)
    else:
        draft.name_link(interface, name)
    return interface.link_name is not None


def _place_vlans(draft: Draft) -> None:
    """A VLAN is named after its parent, which may be a VLAN, so this goes layer by layer."""
    waiting = dict(declared(draft, "VLAN"))
    while waiting:
        layer = {
            vlan: parents[0]
            for vlan, manifest in waiting.items()
            if len(parents := _parents(draft, vlan, manifest)) == 1 and parents[0].link_name
        }
        for vlan, parent in layer.items():
            _put_on(draft, vlan, waiting.pop(vlan), parent)
        if not layer:
            kept = [vlan for vlan in waiting if _keep_in_place(draft, vlan, waiting[vlan])]
            for vlan in kept or list(waiting):
                _report_parents(draft, vlan, waiting.pop(vlan))


def _parents(draft: Draft, vlan: Interface, manifest: Manifest) -> list[Interface]:
    selected = draft.select(*manifest.selectors)
    return [
        each for each in selected if each is not vlan and (each.link_name or each.type != "NIC")
    ]


def _put_on(draft: Draft, vlan: Interface, manifest: Manifest, parent: Interface) -> None:
    link = draft.vlans_on[parent.link_name].get(manifest.vlan)
    if (
        link
        and names.is_bridge_of_vlan(link.master, link.vlan)
        and _has_network(draft, parent, link.vlan)
    ):
        message = f"a network has VLAN {manifest.vlan} on {parent.name}. Choose another id."
        draft.report(vlan.key, "AlreadyClaimed", message)
        return
    name = link.name if link else names.vlan_link(str(parent.link_name), manifest.vlan or 0)
    if _take_name(draft, vlan, name):
        vlan.parent = parent


def _has_network(draft: Draft, parent: Interface, vlan: int | None) -> bool:
    networks = draft.blueprint.networks
    return any(each.vlan == vlan and parent in draft.select(each.selector) for each in networks)


def _keep_in_place(draft: Draft, vlan: Interface, manifest: Manifest) -> bool:
    """Hold on to the link that a VLAN had before its selector went wrong."""
    for link in draft.vlans_with[manifest.vlan]:
        is_spare = link.is_ours and link.name not in draft.by_link
        parent = draft.by_link.get(link.parent or "")
        if is_spare and parent and not names.is_bridge_of_vlan(link.master, link.vlan):
            draft.name_link(vlan, link.name)
            vlan.parent = parent
            return True
    return False


def _report_parents(draft: Draft, vlan: Interface, manifest: Manifest) -> None:
    parents = _parents(draft, vlan, manifest)
    selector = " ".join(map(spell, manifest.selectors))
    if not parents:
        reason, message = "NoMatch", f"no interface has {selector}. Label the parent."
    elif len(parents) > 1:
        reason = "SeveralParents"
        message = f"{selector} selects {listed(parents)}. Narrow it to one parent."
    elif _leads_back(draft, vlan):
        reason, message = "Cycle", f"{listed(parents)} rests on this VLAN. Select another parent."
    else:
        reason, message = "ParentUnavailable", f"{listed(parents)} has no link. See its conditions."
    draft.report(vlan.key, reason, message)


def _leads_back(draft: Draft, vlan: Interface) -> bool:
    seen: set[Interface] = set()
    current = vlan
    while current not in seen and current.type == "VLAN" and current.manifest:
        seen.add(current)
        parents = _parents(draft, current, current.manifest)
        if len(parents) != 1:
            return False
        current = parents[0]
    return current is vlan
