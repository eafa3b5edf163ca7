"""The drivers of one node, run in turn: its network first, since the control plane needs that."""

from pathlib import Path

from reconciler.core.failure import CannotRunError
from reconciler.core.resource import CONTROL_PLANE_GROUP, Key
from reconciler.drivers.node.agent import Agent, Options, Outcome
from reconciler.loader import Loader
from reconciler.state.location import Location
from reconciler.state.store import Store


class Agents:
    def __init__(self, location: Location, options: Options, secrets_dir: Path | None) -> None:
        """For an agent, the allowed signers are those of the state."""
        location = location._replace(is_state_signed=bool(location.allowed_signers))
        store, loader = Store(location), Loader()
        self.network, self._control_plane = Agent(store, options, loader), None
        self._key = Key(CONTROL_PLANE_GROUP, "ControlPlaneNode", "", options.node)
        if options.control_plane:
            from reconciler.drivers.control_plane.agent.passes import ControlPlaneAgent

            node, folder, patience = options.node, options.state_dir, options.health_timeout
            self._control_plane = ControlPlaneAgent(
                store, node, folder, secrets_dir, patience, loader
            )

    def plan(self) -> Outcome:
        return self._with_control_plane(self.network.plan(), is_plan=True)

    def run_pass(self, retry: bool) -> Outcome:
        return self._with_control_plane(self.network.run_pass(retry), is_plan=False)

    def _with_control_plane(self, outcome: Outcome, is_plan: bool) -> Outcome:
        if (agent := self._control_plane) is None:
            return outcome
        try:
            steps, trouble = agent.plan() if is_plan else agent.run_pass()
        except CannotRunError as error:
            return outcome._replace(outage=outcome.outage or str(error))
        problems = [*outcome.problems, (self._key, trouble)] if trouble else outcome.problems
        return outcome._replace(steps=[*outcome.steps, *steps], problems=problems)
