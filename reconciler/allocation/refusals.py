"""The words for an address that cannot be given or kept."""

from reconciler.allocation.intent import Claim, Network, Pool, Reservation
from reconciler.allocation.ledger import Lease
from reconciler.allocation.spans import format_address
from reconciler.core.finding import Finding
from reconciler.core.resource import FieldPath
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
    hint = (
        f"Widen the pool in {pool.resource.origin.file}, or add an entry to it. "
        "A removed claim's address is free only after the pool's leaseTTL."
    )
    return Finding.on(claim.resource, POOL_FULL, ("spec", "networkRef", "name"), message, hint)


def outside_pool(claim: Claim, address: int, pool: Pool, free: int | None) -> Finding:
    message = _not_allocatable(address, pool)
    return Finding.on(claim.resource, OUTSIDE_POOL, _STATIC_IP, message, _instead(free))


def address_taken(claim: Claim, holder: Lease, free: int | None) -> Finding:
    hint = _instead(free) + _when_it_ends(holder)
    if holder.orphaned is not None and claim.resource.key.namespace and not claim.takes_orphans:
        hint += " To take it sooner, set static.ignoreLeaseTTLOnAllocation: true."
    return Finding.on(claim.resource, IN_USE, _STATIC_IP, _held_by(holder), hint)


def address_reserved(claim: Claim, promise: Lease, free: int | None) -> Finding:
    message = f"{promise.ip} is reserved for {promise.claim}"
    return Finding.on(claim.resource, IN_USE, _STATIC_IP, message, _instead(free))


def pool_shrunk(pool: Pool, lease: Lease) -> Finding:
    is_gateway = lease.address in pool.allocatable
    change = "is now a gateway of" if is_gateway else "is no longer inside"
    message = f"{lease.ip}, which {lease.claim} holds, {change} {pool.resource.key}"
    hint = "The lease stays where it is. Undo the change, or first move or remove the claim."
    path = ("spec", "pools")
    return Finding.on(pool.resource, "allocation/lease-outside-pool", path, message, hint)


def joined_scopes(network: Network, lease: Lease, other: Lease) -> Finding:
    shared: object
    path: FieldPath = ("metadata", "name")
    if lease.network == other.network:
        shared = lease.network
    elif lease.pool == other.pool:
        shared = lease.pool
    else:
        shared, path = f"VLAN {lease.vlan}", ("spec", "vlan")
    message = f"{lease.ip} would be held twice in {shared}: by {lease.claim} and by {other.claim}"
    hint = "Keep the two apart, or first move one claim and let its lease end."
    hint += _when_it_ends(lease) or _when_it_ends(other)
    return Finding.on(network.resource, "conflict/address-shared", path, message, hint)


def written_twice(written: Reservation, earlier: Reservation) -> Finding:
    subject = written.claim if written.claim == earlier.claim else format_address(written.address)
    message = f"{earlier.resource.key} is already written for {subject}"
    finding = Finding.on(
        written.resource, "conflict/written-lease", _WRITTEN_IP, message, "Remove one of the two."
    )
    return finding.beside(earlier.resource, _WRITTEN_IP)


def written_taken(written: Reservation, holder: Lease) -> Finding:
    hint = "An existing lease beats a written one. Write another address, or remove this lease."
    hint += _when_it_ends(holder)
    return Finding.on(written.resource, IN_USE, _WRITTEN_IP, _held_by(holder), hint)


def written_outside_pool(written: Reservation, pool: Pool) -> Finding:
    message = _not_allocatable(written.address, pool)
    hint = "Widen the pool, or write another address. A gateway goes only to a Static claim."
    return Finding.on(written.resource, OUTSIDE_POOL, _WRITTEN_IP, message, hint)


def written_unused(written: Reservation, held: Lease) -> Finding:
    message = f"{written.claim} already holds {held.ip} in {held.network}, and keeps it"
    hint = "To move the claim, make it Static with this address. Otherwise remove this lease."
    rule = "allocation/written-lease-unused"
    return Finding.on(written.resource, rule, _WRITTEN_IP, message, hint, "warning")


def written_misspelt(written: Reservation, near: str) -> Finding:
    message = f"{written.claim} does not exist, and {near} gets another address"
    hint = f"Did you mean {near}? Mend it before the pass: a lease does not move once it is given."
    rule, path = "allocation/written-lease-unused", ("spec", "ipAddressRef", "name")
    return Finding.on(written.resource, rule, path, message, hint, "warning")


def _held_by(lease: Lease) -> str:
    """An orphan reads the same, or removing a holder would turn an old finding into a new one."""
    return f"{lease.ip} is already leased to {lease.claim}"


def _when_it_ends(lease: Lease) -> str:
    if lease.expiry is None:
        return ""
    end = format_time(lease.expiry)
    return f" The lease of {lease.claim} is orphaned, and ends at {end} if nothing uses it."


def _not_allocatable(address: int, pool: Pool) -> str:
    return f"{format_address(address)} is not an allocatable address of {pool.resource.key}"


def _instead(free: int | None) -> str:
    if free is None:
        return "The pool has no free address either; add a range to it."
    return f"Use type: Auto, or a free address such as {format_address(free)}."
