"""Finds the steps that would harm a link which we neither made nor were told to use."""

from collections.abc import Iterator, Set

from reconciler.drivers.node.host import Device, Host, Link
from reconciler.drivers.node.kernel import steps
from reconciler.drivers.node.kernel.stack import Stack, reach


class Bystanders:
    def __init__(self, host: Host, usable: Set[str], frozen: Set[str] = frozenset()) -> None:
        """`usable` names the links of others that we may change."""
        self._host = host
        self._stack = Stack(host.links)
        self._usable = usable
        self._frozen = frozen

    def objection(self, step: steps.Step) -> str | None:
        for device in removed_devices(step, self._host):
            if device.address in self._frozen:
                return f"{device.address} is paused"
            if device.link is None and device.driver not in (None, *steps.USERSPACE_DRIVERS):
                return f"the link of {device.address} is in another namespace; stop what uses it"
        for link in self._destroyed(step):
            if not link.is_ours:
                return f"that would delete {link.name}, which this agent did not make"
        for link in (*self._destroyed(step), *self._harmed(step)):
            if link.name in self._frozen:
                return f"that would change {link.name}, which is paused"
            if not link.is_ours and link.name not in self._usable:
                return f"that would change {link.name}, which this agent was not told to use"
        return None

    def _harmed(self, step: steps.Step) -> Iterator[Link]:
        links = self._host.links
        match step:
            case steps.Delete(name):
                yield from (links[member] for member in self._stack.members[name])
            case steps.SetState(name, False):
                yield from (link for link in self._above(name) if link.is_up)
            case steps.SetMtu(name, mtu):
                yield from (link for link in self._above(name) if link.mtu > mtu)
            case steps.Leave(name, master):
                yield links[name]
                yield links[master]
            case steps.Join(_, master) if master in self._frozen and master in links:
                yield links[master]
        for device in removed_devices(step, self._host):
            if device.link and (master_name := links[device.link].master):
                yield links[master_name]

    def _destroyed(self, step: steps.Step) -> list[Link]:
        """The links that go along with the one that this step removes."""
        if isinstance(step, steps.Delete):
            return self._above(step.name)
        devices = removed_devices(step, self._host)
        return [link for device in devices if device.link for link in self._above(device.link)]

    def _above(self, name: str) -> list[Link]:
        above = reach(self._stack.children[name], self._stack.children.__getitem__)
        return [self._host.links[upper] for upper in sorted(above)]


def removed_devices(step: steps.Step, host: Host) -> list[Device]:
    """The functions that lose their link by this step."""
    match step:
        case steps.Bind(address):
            return [host.devices[address]]
        case steps.SetNumVfs(address):
            return [device for device in host.devices.values() if device.parent == address]
    return []
