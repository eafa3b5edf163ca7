"""Puts the service together: its jobs, what wakes each, and its HTTP side."""

import socket
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from reconciler.clouds import CloudOptions
from reconciler.loader import Loader
from reconciler.reports.forges.forge import Forge, status_name
from reconciler.service import web
from reconciler.service.board import Board, View
from reconciler.service.commit_status import CommitStatus
from reconciler.service.drivers import NodeWatch, drive_cloud_job, roll_control_plane
from reconciler.service.leases import Leases
from reconciler.service.loop import Job, Loop, News
from reconciler.service.metrics import Metrics
from reconciler.service.on_change import OnChange
from reconciler.service.page.routes import status_page
from reconciler.state.location import Location
from reconciler.state.store import Store
from reconciler.validation.admission import Verdicts


class Options(NamedTuple):
    interval: float
    clouds: CloudOptions | None
    """None skips every driver."""
    listener: socket.socket | None = None
    webhook_secret: bytes = b""
    page_url: str | None = None
    forge: Forge | None = None
    on_change: str | None = None


def run_controller(location: Location, options: Options) -> None:
    board, loader = Board(), Loader(Verdicts())

    def job(name: str, make_pass: Callable[[Store], News]) -> Job:
        return Job(name, _with_store(location, make_pass))

    drivers, listeners = [], []
    if options.clouds:
        drivers.append(job("clouds", partial(drive_cloud_job, board, loader, options.clouds)))
        drivers.append(job("control-plane", partial(roll_control_plane, loader)))
    if options.forge:
        name = f"{status_name(location.state_branch)}/apply"
        listeners.append(Job("forge", CommitStatus(board, options.forge, name, options.page_url)))
    if options.on_change:
        listeners.append(job("on-change", OnChange(board, options.on_change)))

    def published(view: View) -> None:
        for each in [*listeners, *(drivers if view.plan.state_commit else ())]:
            each.wake()

    jobs = [job("leases", Leases(board, loader, published)), job("nodes", NodeWatch(board))]
    jobs += [*drivers, *listeners]
    metrics = Metrics(board, jobs)
    if options.listener:
        page = status_page(board, jobs, is_public=bool(options.page_url))
        web.serve(
            web.application(board, jobs, metrics, page, options.webhook_secret), options.listener
        )
    Loop(options.interval, jobs, metrics.time_pass).run()


def _with_store(location: Location, make_pass: Callable[[Store], News]) -> Callable[[], News]:
    """A job keeps its store, and all that it has read, until a pass fails or the cache goes."""
    kept: list[Store] = []

    def run() -> News:
        store = kept.pop() if kept else None
        if store is None or not store.cache.path.exists():
            store = Store(location)
        news = make_pass(store)
        kept.append(store)
        return news

    return run
