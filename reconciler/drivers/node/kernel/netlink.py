"""Links, as netlink reads and writes them."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from pyroute2 import IPRoute, NetlinkDumpInterrupted

from reconciler.drivers.node.host import Link, LinkKind, VfSettings
from reconciler.drivers.node.kernel import steps
from reconciler.drivers.node.kernel.steps import KernelError

_KINDS: Mapping[str, LinkKind] = {"vlan": "VLAN", "bond": "Bond", "bridge": "Bridge"}
_PAIRED_KINDS = ("veth", "netkit")
"""These name their peer where others name what they are on."""
_BOND_MODES = (
    "balance-rr",
    "active-backup",
    "balance-xor",
    "broadcast",
    "802.3ad",
    "balance-tlb",
    "balance-alb",
)
_MIIMON_MS = 100
"""Without it a bond never notices that a member has lost its carrier."""
_DUMP_ATTEMPTS = 50
_IFF_UP = 1
_RTEXT_FILTER_VF = 1

_SWITCH = (False, True)
_VF_ATTRIBUTES: Mapping[str, tuple[str, str, tuple[object, ...]]] = {
    "mac": ("IFLA_VF_MAC", "mac", ()),
    "vlan": ("IFLA_VF_VLAN", "vlan", ()),
    "spoof_check": ("IFLA_VF_SPOOFCHK", "spoofchk", _SWITCH),
    "trust": ("IFLA_VF_TRUST", "trust", _SWITCH),
    "link_state": ("IFLA_VF_LINK_STATE", "link_state", ("Auto", "Enable", "Disable")),
    "query_rss": ("IFLA_VF_RSS_QUERY_EN", "rss_query_en", _SWITCH),
}
"""For each setting: its attribute, the field in that, and what its numbers stand for."""


def dump(table: str, **selection: int) -> list[Any]:
    """A container that starts meanwhile interrupts a dump, and leaves its socket unusable."""
    for _ in range(_DUMP_ATTEMPTS):
        with suppress(NetlinkDumpInterrupted), IPRoute(groups=0) as socket:
            return list(getattr(socket, table)("dump", **selection))
    raise KernelError(f"the kernel's {table} table changes faster than it can be read")


class Netlink:
    """Our links are those in `group`: the one mark that the kernel takes along with a creation."""

    def __init__(self, group: int) -> None:
        self.socket = IPRoute(ext_ack=True, groups=0)
        self.socket.status["nlm_generator"] = False  # `nlm_request` reads it; nothing sets it
        self._group = group
        self._indexes: dict[str, int] = {}

    def links(self) -> dict[str, Link]:
        """Every link. Which of them are NICs is not known here."""
        messages = dump("link")
        names = {message["index"]: _attributes(message)("IFLA_IFNAME") for message in messages}
        self._indexes = {name: index for index, name in names.items()}
        return {names[message["index"]]: self._link(message, names) for message in messages}

    def vf_settings(self, physical: Link) -> dict[int, VfSettings]:
        (message,) = self.socket.link("get", index=physical.if_index, ext_mask=_RTEXT_FILTER_VF)
        listed = message.get_attr("IFLA_VFINFO_LIST")
        vfs = listed.get_attrs("IFLA_VF_INFO") if listed else ()
        return {vf.get_attr("IFLA_VF_MAC")["vf"]: _vf_settings(vf) for vf in vfs}

    def apply(self, step: steps.Step) -> None:
        match step:
            case steps.Create(_, link):
                self.socket.link("add", **self._creation(link))
            case steps.Delete(name):
                self.socket.link("del", index=self._index(name))
                del self._indexes[name]
            case steps.SetMtu(name, mtu):
                self._set(name, mtu=mtu)
            case steps.SetMac(name, mac):
                self._set(name, address=mac)
            case steps.SetState(name, is_up):
                self._set(name, state="up" if is_up else "down")
            case steps.Join(name, master):
                self._set(name, master=self._index(master))
            case steps.Leave(name):
                self._set(name, master=0)
            case steps.SetVf(_, name, index, settings):
                self._set(name, IFLA_VFINFO_LIST=_vf_request(index, settings))

    def _set(self, name: str, **attributes: object) -> None:
        self.socket.link("set", index=self._index(name), **attributes)

    def _index(self, name: str) -> int:
        if name not in self._indexes:
            (message,) = self.socket.link("get", ifname=name)
            self._indexes[name] = message["index"]
        return self._indexes[name]

    def _creation(self, link: Link) -> dict[str, object]:
        request: dict[str, object] = {
            "ifname": link.name,
            "kind": str(link.kind).lower(),
            "group": self._group,
            "state": "up" if link.is_up else "down",
        }
        if link.mtu:
            request["mtu"] = link.mtu
        if link.parent:
            return request | {"link": self._index(link.parent), "vlan_id": link.vlan}
        if link.mac:
            request["address"] = link.mac
        if link.bond_mode:
            if link.bond_mode not in _BOND_MODES:
                raise KernelError(f"the mode must be one of {', '.join(_BOND_MODES)}")
            request |= {"bond_mode": _BOND_MODES.index(link.bond_mode), "bond_miimon": _MIIMON_MS}
        return request

    def _link(self, message: Any, names: Mapping[int, str]) -> Link:
        attribute = _attributes(message)
        info = attribute("IFLA_LINKINFO")
        kind = info and info.get_attr("IFLA_INFO_KIND")
        data = info.get_attr("IFLA_INFO_DATA") if kind in ("vlan", "bond", "vxlan") else None
        lower = (
            data.get_attr("IFLA_VXLAN_LINK") if data and kind == "vxlan" else attribute("IFLA_LINK")
        )
        if kind in _PAIRED_KINDS or (lower and attribute("IFLA_LINK_NETNSID") is not None):
            lower = None
        mac = attribute("IFLA_ADDRESS") or ""
        return Link(
            name=names[message["index"]],
            if_index=message["index"],
            kind=_KINDS.get(kind),
            mac=mac,
            permanent_mac=attribute("IFLA_PERM_ADDRESS") or _mac_before_bonding(info) or mac,
            mtu=attribute("IFLA_MTU"),
            is_up=bool(message["flags"] & _IFF_UP),
            operational_state=attribute("IFLA_OPERSTATE").lower(),
            master=names.get(attribute("IFLA_MASTER")),
            parent=names.get(lower) if lower else None,
            vlan=data.get_attr("IFLA_VLAN_ID") if data and kind == "vlan" else None,
            bond_mode=_BOND_MODES[data.get_attr("IFLA_BOND_MODE")]
            if data and kind == "bond"
            else None,
            is_ours=kind in _KINDS and attribute("IFLA_GROUP") == self._group,
        )


def _attributes(message: Any) -> Callable[[str], Any]:
    """Like `get_attr`, which walks all of a link's forty attributes on each call."""
    slots = {slot.name: slot for slot in message["attrs"]}
    return lambda name: slots[name].value if name in slots else None


def _mac_before_bonding(info: Any) -> str | None:
    if not info or info.get_attr("IFLA_INFO_SLAVE_KIND") != "bond":
        return None
    return str(info.get_nested("IFLA_INFO_SLAVE_DATA", "IFLA_BOND_SLAVE_PERM_HWADDR"))


def _vf_settings(vf: Any) -> VfSettings:
    """A driver gives -1 for a setting that it lacks."""
    settings: dict[str, Any] = {}
    for setting, (attribute, field, meanings) in _VF_ATTRIBUTES.items():
        value = vf.get_attr(attribute)[field]
        settings[setting] = dict(enumerate(meanings)).get(value) if meanings else value
    return VfSettings(**settings)


def _vf_request(index: int, settings: VfSettings) -> dict[str, object]:
    attributes = []
    for setting, (attribute, field, meanings) in _VF_ATTRIBUTES.items():
        if (value := getattr(settings, setting)) is not None:
            number = meanings.index(value) if meanings else value
            attributes.append((attribute, {"vf": index, field: number}))
    return {"attrs": [("IFLA_VF_INFO", {"attrs": attributes})]}
