"""The jobs that follow the accepted state. Each has its own thread, so leases wait for none."""

from reconciler.clouds import CloudOptions, drive_clouds, has_cloud_work
from reconciler.control_plane import drive_control_plane, has_control_plane
from reconciler.loader import Loader
from reconciler.reports import text
from reconciler.service.board import Board
from reconciler.service.loop import News
from reconciler.state.node_reports import NodeReports
from reconciler.state.store import Store


def drive_cloud_job(board: Board, loader: Loader, options: CloudOptions, store: Store) -> News:
    state = store.fetch_state()
    store.repository.forget_unused()
    if not has_cloud_work(state, loader.accepted(state.accepted)):
        return News()
    report = drive_clouds(store, options, loader)
    board.drift += sum(change.is_drift for change in report.changes)
    return News(text.render_clouds(report), not report.failure_count, bool(report.changes))


def roll_control_plane(loader: Loader, store: Store) -> News:
    state = store.fetch_state()
    store.repository.forget_unused()
    if not has_control_plane(state, loader.accepted(state.accepted)):
        return News()
    commit, rollout = drive_control_plane(store, loader)
    return News("\n".join(rollout.news), not rollout.has_failure, bool(commit))


class NodeWatch:
    """Keeps the board's reports current, reading only those that have changed."""

    def __init__(self, board: Board) -> None:
        self._board = board
        self._tips: dict[str, str] = {}

    def __call__(self, store: Store) -> News:
        reports = NodeReports(store)
        tips = reports.tips()
        if tips != self._tips:
            changed = [node for node, tip in tips.items() if self._tips.get(node) != tip]
            known = {**self._board.nodes, **reports.fetch(changed)}
            self._board.nodes = {node: known[node] for node in sorted(tips.keys() & known)}
            self._tips = tips
        return News()
