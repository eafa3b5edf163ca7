"""One resolution, step by step.

It is a fixed point: once the kernel has the wanted links, resolving again wants the same.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from reconciler.core.resource import NETWORK_GROUP, Body, Key
from reconciler.drivers.node.host import Host
from reconciler.drivers.node.resolve import names
from reconciler.drivers.node.resolve.blueprint import Blueprint, Network
from reconciler.drivers.node.resolve.documents import interface_document
from reconciler.drivers.node.resolve.draft import Draft
from reconciler.drivers.node.resolve.hardware import configure_hardware
from reconciler.drivers.node.resolve.networks import (
    Attachment,
    Bridge,
    attach_networks,
    working_bridge,
)
from reconciler.drivers.node.resolve.placement import place_links
from reconciler.drivers.node.resolve.ports import assign_ports
from reconciler.drivers.node.resolve.slices import resource_slices
from reconciler.drivers.node.resolve.stack import stack_links
from reconciler.drivers.node.resolve.underlays import Offer, offer_underlays
from reconciler.drivers.node.wanted import Wanted


def resolve(blueprint: Blueprint, node: str, host: Host) -> "Resolution":
    draft = Draft(blueprint, node, host)
    configure_hardware(draft)
    place_links(draft)
    assign_ports(draft)
    mtus = stack_links(draft)
    attachments = attach_networks(draft, mtus)
    offers = offer_underlays(draft)
    return Resolution(_wanted(draft), draft, attachments, offers)


def _wanted(draft: Draft) -> Wanted:
    frozen = set(draft.frozen)
    if draft.has_lost_track:
        for name, link in draft.host.links.items():
            if link.is_ours and name not in draft.links:
                ports = (port.name for port in draft.ports[name] if port.kind)
                frozen.update([name], (port for port in ports if port not in draft.links))
    return Wanted(
        {name: link for name, link in sorted(draft.links.items()) if name not in frozen},
        {name: device for name, device in sorted(draft.devices.items()) if name not in frozen},
        frozenset(frozen),
    )


@dataclass(frozen=True, eq=False)
class Resolution:
    """All but `wanted` is worked out on demand, since a round of changes needs nothing else."""

    wanted: Wanted
    _draft: Draft
    _attachments: Mapping[Network, list[Attachment]]
    _offers: list[Offer]

    @cached_property
    def problems(self) -> list[tuple[Key, str]]:
        found = sorted(self._draft.problems.items())
        return [(key, problem.message) for key, problems in found for problem in problems]

    @cached_property
    def bridges(self) -> Mapping[Key, Bridge]:
        """The networks that workloads can use here now."""
        found = {}
        for network, attachments in self._attachments.items():
            working = filter(None, (working_bridge(self._draft, each) for each in attachments))
            plain = names.plain_bridge(network)
            if ranked := sorted((bridge.name != plain, bridge) for bridge in working):
                found[network.key] = ranked[0][1]
        return found

    @cached_property
    def digest(self) -> str:
        """Of the resources that concern this node, however much of them the kernel has."""
        draft = self._draft
        networks = {*self._attachments, *self._networks_for_vfs()}
        return Blueprint(
            tuple(draft.manifests.values()),
            tuple(network for network in draft.blueprint.networks if network in networks),
            tuple(offer.underlay for offer in self._offers),
        ).digest

    def _networks_for_vfs(self) -> Iterable[Network]:
        """Those that will select the VFs that are asked for, though none may exist yet."""
        if not any(device.num_vfs for device in self.wanted.devices.values()):
            return ()
        node = names.label_value(self._draft.node)
        facts = {"node-name": node, "interface-type": "NIC", "nic-pci-type": "VF"}
        labels = {(f"{NETWORK_GROUP}/{key}", value) for key, value in facts.items()}
        return (each for each in self._draft.blueprint.networks if labels.issuperset(each.selector))

    @cached_property
    def report(self) -> Body:
        draft = self._draft
        return {
            "interfaces": [interface_document(draft, each) for each in draft.interfaces],
            "networks": [self._network_entry(network) for network in self._attachments],
            "underlayNetworks": [self._underlay_entry(offer) for offer in self._offers],
            "resourceSlices": [
                each for offer in self._offers for each in resource_slices(draft.node, offer)
            ],
        }

    def _network_entry(self, network: Network) -> Body:
        key, attachments = network.key, self._attachments[network]
        message = self._draft.message(key)
        if not (attachments and all(working_bridge(self._draft, each) for each in attachments)):
            message = message or ("it is paused." if network.is_paused else "its links are not up.")
        return {
            "kind": key.kind,
            "namespace": key.namespace,
            "name": key.name,
            "ready": not message,
            "bridge": self.bridges[key].name if key in self.bridges else "",
            "message": message,
        }

    def _underlay_entry(self, offer: Offer) -> Body:
        is_ready = bool(offer.devices) and offer.is_complete
        problems = self._draft.problems.get(offer.underlay.key, ())
        message = self._draft.message(offer.underlay.key)
        devices = {card.name: card.device for card in offer.cards if card.device}
        return {
            "name": offer.underlay.key.name,
            "ready": is_ready and all(each.reason == "LimitedByHardware" for each in problems),
            "supportedNICs": [name for name, device in devices.items() if device.total_vfs],
            "enabledNICs": [name for name, device in devices.items() if device.num_vfs],
            "message": message or ("" if is_ready else "a card lacks its virtual functions."),
        }
