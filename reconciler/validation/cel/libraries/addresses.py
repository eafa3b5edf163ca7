"""Kubernetes' IP and CIDR libraries, which follow Go's net/netip."""

import re
import socket
from contextlib import suppress
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import NamedTuple

from reconciler.validation.cel.library import Function, Opaque, method, succeeds

Address = IPv4Address | IPv6Address

_CIDR = re.compile(r"(.*)/(0|[1-9][0-9]{0,2})")
_BROADCAST = IPv4Address("255.255.255.255")


class Prefix(NamedTuple):
    """A CIDR that keeps its host bits, as Kubernetes' does."""

    address: Address
    length: int

    def __str__(self) -> str:
        return f"{self.address}/{self.length}"

    def masked(self) -> "Prefix":
        host_bits = self.address.max_prefixlen - self.length
        first = int(self.address) >> host_bits << host_bits
        return Prefix(type(self.address)(first), self.length)

    def has_address(self, address: Address) -> bool:
        same_family = address.version == self.address.version
        return same_family and Prefix(address, self.length).masked() == self.masked()

    def has_prefix(self, other: "Prefix") -> bool:
        return self.length <= other.length and self.has_address(other.address)


@lru_cache(maxsize=1024)
def _address(text: str) -> Address:
    with suppress(OSError):  # as strict as ip_address, and much faster
        return IPv4Address(socket.inet_pton(socket.AF_INET, text))
    address = ip_address(text)
    if isinstance(address, IPv6Address) and (address.scope_id or address.ipv4_mapped is not None):
        raise ValueError(f"{text!r} has a zone, or is an IPv4 address written as IPv6")
    return address


@lru_cache(maxsize=1024)
def _prefix(text: str) -> Prefix:
    written = _CIDR.fullmatch(text)
    if not written:
        raise ValueError(f"{text!r} is not a CIDR such as 10.0.0.0/24")
    prefix = Prefix(_address(written[1]), int(written[2]))
    if prefix.length > prefix.address.max_prefixlen:
        raise ValueError(f"the prefix length of {text!r} is out of range")
    return prefix


def _is_link_local_multicast(address: Address) -> bool:
    octets = address.packed
    if address.version == 4:
        return octets[:3] == bytes([224, 0, 0])
    return address.is_multicast and octets[1] & 0x0F == 2


def _is_global_unicast(address: Address) -> bool:
    """As in Go, private addresses count too."""
    return not (
        address.is_unspecified
        or address.is_loopback
        or address.is_multicast
        or address.is_link_local
        or address == _BROADCAST
    )


IP = Opaque("net.IP", _address, is_printable=True)
CIDR = Opaque("net.CIDR", _prefix, is_printable=True)

FUNCTIONS = (
    Function("ip", (str,), IP, _address),
    Function("isIP", (str,), bool, succeeds(_address)),
    Function("ip.isCanonical", (str,), bool, lambda text: str(_address(text)) == text),
    Function("string", (IP,), str),
    method("family", (IP,), int, lambda ip: ip.version),
    method("isUnspecified", (IP,), bool, lambda ip: ip.is_unspecified),
    method("isLoopback", (IP,), bool, lambda ip: ip.is_loopback),
    method("isLinkLocalUnicast", (IP,), bool, lambda ip: ip.is_link_local),
    method("isLinkLocalMulticast", (IP,), bool, _is_link_local_multicast),
    method("isGlobalUnicast", (IP,), bool, _is_global_unicast),
    Function("cidr", (str,), CIDR, _prefix),
    Function("isCIDR", (str,), bool, succeeds(_prefix)),
    Function("string", (CIDR,), str),
    method("containsIP", (CIDR, IP), bool, Prefix.has_address),
    method("containsIP", (CIDR, str), bool, lambda cidr, text: cidr.has_address(_address(text))),
    method("containsCIDR", (CIDR, CIDR), bool, Prefix.has_prefix),
    method("containsCIDR", (CIDR, str), bool, lambda cidr, text: cidr.has_prefix(_prefix(text))),
    method("ip", (CIDR,), IP, lambda cidr: cidr.address),
    method("masked", (CIDR,), CIDR, Prefix.masked),
    method("prefixLength", (CIDR,), int, lambda cidr: cidr.length),
)
