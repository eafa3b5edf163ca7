"""What every link and device should be: as wanted, else as it originally was, else as it is."""

from collections.abc import Mapping

from reconciler.drivers.node.host import Device, Host, Link, VfSettings
from reconciler.drivers.node.kernel.originals import Originals, Settings, identity
from reconciler.drivers.node.kernel.stack import Stack, reach
from reconciler.drivers.node.kernel.steps import (
    DEFAULT_DRIVER,
    USERSPACE_DRIVERS,
    VFIO,
    KernelError,
)
from reconciler.drivers.node.wanted import Wanted, WantedDevice, WantedLink

_DEFAULT_BOND_MODE = "active-backup"


def with_supports_frozen(host: Host, wanted: Wanted) -> Wanted:
    """What a frozen link or VF rests on stays too, even if nothing else wants it."""
    stack = Stack(host.links)
    links = reach(
        wanted.frozen & host.links.keys(),
        lambda name: (lower for lower in stack.below(name) if lower not in wanted.links),
    )
    parents = {host.devices[address].parent for address in wanted.frozen & host.devices.keys()}
    devices = {address for address in parents if address and address not in wanted.devices}
    return wanted._replace(frozen=wanted.frozen | links | devices)


def link_goals(host: Host, wanted: Wanted, originals: Originals) -> dict[str, Link]:
    stack = Stack(host.links)
    goals: dict[str, Link] = {}
    for name, link in host.links.items():
        if name in wanted.frozen:
            goals[name] = link._replace(mtu=0, mac="")
        elif not link.is_ours or name in wanted.links:
            original = originals.links.get(identity(link, host), {})
            goals[name] = _given_back(link, original, stack, wanted)
    for name, want in wanted.links.items():
        if name not in wanted.frozen:
            goals[name] = _as_wanted(goals.get(name), want)
    _keep_occupied_masters(host.links, goals)
    for name in wanted.links.keys() - wanted.frozen:
        goals[name] = _in_place(goals[name], wanted.links[name], goals)
    return goals


def _in_place(goal: Link, want: WantedLink, goals: Mapping[str, Link]) -> Link:
    for needed in (goal.parent, goal.master):
        if needed and needed not in goals:
            raise KernelError(f"{goal.name} needs the link {needed}, which this node will not have")
    takes_mtu_from_bond = goal.master and goals[goal.master].kind == "Bond" and not want.mtu
    return goal._replace(mtu=0) if takes_mtu_from_bond else goal


def _given_back(link: Link, original: Settings, stack: Stack, wanted: Wanted) -> Link:
    """As far as that harms no link that has since been put on it."""
    goal = link._replace(mtu=0, mac="")._replace(**original)
    master = stack.links.get(goal.master or "")
    leaves_ours = master and master.is_ours and (link.is_ours or original)
    if master is None or (leaves_ours and master.name not in wanted.frozen):
        goal = goal._replace(master=None)
    if link.master in wanted.frozen:
        return goal._replace(master=link.master, is_up=link.is_up, mtu=0)
    for child in (stack.links[name] for name in stack.children[link.name]):
        if original and (not child.is_ours or child.name in wanted.frozen):
            mtu = goal.mtu and max(goal.mtu, child.mtu)
            goal = goal._replace(is_up=goal.is_up or child.is_up, mtu=mtu)
    return goal


def _as_wanted(link: Link | None, want: WantedLink) -> Link:
    if want.create is None:
        if link is None:
            raise KernelError(f"this node has no link {want.name}")
    elif link is None or link.is_ours:
        link = (link or Link(want.name, 0, None, "", "", 0, True, "", is_ours=True))._replace(
            kind=want.create,
            parent=want.parent,
            vlan=want.vlan,
            bond_mode=(want.bond_mode or _DEFAULT_BOND_MODE) if want.create == "Bond" else None,
        )
    else:
        raise KernelError(
            f"cannot create {want.create} {want.name}: a link that this agent did not make has "
            "that name; rename or delete it"
        )
    return link._replace(is_up=True, mtu=want.mtu or link.mtu, master=want.master or link.master)


def _keep_occupied_masters(links: Mapping[str, Link], goals: dict[str, Link]) -> None:
    """A bridge of ours outlives its network, without an uplink, until its containers are gone."""
    for goal in list(goals.values()):
        master = links.get(goal.master or "")
        if master and master.name not in goals:
            goals[master.name] = master._replace(master=None, mtu=0, mac="")


def device_goals(host: Host, wanted: Wanted, originals: Originals) -> dict[str, Device]:
    if missing := wanted.devices.keys() - host.devices.keys() - wanted.frozen:
        raise KernelError(f"this node has no PCI function {min(missing)}")
    return {
        address: _device_goal(
            device,
            wanted.devices.get(address, WantedDevice(address)),
            originals.devices.get(address, {}),
        )
        for address, device in host.devices.items()
        if address not in wanted.frozen
    }


def _device_goal(device: Device, want: WantedDevice, original: Settings) -> Device:
    asked = {"num_vfs": want.num_vfs, "driver": _driver(device, want), **want.vf._asdict()}
    settings = {**original, **{name: value for name, value in asked.items() if value is not None}}
    vf = VfSettings(*map(settings.get, VfSettings._fields))
    goal = device._replace(
        num_vfs=settings.get("num_vfs", device.num_vfs),
        driver=settings.get("driver", device.driver),
        vf=vf._replace(mac=vf.mac and vf.mac.lower()),
    )
    if goal.num_vfs > device.total_vfs:
        raise KernelError(
            f"{device.address} can have at most {device.total_vfs} VFs, not {goal.num_vfs}"
        )
    return goal


def _driver(device: Device, want: WantedDevice) -> str | None:
    if want.binding != "NetDev":
        return want.binding and VFIO
    return DEFAULT_DRIVER if device.driver in (None, *USERSPACE_DRIVERS) else device.driver
