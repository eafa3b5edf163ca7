"""Which node may hand out which address. No address is ever assigned to two nodes at once.

An assignment ends in two steps: the controller gives it a token, and drops it only when its node
has answered with that token. A token is never used twice, so an old report cannot end a later one.
"""

import hashlib
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from reconciler.allocation.intent import Claim
from reconciler.allocation.ledger import Ledger
from reconciler.allocation.spans import format_address
from reconciler.core.nodes import is_node_name
from reconciler.core.resource import OWN_GROUP, Key
from reconciler.validation.removals import DIGEST_LENGTH

NODE = f"{OWN_GROUP}/node"


class Assignment(NamedTuple):
    claim: Key
    network: Key
    address: int
    node: str
    release: str | None = None
    """While there is no token, the node may hand the address out."""

    @property
    def ip(self) -> str:
        return format_address(self.address)


Assignments = Mapping[Key, Assignment]
"""By claim."""


def assign(
    standing: Assignments,
    claims: Mapping[Key, Claim],
    ledger: Ledger,
    renames: Mapping[Key, Key],
    nonce: str,
) -> dict[Key, Assignment]:
    """Bring the assignments that were not released into line with the claims and their leases.

    Tokens are made from the nonce, which must differ from that of every earlier commit.
    """
    standing = renamed_assignments(standing, renames)
    wanted = {found.claim: found for found in _wanted(standing, claims, ledger)}
    taken = {(found.network, found.address) for found in standing.values()}
    after = {
        claim: found
        for claim, found in wanted.items()
        if (found.network, found.address) not in taken
    }
    for claim, found in standing.items():
        is_wanted = wanted.get(claim) == found._replace(release=None)
        token = None if is_wanted else found.release or digest_of(nonce, *claim)
        after[claim] = found._replace(release=token)
    return after


def renamed_assignments(before: Assignments, renames: Mapping[Key, Key]) -> Assignments:
    """One whose new name still has an assignment to release keeps its former name."""
    after = {}
    for former, found in before.items():
        new = renames.get(former, former)
        claim = former if new in before else new
        network = renames.get(found.network, found.network)
        after[claim] = found._replace(claim=claim, network=network)
    return after


def digest_of(*parts: object) -> str:
    return hashlib.sha256("/".join(map(str, parts)).encode()).hexdigest()[:DIGEST_LENGTH]


def _wanted(
    standing: Assignments, claims: Mapping[Key, Claim], ledger: Ledger
) -> Iterator[Assignment]:
    for lease in ledger.leases:
        if lease.orphaned is not None:
            continue
        if claim := claims.get(lease.claim):
            node = claim.resource.annotations.get(NODE)
            if node and is_node_name(node):
                yield Assignment(lease.claim, lease.network, lease.address, node)
        elif (found := standing.get(lease.claim)) and found.release is None:
            yield found  # A claim that cannot be read keeps its node, as it keeps its lease.
