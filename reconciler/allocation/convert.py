"""Where types begin: turns valid documents into the values that allocation works on."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Mapping
from functools import lru_cache
from typing import TypeVar

from reconciler.allocation.intent import (
    DEFAULT_TTL,
    Claim,
    Entry,
    Intent,
    Network,
    Pool,
    Reservation,
    VlanClass,
)
from reconciler.allocation.machines import with_vlans
from reconciler.allocation.spans import Span, Spans, parse_address
from reconciler.core.duration import parse_duration
from reconciler.core.finding import Finding
from reconciler.core.resource import LINODE_GROUP, NETWORK_GROUP, Body, Key, Resource

POOL_KINDS = ("IPAddressPool", "ClusterIPAddressPool")
NETWORK_KINDS = ("Network", "ClusterNetwork")
CLAIM_KINDS = ("IPAddress", "ClusterIPAddress")
VLAN_IDS = (1, 4094)

Value = TypeVar("Value")


def to_intent(sound: Iterable[Resource], declared: Container[Key]) -> tuple[Intent, list[Finding]]:
    """Convert resources that have no error.

    Policies have refused whatever cannot be converted, unless an exception let it through. Such a
    resource is a finding all the same, since no exception can say which address it should get.
    """
    by_kind: dict[str, list[Resource]] = defaultdict(list)
    linode = []
    for resource in sound:
        if resource.key.group == NETWORK_GROUP:
            by_kind[resource.key.kind].append(resource)
        elif resource.key.group == LINODE_GROUP:
            linode.append(resource)
    findings = []

    def convert(kinds: Iterable[str], to: Callable[[Resource], Value | None]) -> dict[Key, Value]:
        values = {}
        for resource in (resource for kind in kinds for resource in by_kind[kind]):
            try:
                if (value := to(resource)) is not None:
                    values[resource.key] = value
            except (KeyError, ValueError) as error:
                cause = f"it has no {error}" if isinstance(error, KeyError) else error
                message = f"{resource.key} cannot be used: {cause}"
                findings.append(Finding.on(resource, "policy/unusable", ("spec",), message))
        return values

    classes = convert(["NetworkClass"], _vlan_class)
    intent = Intent(
        pools=convert(POOL_KINDS, _pool),
        networks=convert(NETWORK_KINDS, lambda resource: _network(resource, classes)),
        claims=convert(CLAIM_KINDS, _claim),
        reservations=convert(["IPAddressLease"], _reservation),
        interface_vlans=frozenset(convert(["NodeNetworkInterface"], _interface_vlan).values()),
        declared=declared,
    )
    return with_vlans(intent, linode) if linode else intent, findings


def supply_of(accepted: Mapping[Key, Resource]) -> Intent:
    """Convert an accepted revision without its claims, which are most of it."""
    supply = (resource for key, resource in accepted.items() if key.kind not in CLAIM_KINDS)
    intent, _ = to_intent(supply, accepted)
    return intent


@lru_cache(maxsize=4096)
def network_key(kind: str, namespace: str, name: str) -> Key:
    return Key(NETWORK_GROUP, kind, "" if kind.startswith("Cluster") else namespace, name)


def pool_key(network: Resource) -> Key | None:
    reference = network.body.get("spec", {}).get("ipam", {}).get("ipAddressPoolRef")
    return _target(reference, network.key.namespace) if reference else None


def _target(reference: Body, namespace: str) -> Key:
    return network_key(reference["kind"], reference.get("namespace", namespace), reference["name"])


def _pool(resource: Resource) -> Pool:
    spec = resource.body["spec"]
    routes = [route for entry in spec["pools"] for route in entry.get("routes", ())]
    gateways = sorted({parse_address(route["via"]) for route in routes if route.get("via")})
    entries = tuple(_entry(entry, gateways) for entry in spec["pools"])
    return Pool(
        resource,
        ttl=_ttl(spec.get("leaseTTL", DEFAULT_TTL)),
        entries=entries,
        allocatable=Spans(span for entry in entries for span in entry.allocatable.spans),
        automatic=Spans(span for entry in entries for span in entry.automatic.spans),
    )


def _entry(entry: Body, gateways: list[int]) -> Entry:
    first, last = subnet = _address_span(entry["network"])
    has_broadcast = last - first > 1
    hosts = (first + 1, last - 1) if has_broadcast else subnet
    ranges = [_address_span(text) for text in entry.get("ranges", ())]
    allocatable = Spans(ranges or [subnet]).within(*hosts)
    routes = entry.get("routes", [])
    return Entry(entry["network"], subnet, allocatable, allocatable.without(gateways), routes)


def _address_span(text: str) -> Span:
    """Read `10.0.0.0/24`, `10.0.0.5-10.0.0.9` or `10.0.0.5`."""
    import netaddr

    try:
        span = netaddr.IPRange(*text.split("-", 1)) if "-" in text else netaddr.IPNetwork(text)
    except netaddr.AddrFormatError as error:
        raise ValueError(f"{text!r} is not a range of addresses") from error
    if span.version != 4:
        raise ValueError(f"{text!r} is not IPv4")
    return span.first, span.last


def _ttl(text: str) -> str:
    parse_duration(text)
    return text


def _selector(owner: Body) -> Mapping[str, str]:
    return dict(owner["parentNodeNetworkInterfaces"]["labelSelector"].get("matchLabels", {}))


def _vlan_class(resource: Resource) -> VlanClass:
    vlan = resource.body["spec"]["vlan"]
    bounds = [text.split("-") for text in vlan["idPool"]]
    ids = Spans((int(ends[0]), int(ends[-1])) for ends in bounds).within(*VLAN_IDS)
    return VlanClass(resource, ids, _selector(vlan))


def _network(resource: Resource, classes: Mapping[Key, VlanClass]) -> Network | None:
    spec = resource.body["spec"]
    if resource.key.kind == "ClusterNetwork":
        vlan = None if spec["type"] == "Access" else spec["vlan"]["id"]
        return Network(resource, pool_key(resource), vlan, None, _selector(spec))
    vlan_class = classes.get(Key(NETWORK_GROUP, "NetworkClass", "", spec["networkClass"]))
    if vlan_class is None:
        return None
    vlan = spec.get("vlan", {}).get("id")
    return Network(resource, pool_key(resource), vlan, vlan_class, vlan_class.selector)


def _claim(resource: Resource) -> Claim:
    spec = resource.body["spec"]
    network = _target(spec["networkRef"], resource.key.namespace)
    if spec["type"] == "Auto":
        return Claim(resource, network, None, False)
    takes_orphans = spec["static"].get("ignoreLeaseTTLOnAllocation", False)
    return Claim(resource, network, parse_address(spec["static"]["ip"]), takes_orphans)


def _reservation(resource: Resource) -> Reservation:
    spec = resource.body["spec"]
    return Reservation(
        resource,
        network=_target(spec["networkRef"], ""),
        address=parse_address(spec["ip"]),
        claim=_target(spec["ipAddressRef"], ""),
        ttl=_ttl(spec["ttl"]) if "ttl" in spec else None,
    )


def _interface_vlan(resource: Resource) -> int | None:
    vlan: int | None = resource.body.get("spec", {}).get("vlan", {}).get("id")
    return vlan
