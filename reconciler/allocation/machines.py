"""The addresses of Linode machines on their cluster's VLAN.

To the allocator, a cluster with `useVlan` is a network with a pool, and each of its machines is an
Auto claim. These stand-ins have the name of their resource and the namespace `NAMESPACE.linode`.
No manifest can have a namespace with a dot, so they never meet anybody's own networks.
"""

from collections.abc import Collection, Container, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from reconciler.allocation.addresses import InUse
from reconciler.allocation.intent import DEFAULT_TTL, Claim, Entry, Intent, Network, Pool
from reconciler.allocation.ledger import Ledger
from reconciler.allocation.spans import Spans, parse_address
from reconciler.core.resource import LINODE_GROUP, NETWORK_GROUP, Key, Resource, value_at

CLUSTER_LABEL = "cluster.x-k8s.io/cluster-name"

_SUFFIX = ".linode"
_STANDS_FOR = {
    "IPAddress": "LinodeMachine",
    "Network": "LinodeCluster",
    "IPAddressPool": "LinodeCluster",
}

_BASE, _PREFIX = "10.0.0.0", 11
_FIRST = parse_address(_BASE)
_LAST = _FIRST + 2 ** (32 - _PREFIX) - 1
_HOSTS = Spans([(_FIRST + 1, _LAST - 1)])
_SUBNET = Entry(f"{_BASE}/{_PREFIX}", (_FIRST, _LAST), _HOSTS, _HOSTS, routes=[])


def vlan_address(ledger: Ledger, machine: Key) -> str | None:
    """Return the address with its prefix, such as `10.0.0.1/11`."""
    lease = ledger.held.get(_stand_in("IPAddress", machine))
    return f"{lease.ip}/{_PREFIX}" if lease else None


def original_of(key: Key) -> Key | None:
    """Return the machine or the cluster that a key stands in for, if it is a stand-in."""
    if key.namespace.endswith(_SUFFIX) and (kind := _STANDS_FOR.get(key.kind)):
        return Key(LINODE_GROUP, kind, key.namespace.removesuffix(_SUFFIX), key.name)
    return None


def uses_vlan(cluster: Resource) -> bool:
    return value_at(cluster.body, ("spec", "network", "useVlan")) is True


def with_vlans(intent: Intent, sound: Collection[Resource]) -> Intent:
    """Add what the clusters and machines among some sound Linode resources ask for."""
    clusters = {found.key: found for found in sound if found.key.kind == "LinodeCluster"}
    pools, networks, claims = {}, {}, {}
    for cluster in filter(uses_vlan, clusters.values()):
        pool, network = _as("IPAddressPool", cluster), _as("Network", cluster)
        pools[pool.key] = Pool(pool, DEFAULT_TTL, (_SUBNET,), _HOSTS, _HOSTS)
        networks[network.key] = Network(network, pool.key, None, None, {})

    machines = {found.key: found for found in sound if found.key.kind == "LinodeMachine"}
    for machine in machines.values() if networks else ():
        if (vlan := _stand_in("Network", _cluster_of(machine))) in networks:
            claim = _as("IPAddress", machine)
            claims[claim.key] = Claim(claim, vlan, None, False)
    return replace(
        intent,
        pools={**intent.pools, **pools},
        networks={**intent.networks, **networks},
        claims={**intent.claims, **claims},
        declared=_Declared(intent.declared, machines, clusters),
    )


def with_stand_ins(renames: Mapping[Key, Key]) -> dict[Key, Key]:
    """Rename the stand-ins of each machine and cluster along with it."""
    stand_ins = {
        _stand_in(kind, former): _stand_in(kind, new)
        for former, new in renames.items()
        for kind, original in _STANDS_FOR.items()
        if new[:2] == (LINODE_GROUP, original)
    }
    return {**renames, **stand_ins}


@dataclass(frozen=True)
class InUseAnywhere:
    """What is in use: on a cluster's VLAN the cloud says so, and elsewhere the nodes do."""

    on_nodes: InUse
    in_clouds: Container[Key]
    ledger: Ledger

    @cached_property
    def _machines(self) -> dict[tuple[Key, int], Key | None]:
        return {lease[:2]: original_of(lease.claim) for lease in self.ledger.leases}

    def __contains__(self, item: Any) -> bool:
        network, _ = item
        if original_of(network) is None:
            return item in self.on_nodes
        machine = self._machines.get(item)
        return machine is not None and machine in self.in_clouds


@dataclass(frozen=True)
class _Declared:
    """A machine keeps its lease for as long as it, or its cluster, cannot be read."""

    resources: Container[Key]
    sound_machines: Mapping[Key, Resource]
    sound_clusters: Container[Key]

    def __contains__(self, key: Any) -> bool:
        original = original_of(key) or key
        if (machine := self.sound_machines.get(original)) is None:
            return original in self.resources
        cluster = _cluster_of(machine)
        return cluster in self.resources and cluster not in self.sound_clusters


def _cluster_of(machine: Resource) -> Key:
    name = value_at(machine.body, ("metadata", "labels", CLUSTER_LABEL))
    return machine.key._replace(kind="LinodeCluster", name=str(name or ""))


def _stand_in(kind: str, original: Key) -> Key:
    return Key(NETWORK_GROUP, kind, original.namespace + _SUFFIX, original.name)


def _as(kind: str, original: Resource) -> Resource:
    """Without the annotations, so that no node is ever assigned a machine's address."""
    return original._replace(key=_stand_in(kind, original.key), body={"metadata": {}})
