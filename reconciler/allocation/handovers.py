"""What happened between two sets of assignments, in the words that plans and commits use."""

from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from reconciler.allocation.assignments import Assignment, Assignments, renamed_assignments
from reconciler.core.resource import Key


class Handover(NamedTuple):
    action: Literal["assigned", "recalled", "moved", "unassigned"]
    assignment: Assignment
    former_node: str = ""

    @property
    def new_node(self) -> str:
        return self.assignment.node if self.action in ("assigned", "moved") else ""

    def __str__(self) -> str:
        found = self.assignment
        source = f" from {self.former_node}" if self.former_node else ""
        target = f" to {self.new_node}" if self.new_node else ""
        return f"{self.action} {found.ip} of {found.claim}{source}{target}"


def handovers_between(
    before: Assignments, after: Assignments, renames: Mapping[Key, Key]
) -> Iterator[Handover]:
    before = renamed_assignments(before, renames)
    for claim in sorted({found.claim for found in {*before.values()} ^ {*after.values()}}):
        old, new = before.get(claim), after.get(claim)
        if old and new and (old.network, old.address) == (new.network, new.address):
            yield _change(old, new)
            continue
        if old:
            yield Handover("unassigned", old, old.node)
        if new:
            yield Handover("assigned", new)


def _change(old: Assignment, new: Assignment) -> Handover:
    if old.node != new.node:
        return Handover("moved", new, old.node)
    return Handover("recalled", new, new.node) if new.release else Handover("assigned", new)
