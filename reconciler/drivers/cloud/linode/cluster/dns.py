"""Balancing by DNS: a TXT record that claims a name, then the addresses of the control plane."""

import re
import threading
from collections.abc import Sequence
from typing import Any, ClassVar

from reconciler.core.resource import Body, Resource
from reconciler.drivers.cloud.calls import CloudError
from reconciler.drivers.cloud.linode.accounts import account_of
from reconciler.drivers.cloud.linode.client import Linode
from reconciler.drivers.cloud.linode.cluster.akamai import AkamaiName
from reconciler.drivers.cloud.linode.cluster.network import network_of
from reconciler.drivers.cloud.linode.cluster.zones import Entry, LinodeName, Name
from reconciler.drivers.cloud.linode.membership import control_plane_of
from reconciler.drivers.cloud.objects import Desired, Found, Output, Ref, part_for
from reconciler.drivers.cloud.provider import ObjectType, Place, RefusedError, Request, World

_ADDRESSES = {"A": "public_ipv4", "AAAA": "ipv6"}
_OWNER = "reconciler-owner="
_DNS_LABEL = re.compile(r"(?!-)[a-z0-9_-]{1,63}(?<!-)")

_ONE_CLAIMANT = threading.Lock()
"""DNS lets two clusters add the same name, so looking and claiming must be one step."""


def claim_of(cluster: Resource) -> Ref:
    """Another name is another object, so the old one serves until its deletion is approved."""
    claim, _ = _types(cluster)
    return Ref(cluster.key, claim.name, "{subdomain} in {zone}".format_map(_scope(cluster)))


def expand(cluster: Resource, world: World) -> list[Desired]:
    (_, address), scope, claim = _types(cluster), _scope(cluster), claim_of(cluster)
    host, ttl = "{subdomain}.{zone}".format_map(scope), network_of(cluster).get("dnsTTLsec", 30)
    if not all(map(_DNS_LABEL.fullmatch, host.split("."))):
        raise RefusedError(f"{host!r} is not a DNS name. Use letters, digits, hyphens and dots")
    if ttl < 1:
        raise RefusedError(f"dnsTTLsec is {ttl}. Make it 1 or more")
    account, lifetime = account_of(cluster, world), {"ttl": address.hosting.rounded(ttl)}
    wanted = [Desired(claim, account, host, lifetime, scope=scope)]
    for machine in control_plane_of(cluster, world):
        instance, boot = Ref(machine.key, "instance"), Ref(machine.key, "boot")
        for type_, output in _ADDRESSES.items():
            ref = Ref(cluster.key, address.name, part_for(machine.key, f"{type_} {claim.part}"))
            target = Output(instance, output)
            fields = {"type": type_, "target": target, **lifetime}
            wanted.append(Desired(ref, account, target, fields, scope=scope, after=(claim, boot)))
    return wanted


def _scope(cluster: Resource) -> Body:
    network = network_of(cluster)
    usual = "-".join(filter(None, [cluster.key.name, network.get("dnsUniqueIdentifier")]))
    return {
        "zone": network.get("dnsRootDomain", "").lower().removesuffix("."),
        "subdomain": (network.get("dnsSubDomainOverride") or usual).lower(),
    }


class _Record(ObjectType[Linode]):
    hosting: ClassVar[type[Name]] = LinodeName

    def delete(self, client: Linode, found: Found, place: Place) -> None:
        self._at(client, place).remove(found.id)

    def matches(self, field: str, wanted: Any, found: Any) -> bool:
        return self.hosting.keeps(wanted, found) if field == "ttl" else bool(wanted == found)

    def _at(self, client: Linode, place: Place) -> Name:
        return self.hosting(client, **place.scope)


class Claim(_Record):
    name = "dns-name"
    is_marked = True
    holds_data = True  # the name is in every kubeconfig

    def list(self, client: Linode, place: Place) -> Sequence[Found]:
        """Their names differ from the one that is wanted, so `create` explains any clash."""
        name = self._at(client, place)
        return [
            Found(id_, f"{name.host} TXT", {"ttl": ttl}, {"host": name.host}, _marks(text))
            for id_, (type_, text, ttl) in name.entries().items()
            if type_ == "TXT" and text.startswith(_OWNER)
        ]

    def create(self, client: Linode, request: Request) -> None:
        """When only the claim was lost, the addresses that are there are no obstacle."""
        name = self._at(client, request.place)
        obstacles = () if request.is_repair else ("A", "AAAA", "CNAME", "TXT")
        with _ONE_CLAIMANT:
            for entry in name.entries().values():
                if entry.type in obstacles or entry.target.startswith(_OWNER):
                    raise CloudError(
                        f"{name.host} has a record of type {entry.type} that is not this "
                        "cluster's. Choose another name with dnsUniqueIdentifier or "
                        "dnsSubDomainOverride"
                    )
            name.add(_claim(request))

    def update(self, client: Linode, found: Found, request: Request) -> None:
        self._at(client, request.place).change(found.id, _claim(request))


def _claim(request: Request) -> Entry:
    return Entry("TXT", _OWNER + request.mark, request.fields["ttl"])


def _marks(text: str) -> frozenset[str]:
    return frozenset([text.removeprefix(_OWNER)])


class Address(_Record):
    name = "dns-record"
    is_pointer = True

    def list(self, client: Linode, place: Place) -> Sequence[Found]:
        entries = self._at(client, place).entries()
        return [Found(id_, entry.target, entry._asdict()) for id_, entry in entries.items()]

    def create(self, client: Linode, request: Request) -> None:
        self._at(client, request.place).add(Entry(**request.fields))

    def update(self, client: Linode, found: Found, request: Request) -> None:
        self._at(client, request.place).change(found.id, Entry(**request.fields))


class AkamaiClaim(Claim):
    name = "akamai-dns-name"
    hosting = AkamaiName


class AkamaiAddress(Address):
    name = "akamai-dns-record"
    hosting = AkamaiName


_PROVIDERS = {"linode": (Claim(), Address()), "akamai": (AkamaiClaim(), AkamaiAddress())}
TYPES = (*_PROVIDERS["linode"], *_PROVIDERS["akamai"])


def _types(cluster: Resource) -> tuple[Claim, Address]:
    return _PROVIDERS[network_of(cluster).get("dnsProvider", "linode")]
