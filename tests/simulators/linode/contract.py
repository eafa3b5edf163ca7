"""Where traffic may depart from Linode's OpenAPI document, version 4.189.0."""

import re

from tests.simulators.openapi import Contract

DOCUMENT = "upstream/linode/openapi.yaml"

GAPS = {
    "Its storage lists come in pages, yet it names no way to ask for one.": (
        r"GET /object-storage/(buckets|keys) query page(_size)?: unknown parameter",
    ),
    "It requires of a bucket a `cluster` that it does not declare; `region` took its place.": (
        r'POST /object-storage/buckets request : "cluster" is a required property',
    ),
    "It is older than disk encryption.": (r"/linode/instances\S* \w+ \S*disk_encryption: unknown",),
    "It denies that a profile may have no interfaces, as a new instance's has.": (
        r"/configs\S* reply \S*interfaces: \[\] has less than 1 item",
    ),
    "It is older than IPv6 and firewalls on interfaces.": (
        r"/linode/instances\S* \w+ \S*interfaces\.ipv6: unknown field",
        r"/devices \w+ \S*type: .*linode_interface",
    ),
    "It lacks the call with which Linode's SDK reads a bucket's access settings.": (
        r"GET \S+/object-storage/buckets/\S+/access: unknown operation",
    ),
    "It is older than Linode Interfaces.": (
        r"/linode/instances/\d+/interfaces.*: unknown operation",
        r"/linode/instances request interfaces\.(public|vpc|vlan|default_route|firewall_id): unkn",
        r'/linode/instances request interfaces: "purpose" is a required',
        r"/linode/instances\S* \w+ (data\.)?(interface_generation|network_helper): unknown field",
    ),
    "It is older than replacing an instance's firewalls in one call.": (
        r"PUT \S+/linode/instances/\d+/firewalls: unknown operation",
    ),
    "It is older than NodeBalancers in VPCs, and than replacing their firewalls in one call.": (
        r"/nodebalancers/\d+/(vpcs|firewalls): unknown operation",
        r"/nodebalancers\S* request (vpcs|subnet_id): unknown field",
    ),
    "It is older than IPv6 in VPCs.": (r"/vpcs\S* \w+ \S*ipv6\w*: unknown field",),
}
"""A reason, and patterns for the breaches that it excuses."""


def load(document, store):
    return Contract(document, store, root="/v4(?:beta)?")


def breaches(contract, linode):
    excused = re.compile("|".join(pattern for gap in GAPS.values() for pattern in gap))
    exchanges = [exchange for exchange in linode.log if exchange.request.service == "api"]
    return [breach for breach in contract.breaches(exchanges) if not excused.search(breach)]
