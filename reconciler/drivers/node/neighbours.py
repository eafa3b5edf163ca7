"""Makes a cut show at once.

A NIC that joins a bridge keeps its addresses, but no longer hears ARP replies. Its cached
neighbours would carry it through the health checks, and the node would drop out a minute later.
"""

from collections.abc import Collection
from contextlib import suppress

from pyroute2 import IPRoute, NetlinkError

from reconciler.drivers.node.kernel.netlink import dump

_NUD_STATIC = 0x40 | 0x80
"""NOARP and PERMANENT: entries that were not learnt, and would not come back."""


def forget_neighbours(indexes: Collection[int]) -> None:
    with IPRoute(groups=0) as netlink:
        for entry in dump("neigh"):
            if entry["ifindex"] in indexes and not entry["state"] & _NUD_STATIC:
                with suppress(NetlinkError):  # it has just expired
                    place = {name: entry[name] for name in ("ifindex", "family")}
                    netlink.neigh("del", dst=entry.get_attr("NDA_DST"), **place)
