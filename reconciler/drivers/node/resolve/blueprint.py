"""The part of a revision that nodes act on, and nothing else."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from pydantic import TypeAdapter

from reconciler.core.resource import NETWORK_GROUP, OWN_GROUP, Body, Key, Resource, is_flagged
from reconciler.drivers.node.host import LinkKind, VfSettings

Labels = tuple[tuple[str, str], ...]
"""Sorted pairs: those of an interface, or those that a selector asks for."""

_VF_FIELDS = ("mac", "vlan", "spoofCheck", "trust", "linkState", "queryRSS")


@dataclass(frozen=True)
class Manifest:
    """A NodeNetworkInterface that someone wrote."""

    name: str
    node: str
    type: LinkKind
    labels: Labels
    link_name: str | None
    selectors: tuple[Labels, ...]
    """For the members of a bond or bridge, or the parent of a VLAN."""
    vlan: int | None
    mtu: int | None
    bond_mode: str | None
    binding: Literal["NetDev", "VFIO-PCI", "DPDK"] | None
    num_vfs: int | None
    pf_name: str | None
    vf: VfSettings
    vf_mtu: int | None
    is_paused: bool


@dataclass(frozen=True)
class Network:
    key: Key
    vlan: int | None
    """None for an Access network."""
    selector: Labels
    is_paused: bool


@dataclass(frozen=True)
class Underlay:
    key: Key
    selectors: tuple[Labels, ...]
    is_shared: bool
    is_grouped: bool
    num_vfs: int | None
    is_paused: bool


@dataclass(frozen=True)
class Blueprint:
    """Sorted by key. Each network holds what it takes from its class."""

    interfaces: tuple[Manifest, ...] = ()
    networks: tuple[Network, ...] = ()
    underlays: tuple[Underlay, ...] = ()

    @classmethod
    def of(cls, resources: Mapping[Key, Resource], vlans: Mapping[Key, int]) -> "Blueprint":
        def having(*kinds: str) -> list[Resource]:
            keys = (key for key in resources if key.kind in kinds and key.group == NETWORK_GROUP)
            return [resources[key] for key in sorted(keys) if "spec" in resources[key].body]

        classes = {found.key.name: found for found in having("NetworkClass")}
        networks = [_cluster_network(found) for found in having("ClusterNetwork")]
        networks += [_network(found, classes, vlans) for found in having("Network")]
        return cls(
            tuple(map(_manifest, having("NodeNetworkInterface"))),
            tuple(filter(None, networks)),
            tuple(map(_underlay, having("UnderlayNetwork"))),
        )

    @classmethod
    def from_json(cls, data: bytes) -> "Blueprint":
        """Raises ValueError if the data is damaged."""
        return _JSON.validate_json(data)

    def to_json(self) -> bytes:
        return _JSON.dump_json(self)

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.to_json()).hexdigest()[:16]


_JSON = TypeAdapter(Blueprint)


def _annotation(resource: Resource, name: str) -> str | None:
    return resource.annotations.get(f"{OWN_GROUP}/{name}")


def _is_paused(resource: Resource) -> bool:
    return is_flagged(resource, "paused")


def _selector(holder: Body) -> Labels:
    return tuple(sorted(holder["labelSelector"].get("matchLabels", {}).items()))


def _selectors(holders: Iterable[Body]) -> tuple[Labels, ...]:
    return tuple(_selector(holder) for holder in holders if "labelSelector" in holder)


def _num_vfs(holder: Body) -> int | None:
    sriov = holder.get("sriov")
    if sriov is None:
        return None
    return int(sriov.get("numVFs", 0)) if sriov.get("enabled") else 0


def _manifest(resource: Resource) -> Manifest:
    spec = resource.body["spec"]
    block = spec.get(spec["type"].lower(), {})
    vf = block.get("vf", {})
    parents = [block["parentNetworkInterface"]] if "parentNetworkInterface" in block else []
    mtu = _annotation(resource, "mtu") or ""
    return Manifest(
        name=resource.key.name,
        node=spec["nodeName"],
        type=spec["type"],
        labels=tuple(sorted(resource.labels.items())),
        link_name=block.get("bondName") or block.get("bridgeName"),
        selectors=_selectors(block.get("memberNetworkInterfaces", parents)),
        vlan=block.get("id"),
        mtu=int(mtu) if mtu.isdecimal() else None,
        bond_mode=_annotation(resource, "bond-mode"),
        binding=block.get("bindingMode"),
        num_vfs=_num_vfs(block.get("pf", {})),
        pf_name=block.get("pfNodeNetworkInterfaceName"),
        vf=VfSettings(*map(vf.get, _VF_FIELDS)),
        vf_mtu=vf.get("mtu"),
        is_paused=_is_paused(resource),
    )


def _cluster_network(resource: Resource) -> Network | None:
    spec = resource.body["spec"]
    is_tagged = spec["type"] != "Access"
    if is_tagged and "vlan" not in spec:
        return None
    vlan = spec["vlan"]["id"] if is_tagged else None
    selector = _selector(spec["parentNodeNetworkInterfaces"])
    return Network(resource.key, vlan, selector, _is_paused(resource))


def _network(
    resource: Resource, classes: Mapping[str, Resource], vlans: Mapping[Key, int]
) -> Network | None:
    """None while the network waits for a VLAN id."""
    its_class = classes.get(resource.body["spec"]["networkClass"])
    if its_class is None or resource.key not in vlans:
        return None
    selector = _selector(its_class.body["spec"]["vlan"]["parentNodeNetworkInterfaces"])
    is_paused = _is_paused(resource) or _is_paused(its_class)
    return Network(resource.key, vlans[resource.key], selector, is_paused)


def _underlay(resource: Resource) -> Underlay:
    spec = resource.body["spec"]
    return Underlay(
        key=resource.key,
        selectors=_selectors(spec["memberNodeNetworkInterfaces"]),
        is_shared=spec.get("mode") != "Dedicated",
        is_grouped=spec.get("autoBonding", True),
        num_vfs=_num_vfs(spec.get("shared", {})) or None,
        is_paused=_is_paused(resource),
    )
