"""How links rest on each other: a VLAN on its parent, a bond or bridge on its members."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from graphlib import CycleError, TopologicalSorter

from reconciler.drivers.node.host import Link
from reconciler.drivers.node.kernel.steps import KernelError


class Stack:
    def __init__(self, links: Mapping[str, Link]) -> None:
        self.links = links
        self.members: dict[str, list[str]] = defaultdict(list)
        self.children: dict[str, list[str]] = defaultdict(list)
        for link in links.values():
            if link.master:
                self.members[link.master].append(link.name)
            if link.parent:
                self.children[link.parent].append(link.name)

    def below(self, name: str) -> list[str]:
        parent = self.links[name].parent
        return self.members[name] + ([parent] if parent and parent in self.links else [])

    def is_bond(self, name: str | None) -> bool:
        return name is not None and name in self.links and self.links[name].kind == "Bond"

    def bottom_up(self) -> list[str]:
        sorter = TopologicalSorter({name: self.below(name) for name in self.links})
        try:
            return list(sorter.static_order())
        except CycleError as error:
            circle = " on ".join(reversed(error.args[1]))
            raise KernelError(f"links cannot rest on each other in a circle: {circle}") from None

    def affected_by(self, name: str) -> list[str]:
        """The links that the kernel may change of its own accord when this one changes."""
        master = self.links[name].master
        members = self.members[name] if self.is_bond(name) else []
        return self.children[name] + members + ([master] if master else [])


def reach(start: Iterable[str], neighbours: Callable[[str], Iterable[str]]) -> set[str]:
    found = set(start)
    pending = list(found)
    while pending:
        new = set(neighbours(pending.pop())) - found
        found |= new
        pending += new
    return found
