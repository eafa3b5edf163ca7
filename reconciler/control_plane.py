"""Joins the control-plane driver to the state. The driver is imported only if there is work."""

import time

from reconciler.core.resource import CONTROL_PLANE
from reconciler.loader import Loader
from reconciler.reports.rollout import Rollout, rollout_commit_message
from reconciler.revision import Revision
from reconciler.state.control_plane_files import ControlPlaneState
from reconciler.state.node_reports import NodeReports
from reconciler.state.snapshot import State, Update
from reconciler.state.store import Store


def has_control_plane(state: State | None, revision: Revision) -> bool:
    return bool(state and state.control_plane.nodes) or any(
        key[:2] == CONTROL_PLANE for key in revision.resources
    )


def preview_control_plane(state: State | None, revision: Revision) -> list[str]:
    if state is None or not has_control_plane(state, revision):
        return []
    from reconciler.drivers.control_plane.desired import Desired
    from reconciler.drivers.control_plane.rollout import preview

    return list(preview(Desired.of(revision.resources), state.control_plane, int(time.time())))


def drive_control_plane(store: Store, loader: Loader) -> tuple[str | None, Rollout]:
    """The push is the lock here too, so no two controllers approve an operation each."""
    from reconciler.drivers.control_plane.desired import Desired
    from reconciler.drivers.control_plane.rollout import advance

    def decide(state: State) -> tuple[Update, Rollout]:
        before, after = state.control_plane, ControlPlaneState()
        if desired := Desired.of(loader.in_force(state.accepted).resources):
            statuses = NodeReports(store).fetch([node.name for node in desired.spec.nodes])
            after = advance(desired, before, statuses, int(time.time()), state.commit)
        message = rollout_commit_message(before, after)
        return Update(message, state.head, control_plane=after), Rollout.of(after)

    return store.update(decide)
