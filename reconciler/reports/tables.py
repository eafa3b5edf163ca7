"""Resources as a table, with the columns that each kind deserves."""

from collections.abc import Sequence

from reconciler.core.resource import NETWORK_GROUP, Resource
from reconciler.reports.findings import printable

_CLAIM = {
    "TYPE": "spec.type",
    "KIND": "spec.networkRef.kind",
    "NETWORK-NAME": "spec.networkRef.name",
    "ADDRESS": "status.address",
    "NETWORK": "status.network",
    "PHASE": "status.phase",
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
_NETWORK = {"TYPE": "spec.type", "VLAN": "status.vlanID", "POOL": "spec.ipam.ipAddressPoolRef.name"}
_COLUMNS = {
    (NETWORK_GROUP, "IPAddress"): _CLAIM,
    (NETWORK_GROUP, "ClusterIPAddress"): _CLAIM,
    (NETWORK_GROUP, "IPAddressPool"): _POOL,
    (NETWORK_GROUP, "ClusterIPAddressPool"): _POOL,
    (NETWORK_GROUP, "Network"): {"CLASS": "spec.networkClass", **_NETWORK},
    (NETWORK_GROUP, "ClusterNetwork"): _NETWORK,
    (NETWORK_GROUP, "NetworkClass"): {"IDS": "spec.vlan.idPool"},
    (NETWORK_GROUP, "NodeNetworkInterface"): {"NODE": "spec.nodeName", "TYPE": "spec.type"},
    (NETWORK_GROUP, "UnderlayNetwork"): {"MODE": "spec.mode", "AUTO-BONDING": "spec.autoBonding"},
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


def resource_table(resources: Sequence[Resource]) -> str:
    """All are of one kind, and there is at least one."""
    key = resources[0].key
    columns = {"NAMESPACE": "metadata.namespace"} if key.namespace else {}
    columns |= {"NAME": "metadata.name", **_COLUMNS.get((key.group, key.kind), {})}
    paths = [path.split(".") for path in columns.values()]
    rows = [[_cell(resource.body, path) for path in paths] for resource in resources]
    return table([list(columns), *rows])


def table(rows: Sequence[Sequence[str]]) -> str:
    """Lay out plain columns, as `kubectl` does, so that `grep` and `awk` work on them."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(printable("   ".join(map(str.ljust, row, widths)).rstrip()) for row in rows)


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
