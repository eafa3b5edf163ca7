"""Which resource a reference or a selector means."""

from collections import defaultdict

from reconciler.core.resource import Key, Resource
from reconciler.drivers.cloud.objects import Ref
from reconciler.drivers.cloud.provider import RefusedError, World
from reconciler.kinds.ionos.crossplane import COMPUTE_GROUP, K8S_GROUP, ByLabels, ByName

_TYPES = {
    "Cluster": "cluster",
    "Datacenter": "datacenter",
    "IPBlock": "ip-block",
    "Lan": "lan",
    "NodePool": "node-pool",
}


def ref_of(key: Key) -> Ref:
    return Ref(key, _TYPES[key.kind])


def is_optional(pointer: ByName | ByLabels) -> bool:
    return pointer.policy is not None and pointer.policy.resolution == "Optional"


def target_of(source: Resource, kind: str, pointer: ByName | ByLabels, world: World) -> Key | None:
    """Return None if there is no target, and the pointer's policy allows that."""
    group = K8S_GROUP if kind == "Cluster" else COMPUTE_GROUP
    if isinstance(pointer, ByName):
        key = Key(group, kind, "", pointer.name)
        matches, wanted = [key] if key in world.resources else [], f"the name {pointer.name}"
    else:
        candidates = world.shared(_by_kind, lambda: _by_kind(world))[group, kind]
        matches = sorted(each.key for each in candidates if _selects(pointer, source, each))
        matches = _earlier_choice(source, pointer, matches, world) or matches
        wanted = f"the selector {pointer.match_labels or {}}"
    if len(matches) > 1:
        names = ", ".join(key.name for key in matches[:5])
        raise RefusedError(f"more than one {kind} matches {wanted}: {names}. Narrow it to one")
    if not matches and not is_optional(pointer):
        raise RefusedError(f"no {kind} matches {wanted}. Add one, or give its id")
    return matches[0] if matches else None


def _earlier_choice(
    source: Resource, selector: ByLabels, matches: list[Key], world: World
) -> list[Key]:
    """What a selector chose stands while it matches, unless it is always to be resolved."""
    record = world.records.get(ref_of(source.key))
    if record is None or (selector.policy and selector.policy.resolve == "Always"):
        return []
    return [key for key in matches if ref_of(key) in record.needs]


def _by_kind(world: World) -> dict[tuple[str, str], list[Resource]]:
    index = defaultdict(list)
    for key, resource in world.resources.items():
        index[key[:2]].append(resource)
    return index


def _selects(selector: ByLabels, source: Resource, candidate: Resource) -> bool:
    if selector.match_controller_ref and not _controllers(source) & _controllers(candidate):
        return False
    labels: dict[str, str] = candidate.labels
    return (selector.match_labels or {}).items() <= labels.items()


def _controllers(resource: Resource) -> set[str]:
    owners = resource.body["metadata"].get("ownerReferences", [])
    return {owner["uid"] for owner in owners if owner.get("controller")}
