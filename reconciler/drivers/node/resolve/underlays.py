"""Chooses the cards of each UnderlayNetwork, and what workloads may claim of them."""

from collections import defaultdict
from typing import NamedTuple

from reconciler.drivers.node.resolve.blueprint import Underlay
from reconciler.drivers.node.resolve.draft import Draft, Problem, listed
from reconciler.drivers.node.resolve.hardware import want_vfs
from reconciler.drivers.node.resolve.interface import Interface


class Offer(NamedTuple):
    underlay: Underlay
    cards: list[Interface]
    devices: list[tuple[Interface, ...]]
    """A workload claims the functions of one entry together."""
    is_complete: bool
    """Every VF that was asked for exists."""


def offer_underlays(draft: Draft) -> list[Offer]:
    selections = {each: draft.select(*each.selectors) for each in draft.blueprint.underlays}
    rivals: defaultdict[Interface, list[Underlay]] = defaultdict(list)
    for underlay, selected in selections.items():
        for card in filter(_is_card, selected):
            rivals[card].append(underlay)
    owners = {card: _incumbent(card, underlays) for card, underlays in rivals.items()}
    return [_offer(draft, each, found, owners) for each, found in selections.items() if found]


def _is_card(interface: Interface) -> bool:
    return interface.type == "NIC" and interface.is_discovered and not interface.is_vf


def _incumbent(card: Interface, underlays: list[Underlay]) -> Underlay:
    """The number of VFs is the only trace that an underlay network leaves on a card."""
    present, most = (card.device.num_vfs, card.device.total_vfs) if card.device else (0, 0)
    return min(underlays, key=lambda each: min(each.num_vfs or 0, most) != present)


def _offer(
    draft: Draft, underlay: Underlay, selected: list[Interface], owners: dict[Interface, Underlay]
) -> Offer:
    if not any(map(_is_card, selected)):
        message = f"none of {listed(selected)} is a card of this node. Select physical functions."
        draft.report(underlay.key, "NoMatch", message)
    if underlay.num_vfs and not underlay.is_shared:
        message = "spec.shared does nothing in Dedicated mode. Remove it."
        draft.report(underlay.key, "NotApplicable", message)
    cards = []
    for card in filter(_is_card, selected):
        problem = _why_not(draft, underlay, card, owners[card])
        if problem:
            draft.report(underlay.key, *problem)
        else:
            cards.append(card)
    shares = [_share(draft, underlay, card) if underlay.is_shared else [card] for card in cards]
    if underlay.is_grouped:
        devices = list(zip(*shares, strict=False))
    else:
        devices = [(function,) for share in shares for function in share]
    return Offer(underlay, cards, devices, all(_has_its_vfs(draft, card) for card in cards))


def _why_not(draft: Draft, underlay: Underlay, card: Interface, owner: Underlay) -> Problem | None:
    if owner != underlay:
        return Problem("AlreadyClaimed", f"{card.name} belongs to {owner.key}. Select another.")
    if not underlay.is_shared:
        if _is_busy(draft, card):
            return Problem("InUse", f"the node itself uses {card.name}. Select another.")
    elif not (card.device and card.device.total_vfs and card.link_name):
        message = f"{card.name} has no SR-IOV, or no kernel driver. Use mode: Dedicated."
        return Problem("NotApplicable", message)
    return None


def _is_busy(draft: Draft, function: Interface) -> bool:
    """Whether the node has, or is to have, something on top of it."""
    name = function.link_name
    if function.holder or function.current_master:
        return True
    return bool(name and (draft.vlans_on[name] or name in draft.parents))


def _share(draft: Draft, underlay: Underlay, card: Interface) -> list[Interface]:
    """Ask for the card's VFs, and return the free ones among those that it has."""
    device = card.device
    assert device
    own_count = card.manifest.num_vfs if card.manifest else None
    if underlay.is_paused:
        draft.frozen.add(device.address)
    elif underlay.num_vfs and own_count not in (None, underlay.num_vfs):
        message = f"the manifest of {card.name} asks for {own_count} VFs, and prevails. Align them."
        draft.report(underlay.key, "AlreadyClaimed", message)
    elif underlay.num_vfs and (shortfall := want_vfs(draft, card, device, underlay.num_vfs)):
        draft.report(underlay.key, "LimitedByHardware", shortfall)
    addresses = sorted(
        (vf.vf_index, vf.address)
        for vf in draft.host.devices.values()
        if vf.parent == device.address
    )
    vfs = filter(None, (draft.by_address.get(address) for _, address in addresses))
    return [vf for vf in vfs if not _is_busy(draft, vf)]


def _has_its_vfs(draft: Draft, card: Interface) -> bool:
    wanted = card.device and draft.devices.get(card.device.address)
    return not (card.device and wanted) or wanted.num_vfs in (None, card.device.num_vfs)
