"""The ledger as files: sorted, byte-stable, one for each /24 of each network."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache

from reconciler.allocation.convert import network_key
from reconciler.allocation.ledger import Lease, Ledger, Pending, VlanLease
from reconciler.allocation.spans import format_address, parse_address
from reconciler.core.resource import Key
from reconciler.core.times import format_time, parse_time
from reconciler.state.form import Form

LEASES = "leases/"
VLANS = "leases/vlans.yaml"
PENDING = "status/pending.yaml"

# Every blank but the message holds a value that validation has kept free of quotes and line ends.
_LEASE = Form(
    """\
---
apiVersion: network.deckhouse.io/v1alpha1
kind: IPAddressLease
metadata:
  name: {}
  annotations:
    reconciler.gitops/pool: {}
    reconciler.gitops/vlan: "{}"
spec:
  ip: {}
  ipAddressRef:
    kind: {}
    namespace: "{}"
    name: "{}"
  networkRef:
    kind: {}
    namespace: "{}"
    name: "{}"
  ttl: "{}"
""",
    'status:\n  orphaningTimestamp: "{}"\n',
)
_VLAN = Form(
    """\
---
apiVersion: reconciler.gitops/v1alpha1
kind: VLANLease
metadata:
  name: {}
spec:
  id: {}
  networkRef:
    kind: {}
    namespace: "{}"
    name: "{}"
""",
    '  releaseTimestamp: "{}"\n',
)
_PENDING = Form(
    """\
---
apiVersion: reconciler.gitops/v1alpha1
kind: PendingAllocation
metadata:
  name: {}
spec:
  resourceRef:
    kind: {}
    namespace: "{}"
    name: "{}"
  reason: {}
  message: {}
"""
)


def is_ledger_file(path: str) -> bool:
    return path.startswith(LEASES) or path == PENDING


def lease_file_name(address: int) -> str:
    return f"{format_address(address & ~0xFF)}.yaml"


def read_ledger(files: Mapping[str, bytes]) -> Ledger:
    leases = [
        lease
        for path, data in files.items()
        if path not in (VLANS, PENDING)
        for lease in read_leases(path, data)
    ]
    vlans = [
        VlanLease(network_key(*network), int(id_), parse_time(released) if released else None)
        for _, id_, *network, released in _VLAN.read(VLANS, files.get(VLANS, b""))
    ]
    pending = [
        Pending(network_key(*resource), reason, json.loads(message))
        for _, *resource, reason, message in _PENDING.read(PENDING, files.get(PENDING, b""))
    ]
    return Ledger(frozenset(leases), frozenset(vlans), frozenset(pending))


def read_leases(path: str, data: bytes) -> list[Lease]:
    return [_lease(blanks) for blanks in _LEASE.read(path, data)]


def changed_files(before: Ledger, after: Ledger) -> dict[str, bytes]:
    """Return the files that differ. One that is to go is empty."""
    stale = {(lease.network, lease.address >> 8) for lease in before.leases ^ after.leases}
    blocks: dict[tuple[Key, int], list[Lease]] = defaultdict(list)
    for lease in after.leases:
        if (block := (lease.network, lease.address >> 8)) in stale:
            blocks[block].append(lease)
    files = {
        _lease_path(network, number << 8): "".join(map(lease_text, sorted(blocks[network, number])))
        for network, number in stale
    }
    if before.vlans != after.vlans:
        in_order = sorted(after.vlans, key=lambda vlan: (vlan.id, vlan.network))
        files[VLANS] = "".join(map(_vlan_text, in_order))
    if before.pending != after.pending:
        files[PENDING] = "".join(map(_pending_text, sorted(after.pending)))
    return {path: text.encode() for path, text in files.items()}


def lease_text(lease: Lease) -> str:
    ip = lease.ip
    return _LEASE.fill(
        f"{document_name(lease.network)}-{ip.replace('.', '-')}",
        "/".join(lease.pool[1:]),
        lease.vlan or "",
        ip,
        *lease.claim[1:],
        *lease.network[1:],
        lease.ttl,
        ending=None if lease.orphaned is None else format_time(lease.orphaned),
    )


def _lease(blanks: tuple[str, ...]) -> Lease:
    _, pool, vlan, ip = blanks[:4]
    ttl, orphaned = blanks[10:]
    return Lease(
        network_key(*blanks[7:10]),
        parse_address(ip),
        network_key(*blanks[4:7]),
        network_key(*pool.split("/")),
        int(vlan) if vlan else None,
        ttl,
        parse_time(orphaned) if orphaned else None,
    )


def _vlan_text(vlan: VlanLease) -> str:
    released = None if vlan.released is None else format_time(vlan.released)
    return _VLAN.fill(
        f"{document_name(vlan.network)}-{vlan.id}", vlan.id, *vlan.network[1:], ending=released
    )


def _pending_text(pending: Pending) -> str:
    resource, reason, message = pending
    return _PENDING.fill(document_name(resource), *resource[1:], reason, json.dumps(message))


def _lease_path(network: Key, address: int) -> str:
    scope = f"namespaces/{network.namespace}" if network.namespace else "cluster"
    return f"{LEASES}{scope}/{network.name}/{lease_file_name(address)}"


@lru_cache(maxsize=4096)
def document_name(key: Key) -> str:
    """Make a cluster-wide name that is short enough to add to, and differs between namespaces."""
    digest = hashlib.sha256("/".join(key).encode()).hexdigest()[:8]
    return f"{key.name[:200].rstrip('.')}-{digest}"
