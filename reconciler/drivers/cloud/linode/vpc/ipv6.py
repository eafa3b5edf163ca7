"""The IPv6 blocks of a VPC or a subnet. Each is asked for as `auto`, a length or a prefix."""

from collections.abc import Sequence
from ipaddress import IPv6Network

from reconciler.core.resource import Body
from reconciler.drivers.cloud.provider import RefusedError
from reconciler.kinds.linode.vpc import LinodeVPCSpec, Subnet

_ANY = "auto"


def requested(spec: LinodeVPCSpec | Subnet) -> Body:
    """Return the part of a create request. It is empty for IPv4 alone."""
    requests = [
        each.model_dump(by_alias=False, exclude_none=True) | {"range": each.range or _ANY}
        for each in spec.ipv6_range or ()
    ]
    return {"ipv6": requests} if requests else {}


def expected(spec: LinodeVPCSpec | Subnet, adopted_id: int | None) -> Body:
    """Return the field to compare. What is adopted may have any blocks, unless the spec says."""
    if spec.ipv6 and not adopted_id:
        raise RefusedError(
            "ipv6 lists the blocks of a VPC or subnet that exists, so it needs vpcID or "
            "subnetID. To ask for blocks, use ipv6Range"
        )
    blocks = [_canonical(each.range or _ANY) for each in spec.ipv6 or spec.ipv6_range or ()]
    return {} if adopted_id and not blocks else {"ipv6": blocks}


def given(body: Body) -> list[str]:
    return sorted(block["range"] for block in body.get("ipv6") or ())


def satisfies(blocks: Sequence[str], requests: Sequence[str]) -> bool:
    """Pair each request with a block of its own, the most particular request first."""
    left = list(blocks)
    for request in sorted(requests, key=lambda each: (each == _ANY, each.startswith("/"))):
        fitting = [block for block in left if request in (_ANY, block, block[block.find("/") :])]
        if not fitting:
            return False
        left.remove(fitting[0])
    return not left


def _canonical(request: str) -> str:
    if request == _ANY or request.startswith("/"):
        return request
    try:
        return str(IPv6Network(request, strict=False))
    except ValueError:
        raise RefusedError(f"{request} is not an IPv6 block, such as 2001:db8::/52") from None
