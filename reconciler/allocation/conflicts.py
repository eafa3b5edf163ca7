"""Checks between network resources that need no lease."""

from collections.abc import Iterable, Iterator, Mapping

from reconciler.allocation.convert import pool_key
from reconciler.allocation.intent import Claim, Intent, Pool, Reservation
from reconciler.allocation.machines import original_of
from reconciler.allocation.spans import Span, format_address
from reconciler.core.finding import Finding
from reconciler.core.resource import Key, Resource


def find_conflicts(
    intent: Intent, old: Mapping[Key, Resource], renames: Mapping[Key, Key]
) -> list[Finding]:
    """`old` has each resource's previous self under its present key."""
    return [
        *(finding for pool in intent.pools.values() for finding in _overlapping_entries(pool)),
        *_overlapping_pools(intent),
        *_repointed_networks(intent, old, renames),
        *_networks_without_pool(intent),
    ]


def _overlapping_entries(pool: Pool) -> Iterator[Finding]:
    """Entries may repeat one subnet with ranges that keep apart, but may not nest or overlap."""
    entries = list(enumerate(pool.entries))
    subnets = {entry.subnet: index for index, entry in reversed(entries)}
    ranges = [(span, index) for index, entry in entries for span in entry.allocatable.spans]
    for earlier, later in sorted({*_overlaps(subnets.items()), *_overlaps(ranges)}):
        yield Finding.on(
            pool.resource,
            "conflict/pool-entries-overlap",
            ("spec", "pools", later, "network"),
            f"{pool.entries[later].network} overlaps the entry {pool.entries[earlier].network}",
            "Merge the two entries, or change one so that they keep apart.",
        ).beside(pool.resource, ("spec", "pools", earlier, "network"))


def _overlaps(spans: Iterable[tuple[Span, int]]) -> Iterator[tuple[int, int]]:
    """Pair the index of each span that starts inside another with that one's, lower first."""
    end, furthest = -1, 0
    for (first, last), index in sorted(spans, key=lambda item: (item[0][0], -item[0][1])):
        if first <= end:
            yield min(index, furthest), max(index, furthest)
        if last > end:
            end, furthest = last, index


def _overlapping_pools(intent: Intent) -> Iterator[Finding]:
    """Sweep all ranges in order, remembering the one that reaches furthest in each namespace."""
    anywhere, cluster = "*", ""
    furthest: dict[str, tuple[int, Key]] = {}
    warned = set()
    pools = [(key, pool) for key, pool in intent.pools.items() if not original_of(key)]
    spans = sorted((span, key) for key, pool in pools for span in pool.allocatable.spans)
    for (first, last), key in spans:
        for namespace in (key.namespace, cluster) if key.namespace else (anywhere,):
            end, other = furthest.get(namespace, (-1, key))
            if end >= first and key not in warned:
                warned.add(key)
                yield Finding.on(
                    intent.pools[key].resource,
                    "conflict/pools-overlap",
                    ("spec", "pools"),
                    f"{key} overlaps {other} from {format_address(first)}",
                    "One namespace can use both, and so get one address twice.",
                    "warning",
                ).beside(intent.pools[other].resource, ("spec", "pools"))
        for namespace in (key.namespace, anywhere):
            furthest[namespace] = max(furthest.get(namespace, (-1, key)), (last, key))


def _repointed_networks(
    intent: Intent, old: Mapping[Key, Resource], renames: Mapping[Key, Key]
) -> Iterator[Finding]:
    for key, network in intent.networks.items():
        former = pool_key(old[key]) if key in old else None
        # A pool that is still under its own key in `old` was not renamed, whatever others say.
        if former and former not in old:
            former = renames.get(former, former)
        if former and network.pool not in (None, former):
            yield Finding.on(
                network.resource,
                "policy/ipam-immutable",
                ("spec", "ipam", "ipAddressPoolRef", "name"),
                f"{key} takes its addresses from {former}, and cannot move to {network.pool}",
                "Edit that pool, or make a new network. If the pool was only renamed, "
                "give it the annotation reconciler.gitops/renamed-from.",
            )


def _networks_without_pool(intent: Intent) -> Iterator[Finding]:
    poolless = {key for key, network in intent.networks.items() if network.pool is None}
    users: list[Claim | Reservation] = [*intent.claims.values(), *intent.reservations.values()]
    for user in users:
        if user.network in poolless:
            yield Finding.on(
                user.resource,
                "reference/no-pool",
                ("spec", "networkRef", "name"),
                f"{user.network} has no address pool",
                "Give the network a spec.ipam.ipAddressPoolRef, or use another network.",
            ).beside(intent.networks[user.network].resource, ("spec",))
