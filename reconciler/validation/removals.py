"""Spots a revision that removes so much that it may be an accident."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

from reconciler.core.change import Change
from reconciler.core.resource import Key

DIGEST_LENGTH = 16

_FEW = 5
_SHARE = 0.25


class MassRemoval(NamedTuple):
    digest: str
    """Covers the removed resources alone, so it outlasts any other change."""
    reason: str


def find_mass_removal(changes: Iterable[Change], old: Collection[Key]) -> MassRemoval | None:
    removed = sorted(change.resource for change in changes if change.action == "removed")
    if not removed:
        return None
    totals = Counter((key.group, key.kind) for key in old)
    excesses = [
        f"{count} of {totals[group, kind]} {kind} resources"
        for (group, kind), count in Counter((key.group, key.kind) for key in removed).items()
        if count > _FEW and count > totals[group, kind] * _SHARE
    ]
    if len(removed) == len(old):
        excesses = [f"every resource ({len(old)})"]
    if not excesses:
        return None
    import hashlib

    listing = "".join(f"{'/'.join(key)}\n" for key in removed)
    digest = hashlib.sha256(listing.encode()).hexdigest()[:DIGEST_LENGTH]
    return MassRemoval(digest, f"removes {', '.join(excesses)}")
