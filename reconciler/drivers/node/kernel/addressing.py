"""Saves addresses and routes, and puts them back.

They are kept as the kernel's own messages, as `ip route save` does, so that no attribute is lost.
Only the interface indexes in them, and the flags that tell a passing state, are rewritten.
"""

import errno
import struct
import time
from collections.abc import Iterator, Mapping, Sequence, Set
from socket import AF_INET, AF_INET6
from typing import Any, NamedTuple

from pyroute2 import IPRoute, NetlinkError
from pyroute2.netlink import (
    NLM_F_ACK,
    NLM_F_APPEND,
    NLM_F_CREATE,
    NLM_F_REPLACE,
    NLM_F_REQUEST,
    nlmsg,
)
from pyroute2.netlink.rtnl import RTM_NEWADDR, RTM_NEWROUTE

from reconciler.drivers.node.host import Link
from reconciler.drivers.node.kernel.netlink import dump

_HEADER = 16
_ADDRESS_INDEX = 4
_ROUTE_FLAGS, _ROUTE_ATTRIBUTES = 8, 12
_HOP_FLAGS, _HOP_INDEX = 2, 4
_RTA_OIF, _RTA_MULTIPATH = 4, 9
_RTNH_F_ONLINK = 4
_IFA_F_PERMANENT = 0x80
_SELF_MADE_PROTOCOLS = (2, 9)
"""Routes that the kernel derives from addresses and from router advertisements."""
_PATIENCE_SECONDS = 3
"""A route cannot have an IPv6 address as its source until duplicate detection has passed it."""


class Saved(NamedTuple):
    """An address or a route."""

    description: str
    type: int
    payload: str
    """In hex."""
    links: Mapping[int, str]
    """The names that its interface indexes stood for."""
    is_permanent: bool
    """False for an address that expires."""


def save(names_to_save: Set[str], links: Mapping[str, Link]) -> list[Saved]:
    """The addresses of some links, then the routes through them in all tables."""
    indexes = {links[name].if_index for name in names_to_save if name in links}
    if not indexes:
        return []
    names = {link.if_index: name for name, link in links.items()}
    addresses = [
        _saved(f"address {message.get('address')}/{message['prefixlen']}", message, used, names)
        for message in dump("addr")
        if (used := {message["index"]}) & indexes
    ]
    routes = [
        _saved(
            f"route {message.get('dst') or 'default'}/{message['dst_len']}", message, used, names
        )
        for family in (AF_INET, AF_INET6)
        # A route through a gateway needs the narrower one that leads to the gateway.
        for message in sorted(dump("route", family=family), key=lambda each: -each["scope"])
        if message["proto"] not in _SELF_MADE_PROTOCOLS and (used := _hops(message)) & indexes
    ]
    return addresses + routes


def restore(socket: IPRoute, saved: Sequence[Saved], indexes: Mapping[str, int]) -> list[str]:
    """Add whichever are missing, and say which could not be."""
    pending = [entry for entry in saved if all(name in indexes for name in entry.links.values())]
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while True:
        failed = [(entry, error) for entry in pending if (error := _add(socket, entry, indexes))]
        if not failed or time.monotonic() > deadline:
            return [f"could not restore the {entry.description}: {why}" for entry, why in failed]
        pending = [entry for entry, _ in failed]
        time.sleep(0.1)


def _hops(route: Any) -> set[int]:
    hops = route.get_attr("RTA_MULTIPATH") or ()
    return {route.get_attr("RTA_OIF"), *(hop["oif"] for hop in hops)} - {None}


def _saved(what: str, message: Any, used: Set[int], names: Mapping[int, str]) -> Saved:
    payload = message.data[message.offset + _HEADER : message.offset + message.length]
    links = {index: names[index] for index in sorted(used) if index in names}
    description = f"{what.replace('default/0', 'default')} on {', '.join(links.values())}"
    kind = message["header"]["type"]
    is_permanent = kind == RTM_NEWROUTE or bool(message["flags"] & _IFA_F_PERMANENT)
    return Saved(description, kind, payload.hex(), links, is_permanent)


class _Verbatim(nlmsg):  # type: ignore[misc]
    fields = (("payload", "s"),)


def _add(socket: IPRoute, entry: Saved, indexes: Mapping[str, int]) -> str | None:
    payload = bytearray.fromhex(entry.payload)
    places = [_ADDRESS_INDEX] if entry.type == RTM_NEWADDR else list(_revive_route(payload))
    for place in places:
        (old,) = struct.unpack_from("I", payload, place)
        struct.pack_into("I", payload, place, indexes.get(entry.links.get(old, ""), old))
    # A route with several hops may have lost only some of them.
    mode = NLM_F_REPLACE if entry.type == RTM_NEWROUTE and len(places) > 1 else NLM_F_APPEND
    message = _Verbatim()
    message["payload"] = bytes(payload)
    try:
        flags = NLM_F_REQUEST | NLM_F_ACK | NLM_F_CREATE | mode
        socket.nlm_request(message, msg_type=entry.type, msg_flags=flags)
    except NetlinkError as error:
        return None if error.code == errno.EEXIST else str(error.args[1])
    return None


def _revive_route(payload: bytearray) -> Iterator[int]:
    """Clear flags such as `linkdown`, which the kernel refuses; yield where the indexes are."""
    (flags,) = struct.unpack_from("I", payload, _ROUTE_FLAGS)
    struct.pack_into("I", payload, _ROUTE_FLAGS, flags & _RTNH_F_ONLINK)
    for start, end in _records(payload, _ROUTE_ATTRIBUTES, len(payload)):
        (attribute,) = struct.unpack_from("H", payload, start + 2)
        if attribute == _RTA_OIF:
            yield start + 4
        elif attribute == _RTA_MULTIPATH:
            for hop, _ in _records(payload, start + 4, end):
                payload[hop + _HOP_FLAGS] &= _RTNH_F_ONLINK
                yield hop + _HOP_INDEX


def _records(payload: bytearray, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Attributes and hops both begin with their length, and are padded to four bytes."""
    while start < end:
        (length,) = struct.unpack_from("H", payload, start)
        yield start, start + length
        start += (length + 3) & ~3
