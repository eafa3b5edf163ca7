"""One round's steps, from a host and what is wanted of it. No I/O."""

from reconciler.drivers.node.host import Host
from reconciler.drivers.node.kernel.bystanders import Bystanders
from reconciler.drivers.node.kernel.device_plan import device_steps
from reconciler.drivers.node.kernel.goals import device_goals, link_goals
from reconciler.drivers.node.kernel.link_plan import link_steps
from reconciler.drivers.node.kernel.originals import Originals, identity
from reconciler.drivers.node.kernel.steps import KernelError, Step
from reconciler.drivers.node.wanted import Wanted


def plan_round(host: Host, wanted: Wanted, originals: Originals) -> list[Step]:
    """Links go first: a device step may take a link away, and a VF needs its NIC up."""
    planned: list[Step] = [
        *link_steps(host.links, link_goals(host, wanted, originals)),
        *device_steps(host.devices, device_goals(host, wanted, originals)),
    ]
    bystanders = Bystanders(host, _usable(host, wanted, originals), wanted.frozen)
    for step in planned:
        if objection := bystanders.objection(step):
            raise KernelError(f"will not {step}: {objection}")
    return planned


def _usable(host: Host, wanted: Wanted, originals: Originals) -> set[str]:
    """The links that we were told to use, now or earlier, and the masters that we put them in."""
    usable = set(wanted.links)
    for link in host.links.values():
        original = originals.links.get(identity(link, host))
        if original is not None:
            usable.add(link.name)
            if link.master and original.get("master", link.master) != link.master:
                usable.add(link.master)
    return usable
