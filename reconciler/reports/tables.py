"""Resources as a table, with the columns that each kind deserves."""

import time
from collections.abc import Callable, Mapping, Sequence

from reconciler.core.resource import (
    CONTROL_PLANE,
    CONTROL_PLANE_GROUP,
    NETWORK_GROUP,
    Body,
    Resource,
)
from reconciler.core.times import parse_time
from reconciler.reports.findings import printable
from reconciler.reports.observed import INTERFACE, NODE_REPORT, RESOURCE_SLICE
from reconciler.reports.rollout import completed, current_step
from reconciler.reports.words import clipped

Column = str | Callable[[Body], object]
"""A dotted path, or what works the value out."""


def _ready_nodes(network: Body) -> str | None:
    status = network["status"]
    if "nodeAttachementsCount" not in status:
        return None
    return f"{status['readyNodeAttachementsCount']}/{status['nodeAttachementsCount']}"


def _label(name: str) -> Column:
    return lambda body: body["metadata"].get("labels", {}).get(f"{NETWORK_GROUP}/{name}")


def _condition(aspect: str) -> Column:
    return lambda body: [
        each["status"] for each in body["status"]["conditions"] if each["type"] == aspect
    ]


def _age(body: Body) -> str:
    age = max(0, int(time.time()) - parse_time(body["metadata"]["creationTimestamp"]))
    return next((f"{age // size}{unit}" for unit, size in _UNITS if age >= 2 * size), f"{age}s")


_UNITS = (("d", 86400), ("h", 3600), ("m", 60))
_CLAIM = {
    "TYPE": "spec.type",
    "KIND": "spec.networkRef.kind",
    "NETWORK-NAME": "spec.networkRef.name",
    "ADDRESS": "status.address",
    "NETWORK": "status.network",
    "PHASE": "status.phase",
    "NODE": "status.nodeName",
    "REASON": "status.conditions.reason",
}
_POOL = {
    "NETWORKS": "spec.pools.network",
    "SIZE": "status.size",
    "LEASED": "status.leased",
    "ORPHANED": "status.orphaned",
    "FREE": "status.free",
    "TTL": "spec.leaseTTL",
}
_NETWORK: dict[str, Column] = {
    "TYPE": "spec.type",
    "VLAN": "status.vlanID",
    "POOL": "spec.ipam.ipAddressPoolRef.name",
    "READY": _ready_nodes,
}
_DRIVEN = {"STATUS": "status.conditions.reason", "MESSAGE": "status.conditions.message"}
_COLUMNS: dict[tuple[str, str], Mapping[str, Column]] = {
    (NETWORK_GROUP, "IPAddress"): _CLAIM,
    (NETWORK_GROUP, "ClusterIPAddress"): _CLAIM,
    (NETWORK_GROUP, "IPAddressPool"): _POOL,
    (NETWORK_GROUP, "ClusterIPAddressPool"): _POOL,
    (NETWORK_GROUP, "Network"): {"CLASS": "spec.networkClass", **_NETWORK},
    (NETWORK_GROUP, "ClusterNetwork"): _NETWORK,
    (NETWORK_GROUP, "NetworkClass"): {"IDS": "spec.vlan.idPool"},
    INTERFACE: {
        "MANAGEDBY": "status.managedBy",
        "NODE": "spec.nodeName",
        "TYPE": "spec.type",
        "IFNAME": "status.ifName",
        "IFINDEX": "status.ifIndex",
        "STATE": "status.operationalState",
        "VF/PF": _label("nic-pci-type"),
        "BINDING": "spec.nic.bindingMode",
        "DRIVER": "status.nic.pci.driver",
        "VENDOR": "status.nic.pci.vendor",
    },
    ("infrastructure.cluster.x-k8s.io", "LinodeCluster"): {
        "HOST": "status.controlPlaneEndpoint.host",
        "PORT": "status.controlPlaneEndpoint.port",
        **_DRIVEN,
    },
    (CONTROL_PLANE_GROUP, "ControlPlaneNode"): {
        "ETCD": _condition("EtcdReady"),
        "APISERVER": _condition("APIServerReady"),
        "CONTROLLERMANAGER": _condition("ControllerManagerReady"),
        "SCHEDULER": _condition("SchedulerReady"),
        "CERTIFICATES": _condition("CertificatesHealthy"),
        "AGE": _age,
    },
    (CONTROL_PLANE_GROUP, "ControlPlaneOperation"): {
        "COMPONENT": "spec.component",
        "NODE": "spec.nodeName",
        "PHASE": lambda operation: completed(operation)["reason"],
        "CURRENTSTEP": current_step,
        "AGE": _age,
    },
    CONTROL_PLANE: {
        "VERSION": "spec.clusterConfiguration.kubernetesVersion",
        "NODES": "spec.nodes.name",
    },
    NODE_REPORT: {"PHASE": "status.phase", "TIME": "status.time", "MESSAGE": "status.message"},
    RESOURCE_SLICE: {
        "NODE": "spec.nodeName",
        "DRIVER": "spec.driver",
        "POOL": "spec.pool.name",
        "DEVICES": "spec.devices.name",
    },
    (NETWORK_GROUP, "UnderlayNetwork"): {
        "MODE": "spec.mode",
        "AUTO-BONDING": "spec.autoBonding",
        "STATE": "status.conditions.reason",
    },
    (NETWORK_GROUP, "IPAddressLease"): {
        "ADDRESS": "spec.ip",
        "NETWORK": "spec.networkRef.name",
        "CLAIM-NAMESPACE": "spec.ipAddressRef.namespace",
        "CLAIM": "spec.ipAddressRef.name",
        "TTL": "spec.ttl",
        "ORPHANED": "status.orphaningTimestamp",
    },
}
_MOST_VALUES = 3
_WIDEST = 253


def resource_table(resources: Sequence[Resource]) -> str:
    """All are of one kind, and there is at least one."""
    key = resources[0].key
    columns: dict[str, Column] = {"NAMESPACE": "metadata.namespace"} if key.namespace else {}
    is_driven = key[:2] not in _COLUMNS and "conditions" in resources[0].body.get("status", ())
    columns |= {"NAME": "metadata.name", **(_DRIVEN if is_driven else _COLUMNS.get(key[:2], {}))}
    rows = [[_shown(found.body, column) for column in columns.values()] for found in resources]
    return table([list(columns), *rows])


def table(rows: Sequence[Sequence[str]]) -> str:
    """Lay out plain columns, as `kubectl` does, so that `grep` and `awk` work on them."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(printable("   ".join(map(str.ljust, row, widths)).rstrip()) for row in rows)


def _shown(body: Body, column: Column) -> str:
    text = _cell(body, column.split(".")) if isinstance(column, str) else _cell(column(body), ())
    return clipped(text, _WIDEST)


def _cell(value: object, path: Sequence[str]) -> str:
    for depth, step in enumerate(path):
        if not isinstance(value, dict):
            return _joined(value, path[depth:]) if isinstance(value, list) else "-"
        value = value.get(step)
    if isinstance(value, list):
        return _joined(value, ())
    return (
        "-"
        if value in (None, "")
        else str(value).lower()
        if isinstance(value, bool)
        else str(value)
    )


def _joined(items: list[object], path: Sequence[str]) -> str:
    more = [f"+{len(items) - _MOST_VALUES}"] if len(items) > _MOST_VALUES else []
    return ",".join([*(_cell(item, path) for item in items[:_MOST_VALUES]), *more]) or "-"
