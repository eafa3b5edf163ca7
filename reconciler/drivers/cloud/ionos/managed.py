"""Crossplane's conventions for a managed resource, put in the engine's terms."""

from collections.abc import Sequence

from reconciler.core.condition import Condition
from reconciler.core.resource import Body, Key, Resource
from reconciler.drivers.cloud.ionos.accounts import account_of
from reconciler.drivers.cloud.ionos.references import ref_of, target_of
from reconciler.drivers.cloud.objects import WRITES, Desired, Output, Ref, known_id
from reconciler.drivers.cloud.provider import PausedError, RefusedError, World
from reconciler.kinds.ionos.compute import DatacenterConfig, IPBlockConfig, LanSpec
from reconciler.kinds.ionos.crossplane import ByLabels, ByName, ManagedSpec

_EXTERNAL_NAME = "crossplane.io/external-name"
_PAUSED = "crossplane.io/paused"
_UNSYNCED = {"Paused": "ReconcilePaused", "Failed": "ReconcileError", "Refused": "ReconcileError"}


class Managed:
    """One resource, while it is expanded."""

    def __init__(self, resource: Resource, spec: ManagedSpec, world: World) -> None:
        annotations = resource.annotations
        if annotations.get(_PAUSED) == "true" or not spec.management_policies:
            raise PausedError
        self._resource, self._world = resource, world
        self.spec, self.ref = spec, ref_of(resource.key)
        self.account = account_of(spec.provider_config_ref, world)
        self.observed: dict[Ref, Desired] = {}
        """Blocks that it names by id. They are read for their addresses, and never changed."""

    def desired(
        self, fields: Body, scope: str | Output | None = None, initial: Body | None = None
    ) -> Desired:
        return Desired(
            self.ref,
            self.account,
            fields.get("name") or self.ref.owner.name,
            fields,
            initial or {},
            scope=scope,
            adopt=_external_name(self._resource),
            keep=not self._deletes(),
            allows=frozenset(write for write in WRITES if self._may(write.title())),
        )

    def _may(self, action: str) -> bool:
        return not {action, "*"}.isdisjoint(self.spec.management_policies)

    def _deletes(self) -> bool:
        """Delete, when it is spelt out, wins over a deletionPolicy of Orphan."""
        if "Delete" in self.spec.management_policies:
            return True
        return self._may("Delete") and self.spec.deletion_policy == "Delete"

    def id_of(
        self, kind: str, id_: str | None, pointer: ByName | ByLabels | None
    ) -> str | Output | None:
        return _id_of(self._resource, kind, id_, pointer, self._world)

    def required_id_of(
        self, kind: str, id_: str | None, pointer: ByName | ByLabels | None
    ) -> str | Output:
        if (found := self.id_of(kind, id_, pointer)) is None:
            raise RefusedError(f"it cannot exist without a {kind}. Add one, or give its id")
        return found

    def datacenter(self, config: DatacenterConfig) -> str | Output:
        pointer = config.datacenter_id_ref or config.datacenter_id_selector
        return self.required_id_of("Datacenter", config.datacenter_id, pointer)

    def require_in(self, lan: Key, datacenter: str | Output) -> None:
        """LANs are numbered within a datacenter, so in another the number is another LAN's."""
        resource = self._world.resources[lan]
        config = LanSpec.model_validate(resource.body["spec"]).for_provider.datacenter_config
        pointer = config.datacenter_id_ref or config.datacenter_id_selector
        home = _id_of(resource, "Datacenter", config.datacenter_id, pointer, self._world)
        if home and self._known_id(home) != self._known_id(datacenter):
            raise RefusedError(f"{lan} is in another datacenter. Give its id in datacenterId")

    def _known_id(self, id_: str | Output) -> str | Output:
        if isinstance(id_, str):
            return id_
        adopted = _external_name(self._world.resources[id_.ref.owner])
        return known_id(id_, self._world.records, adopted)

    def addresses(self, config: IPBlockConfig, indexes: Sequence[int] | None) -> list[Output]:
        """With no indexes, one Output stands for the list of all the block's addresses."""
        pointer = config.ip_block_id_ref or config.ip_block_id_selector
        block = self.id_of("IPBlock", config.ip_block_id, pointer)
        if block is None:
            return []
        ref = block.ref if isinstance(block, Output) else self._observe_block(block)
        return [Output(ref, "ips", index) for index in indexes or ()] or [Output(ref, "ips")]

    def _observe_block(self, id_: str) -> Ref:
        ref = Ref(self.ref.owner, "ip-block", id_)
        self.observed[ref] = Desired(
            ref, self.account, id_, adopt=id_, keep=True, allows=frozenset()
        )
        return ref


def _external_name(resource: Resource) -> str | None:
    return resource.annotations.get(_EXTERNAL_NAME) or None


def _id_of(
    source: Resource, kind: str, id_: str | None, pointer: ByName | ByLabels | None, world: World
) -> str | Output | None:
    if id_ or pointer is None:
        return id_ or None
    key = target_of(source, kind, pointer, world)
    return Output(ref_of(key)) if key else None


def synced(ready: Condition) -> Condition:
    if reason := _UNSYNCED.get(ready.reason):
        return Condition.of("Synced", False, reason, ready.message)
    return Condition.of("Synced", True, "ReconcileSuccess")
