"""A node pool's LANs and public addresses. Their order means nothing."""

from collections.abc import Sequence

from reconciler.core.resource import Body
from reconciler.drivers.cloud.ionos.entity import picked
from reconciler.drivers.cloud.ionos.managed import Managed
from reconciler.drivers.cloud.objects import Output, given
from reconciler.drivers.cloud.provider import RefusedError
from reconciler.kinds.ionos.compute import LanConfig
from reconciler.kinds.ionos.k8s import PoolLan, PublicIps


def wanted_lans(managed: Managed, lans: Sequence[PoolLan], datacenter: str | Output) -> list[Body]:
    return [
        given(
            {
                "id": id_,
                "datacenterId": lan.datacenter_id or None,
                "dhcp": bool(lan.dhcp),
                "routes": [route.model_dump() for route in lan.routes or ()],
            }
        )
        for lan in lans
        if lan.lan_config
        and (id_ := _lan_id(managed, lan.lan_config, lan.datacenter_id or datacenter))
    ]


def _lan_id(managed: Managed, config: LanConfig, datacenter: str | Output) -> str | Output | None:
    if config.lan_id and not (config.lan_id.isdecimal() and len(config.lan_id) < 10):
        raise RefusedError(f"the lanId {config.lan_id!r} is not a LAN's number. Write one like '2'")
    number = config.lan_id and str(int(config.lan_id))
    id_ = managed.id_of("Lan", number, config.lan_id_ref or config.lan_id_selector)
    if isinstance(id_, Output):
        managed.require_in(id_.ref.owner, datacenter)
    return id_


def found_lans(lans: Sequence[Body]) -> list[Body]:
    return [
        given(
            {
                "id": str(lan["id"]),
                "datacenterId": lan.get("datacenterId") or None,
                "dhcp": bool(lan.get("dhcp")),
                "routes": [
                    picked(each, "network", "gatewayIp") for each in lan.get("routes") or ()
                ],
            }
        )
        for lan in lans
    ]


def sent_lans(lans: Sequence[Body]) -> list[Body]:
    return [lan | {"id": int(lan["id"])} for lan in lans]


def lans_match(wanted: Sequence[Body], found: Sequence[Body]) -> bool:
    return len(wanted) == len(found) and all(
        any(_is_same(lan, other) for other in found) for lan in wanted
    )


def _is_same(wanted: Body, found: Body) -> bool:
    """The datacenter counts only where both sides name it."""
    shared = (wanted.keys() & found.keys()) - {"routes"}
    return all(wanted[name] == found[name] for name in shared) and _routes(wanted) == _routes(found)


def _routes(lan: Body) -> set[tuple[str, str]]:
    return {(route["network"], route["gatewayIp"]) for route in lan["routes"]}


def wanted_addresses(managed: Managed, config: PublicIps | None) -> Sequence[str | Output]:
    if config is None:
        return []
    return config.ips or [
        address
        for block in config.ips_block_configs or ()
        for address in managed.addresses(block, block.indexes)
    ]


def flat(addresses: Sequence[str | list[str]]) -> list[str]:
    """A whole block is one item, which is a list."""
    lists = ([each] if isinstance(each, str) else each for each in addresses)
    return list(dict.fromkeys(address for each in lists for address in each))
