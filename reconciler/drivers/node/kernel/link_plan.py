"""The steps from the links that are to the links that should be, in an order the kernel takes.

A goal is a Link. An MTU of 0 and an empty MAC address stand for "whatever it is". The kernel has
side effects that are not foreseen here, such as a bridge following its ports' MTU; the next round
mends those.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from reconciler.drivers.node.host import Link
from reconciler.drivers.node.kernel import steps
from reconciler.drivers.node.kernel.stack import Stack, reach
from reconciler.drivers.node.kernel.steps import LinkStep


def link_steps(links: Mapping[str, Link], goals: Mapping[str, Link]) -> list[LinkStep]:
    """`goals` has every link that should be there afterwards, changed or not."""
    draft = _Draft(Stack(links), Stack(goals))
    planned = [*draft.dismantle(), *draft.lower_mtus(), *draft.build()]
    # A MAC address mostly comes back of itself, with the members that gave it.
    return planned or list(draft.set_macs())


def _shape(link: Link) -> tuple[object, ...]:
    """What cannot be changed in place."""
    return link.kind, link.parent, link.vlan, link.bond_mode


class _Draft:
    """Keeps track of what the links will be after the steps so far."""

    def __init__(self, before: Stack, goal: Stack) -> None:
        self._before = before
        self._goal = goal
        self._order = goal.bottom_up()
        self._links = dict(before.links)

    def dismantle(self) -> Iterator[LinkStep]:
        before, goals = self._before, self._goal.links
        misshapen = (
            name
            for name, link in before.links.items()
            if link.is_ours and (name not in goals or _shape(link) != _shape(goals[name]))
        )
        above = reach(misshapen, before.children.__getitem__)
        doomed = {name for name in above if before.links[name].is_ours}
        for name in reversed(before.bottom_up()):
            master = before.links[name].master
            if name in doomed:
                del self._links[name]
            elif master and (master in doomed or master != goals[name].master):
                yield steps.Leave(name, master)
                self._update(name, master=None)
                if before.is_bond(master):  # it closes the link, and gives it its old MTU back
                    self._update(name, is_up=False, mtu=0)
        yield from (steps.Delete(name) for name in reversed(before.bottom_up()) if name in doomed)

    def lower_mtus(self) -> Iterator[LinkStep]:
        for name in reversed(self._order):
            mtu = self._goal.links[name].mtu
            if name in self._links and 0 < mtu < self._links[name].mtu:
                yield steps.SetMtu(name, mtu)

    def build(self) -> Iterator[LinkStep]:
        for name in self._order:
            goal = self._goal.links[name]
            is_up = self._should_be_up(goal)
            if name not in self._links:
                self._links[name] = goal._replace(master=None, is_up=is_up)
                yield steps.Create(name, self._links[name])
            if goal.mtu > self._links[name].mtu:
                yield steps.SetMtu(name, goal.mtu)
            yield from self._set_state(name, is_up)
            for member in self._goal.members[name]:
                if self._links[member].master != name:
                    yield steps.Join(member, name)
                    if goal.kind == "Bond":
                        self._update(member, is_up=True)

    def set_macs(self) -> Iterator[LinkStep]:
        for name in self._order:
            goal = self._goal.links[name]
            if goal.mac not in ("", self._links[name].mac) and not self._goal.is_bond(goal.master):
                yield steps.SetMac(name, goal.mac)
                return  # the links above may follow it

    def _should_be_up(self, goal: Link) -> bool:
        """A bond takes only a link that is down, and opens it. A VLAN needs its parent up."""
        now = self._links.get(goal.name)
        if self._goal.is_bond(goal.master) and (now is None or now.master != goal.master):
            return False
        is_blocked = goal.parent in self._links and not self._links[goal.parent].is_up
        return goal.is_up and (not is_blocked or (now is not None and now.is_up))

    def _set_state(self, name: str, is_up: bool) -> Iterator[LinkStep]:
        if self._links[name].is_up != is_up:
            yield steps.SetState(name, is_up)
            self._update(name, is_up=is_up)

    def _update(self, name: str, **fields: Any) -> None:
        self._links[name] = self._links[name]._replace(**fields)
