"""A firewall's rules in one spelling, so that what is wanted and what is found can be compared."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from ipaddress import ip_network

from reconciler.core.resource import Body, Resource
from reconciler.drivers.cloud.linode.accounts import referred
from reconciler.drivers.cloud.provider import RefusedError, World
from reconciler.kinds.linode.firewall import Addresses, FirewallRuleSpec, LinodeFirewallSpec
from reconciler.kinds.linode.references import ObjectReference

FIELDS = ("inbound_policy", "inbound", "outbound_policy", "outbound")

_FAMILIES = ("ipv4", "ipv6")
_MOST_RULES, _MOST_ADDRESSES = 25, 255
_LONGEST_LABEL, _LONGEST_DESCRIPTION = 32, 100


def wanted(firewall: Resource, spec: LinodeFirewallSpec, world: World) -> Body:
    inbound = _direction(firewall, spec.inbound_rules or (), spec.inbound_rule_refs or (), world)
    outbound = _direction(firewall, spec.outbound_rules or (), spec.outbound_rule_refs or (), world)
    if (count := len(inbound) + len(outbound)) > _MOST_RULES:
        raise RefusedError(
            f"this comes to {count} rules, and Linode allows {_MOST_RULES}. A rule takes one for "
            f"every {_MOST_ADDRESSES} addresses of each family: use fewer rules, or wider blocks"
        )
    return {
        "inbound_policy": spec.inbound_policy,
        "inbound": inbound,
        "outbound_policy": spec.outbound_policy,
        "outbound": outbound,
    }


def observed(rules: Body) -> Body:
    return {
        "inbound_policy": rules.get("inbound_policy"),
        "inbound": [_normalised(rule) for rule in rules.get("inbound") or ()],
        "outbound_policy": rules.get("outbound_policy"),
        "outbound": [_normalised(rule) for rule in rules.get("outbound") or ()],
    }


def _direction(
    firewall: Resource,
    inline: Sequence[FirewallRuleSpec],
    references: Sequence[ObjectReference],
    world: World,
) -> list[Body]:
    """The first match decides, so the order is kept: inline rules, then those referred to."""
    rules = [each for rule in inline for each in _split(rule, firewall, world)]
    for reference in references:
        shared = _resolve(firewall, reference, "FirewallRule", world)
        rules += _split(FirewallRuleSpec.model_validate(shared.body["spec"]), shared, world)
    return rules


def _split(rule: FirewallRuleSpec, home: Resource, world: World) -> Iterator[Body]:
    """Yield as many of Linode's rules as its addresses need, those of IPv4 first."""
    sets = [_resolve(home, each, "AddressSet", world) for each in rule.address_set_refs or ()]
    sources = [rule.addresses or Addresses()]
    sources += [Addresses.model_validate(each.body["spec"]) for each in sets]
    merged = {
        family: _blocks(address for each in sources for address in getattr(each, family) or ())
        for family in _FAMILIES
    }
    if not any(merged.values()):
        raise RefusedError(f"the rule {rule.label} has no address. Add one, or remove the rule")
    common = {
        "label": rule.label[:_LONGEST_LABEL],
        "description": (rule.description or "")[:_LONGEST_DESCRIPTION],
        "action": rule.action,
        "protocol": rule.protocol,
        "ports": rule.ports,
    }
    for family, blocks in merged.items():
        for start in range(0, len(blocks), _MOST_ADDRESSES):
            addresses = {family: blocks[start : start + _MOST_ADDRESSES]}
            yield _normalised(common | {"addresses": addresses})


def _resolve(home: Resource, reference: ObjectReference, kind: str, world: World) -> Resource:
    key = referred(home, reference.model_dump(), kind)
    if key not in world.resources:
        raise RefusedError(f"{home.key} refers to {key}, which does not exist")
    return world.resources[key]


def _normalised(rule: Body) -> Body:
    """Leave out what is empty, which Linode may return as null, as empty or not at all."""
    addresses = rule.get("addresses") or {}
    fields = {
        "label": rule.get("label"),
        "description": (rule.get("description") or "").strip(),
        "action": rule.get("action"),
        "protocol": rule.get("protocol"),
        "ports": (rule.get("ports") or "").replace(" ", ""),
        "addresses": {each: _blocks(addresses[each]) for each in _FAMILIES if addresses.get(each)},
    }
    return {name: value for name, value in fields.items() if value}


def _blocks(addresses: Iterable[str]) -> list[str]:
    """Return CIDR blocks in numeric order, each once."""
    return [text for *_, text in sorted(set(map(_block, addresses)))]


@lru_cache(maxsize=65536)
def _block(address: str) -> tuple[int, int, str]:
    """Other people's rules can name prefix lists. Such a text is kept as it is, and sorts first."""
    try:
        network = ip_network(address, strict=False)
    except ValueError:
        return -1, 0, address
    return int(network.network_address), network.prefixlen, str(network)
