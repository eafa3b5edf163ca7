"""What the service knows just now. Jobs replace its parts whole, so readers need no lock."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from reconciler.allocation.convert import supply_of
from reconciler.allocation.intent import Intent
from reconciler.allocation.use import PoolUse, pool_use
from reconciler.core.resource import Body, Key
from reconciler.reports.report import Plan, Report
from reconciler.revision import Revision
from reconciler.state.snapshot import State


@dataclass(frozen=True)
class View:
    """How the last pass left things."""

    state: State
    revision: Revision
    """The one in force."""
    report: Report
    committed: int | None
    """When the accepted revision was committed, if its commit is still to be had."""

    @property
    def plan(self) -> Plan:
        assert self.report.plan is not None
        return self.report.plan

    @cached_property
    def supply(self) -> Intent:
        return supply_of(self.revision.resources)

    @cached_property
    def pools(self) -> dict[Key, PoolUse]:
        return dict(sorted(pool_use(self.supply, self.state.ledger).items()))


@dataclass
class Board:
    view: View | None = None
    nodes: Mapping[str, Body] = field(default_factory=dict)
    """The status in each node's report."""
    drift: int = 0
    """How many cloud objects this process has found changed behind our back."""
