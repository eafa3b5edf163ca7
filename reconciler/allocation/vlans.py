"""Gives each tagged network its VLAN id."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from reconciler.allocation.intent import Intent, Network, VlanClass, serving_order
from reconciler.allocation.ledger import Pending, VlanLease
from reconciler.core.finding import Finding
from reconciler.core.resource import FieldPath, Key

QUARANTINE = 3600
"""Seconds for which an id that was given up is not reused: slow nodes may still carry it."""


class VlanAllocation(NamedTuple):
    leases: frozenset[VlanLease]
    pending: list[Pending]
    findings: list[Finding]


def allocate_vlans(intent: Intent, before: Collection[VlanLease], now: int) -> VlanAllocation:
    networks = {key: intent.networks[key] for key in sorted(intent.networks, key=serving_order)}
    held = {lease.network: lease.id for lease in before if lease.released is None}
    ids = {key: id_ for key, id_ in held.items() if _keeps(key, id_, intent)}
    given_up = [VlanLease(key, id_, now) for key, id_ in held.items() if key not in ids]
    released = _in_quarantine([*before, *given_up], now)
    ids |= {key: network.vlan for key, network in networks.items() if network.vlan is not None}

    waiting = {
        key: network.vlan_class
        for key, network in networks.items()
        if network.vlan_class and key not in ids
    }
    ids |= _assign(waiting, {*ids.values(), *intent.interface_vlans}, released)

    findings = [*_outside_class(networks, ids), *_clashes(networks, ids, held)]
    pending = []
    for key, vlan_class in waiting.items():
        if key not in ids:
            findings.append(_class_full(networks[key], vlan_class))
            pending.append(Pending(key, "NoFreeVLAN", findings[-1].message))
    leases = {VlanLease(key, id_) for key, id_ in ids.items()}
    leases |= {lease for lease in released if ids.get(lease.network) != lease.id}
    return VlanAllocation(frozenset(leases), pending, findings)


def _in_quarantine(leases: list[VlanLease], now: int) -> list[VlanLease]:
    """Return the ids given up lately, oldest first, and once for each network that gave one up."""
    recent = [one for one in leases if one.released is not None and now < one.released + QUARANTINE]
    recent.sort(key=lambda lease: (lease.released, -lease.id))
    latest = {(lease.network, lease.id): lease for lease in recent}
    return [lease for lease in recent if latest[lease.network, lease.id] is lease]


def _keeps(key: Key, id_: int, intent: Intent) -> bool:
    network = intent.networks.get(key)
    if network is None:
        return key in intent.declared
    return network.vlan == id_ or (network.vlan is None and network.vlan_class is not None)


def _assign(
    waiting: Mapping[Key, VlanClass], in_use: set[int], released: list[VlanLease]
) -> dict[Key, int]:
    """A network that comes back gets its id again; the others get the lowest that is free."""
    givers: dict[int, set[Key]] = defaultdict(set)
    for lease in released:
        givers[lease.id].add(lease.network)
    ids = {}
    for key, id_, _ in released:
        is_untouched = id_ not in in_use and givers[id_] == {key}
        if is_untouched and key in waiting and id_ in waiting[key].ids:
            ids[key] = id_

    taken = in_use | givers.keys()
    free: dict[Key, Iterator[int]] = {}
    for key, vlan_class in waiting.items():
        candidates = free.setdefault(vlan_class.resource.key, iter(vlan_class.ids))
        if key not in ids and (lowest := next((i for i in candidates if i not in taken), None)):
            ids[key] = lowest
            taken.add(lowest)
    return ids


def _outside_class(networks: Mapping[Key, Network], ids: Mapping[Key, int]) -> Iterator[Finding]:
    for key, network in networks.items():
        vlan_class = network.vlan_class
        if vlan_class is None or key not in ids or ids[key] in vlan_class.ids:
            continue
        name = vlan_class.resource.key
        # A written id is a mistake in the manifest; a leased one is a class shrunk below it.
        stage = "allocation" if network.vlan is None else "policy"
        allowed = ", ".join(vlan_class.resource.body["spec"]["vlan"]["idPool"])
        yield Finding.on(
            network.resource,
            f"{stage}/vlan-outside-class",
            _id_field(network),
            f"VLAN {ids[key]} of {key} is outside the idPool of {name}",
            f"Set vlan.id to one of {allowed}, or add {ids[key]} to the idPool.",
        )


def _clashes(
    networks: Mapping[Key, Network], ids: Mapping[Key, int], held: Mapping[Key, int]
) -> Iterator[Finding]:
    carriers: dict[int, list[Network]] = defaultdict(list)
    tagged = [key for key in networks if key in ids]
    for key in sorted(tagged, key=lambda key: held.get(key) != ids[key]):  # newcomers last
        network, rivals = networks[key], carriers[ids[key]]
        rival = next((other for other in rivals if _could_meet(network, other)), None)
        if rival is None:
            rivals.append(network)
            continue
        yield Finding.on(
            network.resource,
            "conflict/vlan-in-use",
            _id_field(network),
            f"VLAN {ids[key]} is already carried by {rival.resource.key}, "
            f"on interfaces that {key} could select too",
            "Use another id, or give the two selectors one label with different values.",
        ).beside(rival.resource, _id_field(rival))


def _could_meet(one: Network, other: Network) -> bool:
    return all(other.selector.get(label, value) == value for label, value in one.selector.items())


def _class_full(network: Network, vlan_class: VlanClass) -> Finding:
    return Finding.on(
        network.resource,
        "allocation/no-free-vlan",
        _id_field(network),
        f"{vlan_class.resource.key} has no free VLAN id for {network.resource.key}",
        "Widen its idPool. An id that was given up is free again after an hour.",
    )


def _id_field(network: Network) -> FieldPath:
    return ("spec", "networkClass") if network.vlan is None else ("spec", "vlan", "id")
