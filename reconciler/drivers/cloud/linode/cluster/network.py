"""Reads a cluster's `network`, and refuses the fields that would have no effect."""

from reconciler.core.resource import Body, Resource
from reconciler.drivers.cloud.provider import RefusedError

_FIELDS_OF_TYPE = {
    "NodeBalancer": (
        "additionalPorts",
        "apiserverNodeBalancerConfigID",
        "enableVPCBackends",
        "nodeBalancerBackendIPv4Range",
        "nodeBalancerFirewallID",
        "nodeBalancerFirewallRef",
        "nodeBalancerID",
    ),
    "dns": (
        "dnsProvider",
        "dnsRootDomain",
        "dnsSubDomainOverride",
        "dnsTTLsec",
        "dnsUniqueIdentifier",
    ),
}
_PREREQUISITES = {
    "apiserverNodeBalancerConfigID": ("nodeBalancerID",),
    "enableVPCBackends": ("vpcRef", "vpcID"),
    "nodeBalancerBackendIPv4Range": ("enableVPCBackends",),
    "nodeBalancerConfigID": ("nodeBalancerID",),
}


def network_of(cluster: Resource) -> Body:
    return {"loadBalancerType": "NodeBalancer", **cluster.body["spec"].get("network", {})}


def api_port(cluster: Resource) -> int:
    return int(network_of(cluster).get("apiserverLoadBalancerPort", 6443))


def refuse_idle_fields(cluster: Resource) -> None:
    network = network_of(cluster)
    sections = [cluster.body["spec"], network, *network.get("additionalPorts", [])]
    given = {field for section in sections for field, value in section.items() if value}
    chosen = network["loadBalancerType"]
    for kind, fields in _FIELDS_OF_TYPE.items():
        if kind != chosen and (idle := sorted(given.intersection(fields))):
            raise RefusedError(
                f"loadBalancerType {chosen} has no use for {', '.join(idle)}. "
                f"Remove that, or set loadBalancerType: {kind}"
            )
    for field, needed in _PREREQUISITES.items():
        if field in given and given.isdisjoint(needed):
            raise RefusedError(f"{field} needs {' or '.join(needed)}. Add that, or remove {field}")
