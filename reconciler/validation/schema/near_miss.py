"""Tells a misspelling of one of our kinds from a kind that belongs to someone else.

A wrong guess blocks a valid manifest, so this counts edits rather than trusting likeness:
SystemNetwork is much like ClusterNetwork, but is no slip of the hand.
"""

from collections.abc import Iterable

from reconciler.validation.schema import foreign
from reconciler.validation.schema.kind import Kind

_SHORT_NAME = 8
_GROUP_EDITS = 3


def meant_kind(group: str, name: str, kinds: Iterable[Kind]) -> Kind | None:
    """Return the kind that an unknown group and name were meant to be, if any."""
    if "." not in group and foreign.is_in_dotless_group(name):
        return None
    allowed = 1 if len(name) <= _SHORT_NAME else 2
    nearest, fewest = None, allowed + 1
    for kind in kinds:
        edits = min(
            _edits(name.lower(), word, allowed) for word in (kind.name.lower(), kind.plural)
        )
        if edits < fewest and _could_mean(group.lower(), kind.group):
            nearest, fewest = kind, edits
    return nearest


def _could_mean(written: str, group: str) -> bool:
    if "." not in written:
        return True
    if not group:
        return False
    is_cut_short = group.endswith(f".{written}") or group.startswith(f"{written}.")
    return is_cut_short or _edits(written, group, _GROUP_EDITS) <= _GROUP_EDITS


def _edits(one: str, other: str, limit: int) -> int:
    """Count the letters added, dropped, changed or swapped; any count over the limit is rough."""
    if abs(len(one) - len(other)) > limit:
        return limit + 1
    while one and other and one[0] == other[0]:
        one, other = one[1:], other[1:]
    if not one or not other:
        return len(one or other)
    if limit == 0:
        return 1
    rests = [(one[1:], other[1:]), (one[1:], other), (one, other[1:])]
    if one[:2] == other[1::-1]:
        rests.append((one[2:], other[2:]))
    return 1 + min(_edits(*rest, limit - 1) for rest in rests)
