"""The accepted resources, each with the status that the ledger and the nodes give it."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import Any

from reconciler.allocation.convert import CLAIM_KINDS, NETWORK_KINDS, POOL_KINDS, supply_of
from reconciler.allocation.ledger import Pending
from reconciler.allocation.use import PoolUse, pool_use
from reconciler.core.condition import Condition
from reconciler.core.failure import CannotRunError
from reconciler.core.resource import CONTROL_PLANE_GROUP, NETWORK_GROUP, Body, Key, Origin, Resource
from reconciler.core.suggest import closest
from reconciler.drivers.cloud.implied import IMPLIED_STATUSES
from reconciler.drivers.cloud.kinds import DRIVEN_KINDS
from reconciler.manifests.reader import Reader
from reconciler.manifests.secrecy import holds_secret
from reconciler.reports.observed import REPORTED_KINDS, Observed
from reconciler.revision import Revision
from reconciler.state.control_plane_files import NAMESPACE
from reconciler.state.ledger_files import lease_text
from reconciler.state.snapshot import State

_SECRET_FIELDS = {
    "data",
    "stringData",
    "rootPass",
    "kubectl.kubernetes.io/last-applied-configuration",
}


class Inventory:
    def __init__(self, state: State, fetch_reports: Callable[[], Mapping[str, Body]]) -> None:
        """The reports are fetched only for the kinds that need them."""
        self._fetch_reports = fetch_reports
        self._clouds = state.clouds
        self._control_plane = state.control_plane
        self._assignments = state.assignments
        self._revision = Revision.load(state.accepted, Reader())
        self._ledger = state.ledger
        self._intent = supply_of(self._revision.resources)
        self._pending = {pending.resource: pending for pending in self._ledger.pending}
        self._vlans = self._ledger.vlan_ids()

    def find_kind(self, word: str) -> tuple[str, str]:
        """Return the group and the kind that a word names, be it ours or other people's."""
        catalog = self._revision.catalog
        if known := catalog.find(word):
            return known.group, known.name
        kinds = {(key.group, key.kind) for key in self._revision.resources} | {*REPORTED_KINDS}
        for group, kind in sorted(kinds):
            names = (kind.lower(), catalog.plural(group, kind))
            if word.lower() in (*names, *(f"{name}.{group}" for name in names)):
                return group, kind
        near = closest(word, [*(known.name for known in catalog), *(kind for _, kind in kinds)])
        advice = f"did you mean {near}?" if near else "`reconciler explain` lists them"
        raise CannotRunError(f"{word} is not a kind; {advice}")

    def of_kind(self, group: str, kind: str) -> Iterator[Resource]:
        if (group, kind) == (NETWORK_GROUP, "IPAddressLease"):
            yield from self._leases()
            return
        if group == CONTROL_PLANE_GROUP:
            yield from self._planned(kind)
            return
        written = {
            key: found._replace(body=_redacted(found.body)) if holds_secret(found.body) else found
            for key, found in self._revision.resources.items()
            if key[:2] == (group, kind)
        }
        if (group, kind) in REPORTED_KINDS:
            yield from self._observed.resources((group, kind), written)
            return
        statuses: dict[str, Callable[[Key], Body]] = {
            **dict.fromkeys(CLAIM_KINDS, self._claim_status),
            **dict.fromkeys(NETWORK_KINDS, self._network_status),
            **dict.fromkeys(POOL_KINDS, self._pool_status),
            "UnderlayNetwork": lambda key: self._observed.underlay_status(key),
        }
        status = statuses.get(kind) if group == NETWORK_GROUP else None
        if (group, kind) in DRIVEN_KINDS:
            status = self._cloud_status
        elif implied := IMPLIED_STATUSES.get((group, kind)):
            status = implied(self._revision.resources).__getitem__
        for key, resource in sorted(written.items()):
            yield (
                resource._replace(body=resource.body | {"status": status(key)})
                if status
                else resource
            )

    def _planned(self, kind: str) -> Iterator[Resource]:
        """Oldest first, so that operations read as a log."""
        nodes, operations = self._control_plane
        bodies = nodes if kind == "ControlPlaneNode" else operations
        for name in sorted(bodies, key=lambda name: bodies[name]["metadata"]["creationTimestamp"]):
            key = Key(CONTROL_PLANE_GROUP, kind, NAMESPACE, name)
            yield Resource(key, "v1alpha1", bodies[name], Origin(f"{name}.json"))

    def _leases(self) -> Iterator[Resource]:
        """The leases of the ledger, then the written ones that no claim has taken up."""
        leases = sorted(self._ledger.leases)
        files = {f"{index}.yaml": lease_text(lease).encode() for index, lease in enumerate(leases)}
        for parsed in Reader().parse(files):
            body, origin, _ = parsed.documents[0]
            key = Key(NETWORK_GROUP, body["kind"], "", body["metadata"]["name"])
            yield Resource(key, "v1alpha1", body, origin)
        granted = {lease[:3] for lease in leases}
        for _, written in sorted(self._intent.reservations.items()):
            if (written.network, written.address, written.claim) not in granted:
                yield written.resource

    @cached_property
    def _observed(self) -> Observed:
        return Observed(self._fetch_reports())

    @cached_property
    def _use(self) -> dict[Key, PoolUse]:
        return pool_use(self._intent, self._ledger)

    def _claim_status(self, key: Key) -> Body:
        status = self._lease_status(key)
        if assignment := self._assignments.get(key):
            status["nodeName"] = assignment.node
            status["conditions"].append(self._observed.attachment(assignment).to_body())
        return status

    def _lease_status(self, key: Key) -> Body:
        lease = self._ledger.held.get(key)
        if lease is None:
            return _waiting(self._pending.get(key))
        status: Body = {"phase": "Allocated", "address": lease.ip}
        pool = self._intent.pools.get(lease.pool)
        if entry := pool and pool.entry_of(lease.address):
            status["network"] = entry.network
            if entry.routes:
                status["routes"] = entry.routes
        return status | _allocated(True, "Allocated", f"{lease.ip} is leased")

    def _network_status(self, key: Key) -> Body:
        if key in self._pending:
            return _waiting(self._pending[key])
        vlan = {"vlanID": self._vlans[key]} if key in self._vlans else {}
        return vlan | self._observed.network_status(key)

    def _cloud_status(self, key: Key) -> Body:
        undriven = Condition("Ready", "Unknown", "NotDriven", "no pass has driven it yet")
        return self._clouds.get(key, {}).get("status") or {"conditions": [undriven.to_body()]}

    def _pool_status(self, key: Key) -> Body:
        return self._use[key]._asdict() if key in self._use else {}


def _redacted(value: Any) -> Any:
    """An exception may have let a secret in. It is still not shown."""
    if isinstance(value, list):
        return [_redacted(item) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        name: _hidden(field) if name in _SECRET_FIELDS else _redacted(field)
        for name, field in value.items()
    }


def _hidden(value: object) -> object:
    return dict.fromkeys(value, "(hidden)") if isinstance(value, dict) else "(hidden)"


def _waiting(pending: Pending | None) -> Body:
    reason, message = pending[1:] if pending else ("Unusable", "it, or its network, has a finding")
    return {"phase": "Pending"} | _allocated(False, reason, message)


def _allocated(holds: bool, reason: str, message: str) -> Body:
    return {"conditions": [Condition.of("Allocated", holds, reason, message).to_body()]}
