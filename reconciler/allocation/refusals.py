"""The words for an address that cannot be given or kept."""

from reconciler.allocation.intent import Claim, Network, Pool, Reservation
from reconciler.allocation.ledger import Lease
from reconciler.allocation.spans import format_address
from reconciler.core.finding import Finding
from reconciler.core.times import format_time

IN_USE = "allocation/address-in-use"
OUTSIDE_POOL = "allocation/outside-pool"
POOL_FULL = "allocation/pool-full"

REASONS = {IN_USE: "AddressInUse", OUTSIDE_POOL: "AddressOutsidePool", POOL_FULL: "NoFreeIPAddress"}
"""The reason that a Pending claim shows, for each rule."""

_STATIC_IP = ("spec", "static", "ip")
_WRITTEN_IP = ("spec", "ip")


def pool_full(claim: Claim, pool: Pool) -> Finding:
    message = f"{pool.resource.key} has no free address for {claim.resource.key}"
    hint = "Add a range or a network to the pool, or wait for an orphaned lease to end."
    return Finding.on(claim.resource, POOL_FULL, ("spec", "networkRef", "name"), message, hint)


def outside_pool(claim: Claim, pool: Pool, free: int | None) -> Finding:
    message = _not_allocatable(claim.static or 0, pool)
    return Finding.on(claim.resource, OUTSIDE_POOL, _STATIC_IP, message, _instead(free))


def address_taken(claim: Claim, holder: Lease, is_written: bool, free: int | None) -> Finding:
    hint = _instead(free)
    if holder.expiry is not None:
        hint += f" The lease ends at {format_time(holder.expiry)}, once nothing uses it."
        if claim.resource.key.namespace and not claim.takes_orphans:
            hint += " To take it sooner, set static.ignoreLeaseTTLOnAllocation: true."
    message = f"{holder.ip} is reserved for {holder.claim}" if is_written else _held_by(holder)
    return Finding.on(claim.resource, IN_USE, _STATIC_IP, message, hint)


def pool_shrunk(pool: Pool, lease: Lease) -> Finding:
    is_gateway = lease.address in pool.allocatable
    change = "is now a gateway of" if is_gateway else "is no longer inside"
    message = f"{lease.ip}, which {lease.claim} holds, {change} {pool.resource.key}"
    hint = "The lease stays where it is. Undo the change, or first move or remove the claim."
    path = ("spec", "pools")
    return Finding.on(pool.resource, "allocation/lease-outside-pool", path, message, hint)


def joined_scopes(network: Network, lease: Lease, other: Lease) -> Finding:
    shared = f"VLAN {lease.vlan}" if lease.vlan and lease.vlan == other.vlan else "one pool"
    message = f"{lease.ip} would be held twice on {shared}: by {lease.claim} and by {other.claim}"
    hint = f"Keep {lease.network} apart from {other.network}, or first move one of the claims."
    return Finding.on(network.resource, "conflict/address-shared", ("spec", "vlan"), message, hint)


def written_twice(written: Reservation, earlier: Reservation) -> Finding:
    subject = written.claim if written.claim == earlier.claim else format_address(written.address)
    message = f"{earlier.resource.key} is already written for {subject}"
    finding = Finding.on(
        written.resource, "conflict/written-lease", _WRITTEN_IP, message, "Remove one of the two."
    )
    return finding.beside(earlier.resource, _WRITTEN_IP)


def unkept_promise(
    written: Reservation, pool: Pool, clashes: list[Lease], held: Lease | None, is_refused: bool
) -> Finding | None:
    """Say why the claim that a written lease names will not get that address, if it will not."""
    if held and (held.network, held.address) == (written.network, written.address):
        return None
    rivals = [lease for lease in clashes if is_refused or lease.claim != written.claim]
    if rivals:
        hint = "An existing lease beats a written one. Write another address, or remove this lease."
        return Finding.on(written.resource, IN_USE, _WRITTEN_IP, _held_by(rivals[0]), hint)
    if is_refused or written.address not in pool.allocatable:
        message = _not_allocatable(written.address, pool)
        hint = "Widen the pool, or write another address. A gateway goes only to a Static claim."
        return Finding.on(written.resource, OUTSIDE_POOL, _WRITTEN_IP, message, hint)
    if held:
        message = f"{written.claim} already holds {held.ip} in {held.network}, and keeps it"
        hint = "To move the claim, make it Static. Otherwise remove this lease."
        rule = "allocation/written-lease-unused"
        return Finding.on(written.resource, rule, _WRITTEN_IP, message, hint, "warning")
    return None


def _held_by(lease: Lease) -> str:
    if lease.orphaned is None:
        return f"{lease.ip} is already leased to {lease.claim}"
    return f"{lease.ip} is still held by the orphaned lease of {lease.claim}"


def _not_allocatable(address: int, pool: Pool) -> str:
    return f"{format_address(address)} is not an allocatable address of {pool.resource.key}"


def _instead(free: int | None) -> str:
    if free is None:
        return "The pool has no free address either; add a range to it."
    return f"Use type: Auto, or a free address such as {format_address(free)}."
