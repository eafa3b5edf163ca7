"""What a change touched, as it was before, and the way back there. No I/O."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from reconciler.drivers.node.host import Device, Host, Link
from reconciler.drivers.node.kernel import steps
from reconciler.drivers.node.kernel.addressing import Saved
from reconciler.drivers.node.kernel.bystanders import removed_devices
from reconciler.drivers.node.kernel.device_plan import device_steps
from reconciler.drivers.node.kernel.link_plan import link_steps
from reconciler.drivers.node.kernel.originals import Originals
from reconciler.drivers.node.kernel.stack import Stack, reach


@dataclass(frozen=True)
class Undo:
    boot: str
    originals: Originals
    links: Mapping[str, Link | None] = field(default_factory=dict)
    """None for one that did not exist."""
    devices: Mapping[str, Device] = field(default_factory=dict)
    addressing: Sequence[Saved] = ()

    def extended(self, host: Host, planned: Sequence[steps.Step]) -> "Undo":
        """With what these steps are the first to touch, except for what earlier steps made."""
        devices = _touched_devices(host, planned)
        links = {name: host.links.get(name) for name in _touched_links(host, planned, devices)}
        made = {
            address
            for address, device in host.devices.items()
            if address in self.devices or device.parent in self.devices
        }
        new_links = {
            name: link for name, link in links.items() if not link or link.device not in made
        }
        new_devices = {device.address: device for device in devices if device.address not in made}
        return replace(
            self, links={**new_links, **self.links}, devices={**new_devices, **self.devices}
        )

    def present_names(self, host: Host) -> dict[str, str]:
        """What each recorded link is called now. A NIC that was bound anew may have a new name."""
        names = {}
        for name, link in self.links.items():
            device = host.devices.get(link.device or "") if link else None
            if link and link.device in self.devices:
                if device and device.link:
                    names[name] = device.link
            elif link and (link.is_ours or name in host.links):
                names[name] = name
        return names

    def way_back(self, host: Host) -> list[steps.Step]:
        return [
            *link_steps(host.links, self._link_goals(host)),
            *device_steps(host.devices, self.devices),
        ]

    def lost(self, host: Host) -> list[str]:
        names = self.present_names(host)
        gone = [name for name, link in self.links.items() if link and name not in names]
        return [f"{name} is gone" for name in [*gone, *self.devices.keys() - host.devices.keys()]]

    def _link_goals(self, host: Host) -> dict[str, Link]:
        goals = {
            name: link._replace(mtu=0, mac="")
            for name, link in host.links.items()
            if not (link.is_ours and name in self.links)
        }
        names = self.present_names(host)
        for recorded, name in names.items():
            if (link := self.links[recorded]) and link.is_ours != (name in goals):
                parent = link.parent and names.get(link.parent, link.parent)
                goals[name] = link._replace(name=name, parent=parent)
        # A VLAN of ours on a VF that is yet to come back waits for a later round.
        stack = Stack(goals)
        waiting = reach(stack.children.keys() - goals.keys(), stack.children.__getitem__)
        return {
            name: goal if goal.master in goals else goal._replace(master=None)
            for name, goal in goals.items()
            if not (name in waiting and goal.is_ours)
        }


def _touched_devices(host: Host, planned: Sequence[steps.Step]) -> list[Device]:
    return [
        device
        for step in planned
        if isinstance(step, steps.DeviceStep)
        for device in (host.devices[step.address], *removed_devices(step, host))
    ]


def _touched_links(host: Host, planned: Sequence[steps.Step], devices: list[Device]) -> set[str]:
    names = {step.name for step in planned if isinstance(step, steps.LinkStep)}
    names |= {step.master for step in planned if isinstance(step, steps.Join)}
    names |= {device.link for device in devices if device.link}
    return names | reach(names & host.links.keys(), Stack(host.links).affected_by)
