"""Where traffic may depart from IONOS's OpenAPI document of January 2023."""

import re

from tests.simulators.ionos.api import ROOT
from tests.simulators.openapi import Contract

DOCUMENT = "upstream/ionos/openapi.yaml"

GAPS = {
    "It calls an object's `type` an object, though all its values are strings.": (
        r'reply (items\.)?type: "[\w-]+" is not of type "object"',
    ),
    "It requires properties of items, which a list of depth 0 leaves out.": (
        r'reply items: "properties" is a required property',
    ),
    "It is older than server types, which made the CPU family optional.": (
        r"/nodepools\S* \w+ \S*serverType: unknown field",
        r'/nodepools request properties: "cpuFamily" is a required property',
    ),
    "It is older than IPv6 in LANs, and than a pool's LANs naming their datacenter.": (
        r"/lans\S* \w+ \S*ipv6CidrBlock: unknown field",
        r"/nodepools\S* \w+ \S*lans\.datacenterId: unknown field",
    ),
    "It requires of a datacenter's or a block's patch the fields that cannot be changed.": (
        r'PATCH /(datacenters|ipblocks)/\S+ request : "(location|size)" is a required property',
    ),
    "It calls a kubeconfig a string even when it comes as JSON.": (
        r'/kubeconfig reply : .* is not of type "string"',
    ),
}
"""A reason, and patterns for the breaches that it excuses."""


def load(document, store):
    return Contract(document, store, root=ROOT)


def breaches(contract, ionos):
    excused = re.compile("|".join(pattern for gap in GAPS.values() for pattern in gap))
    return [breach for breach in contract.breaches(ionos.log) if not excused.search(breach)]
