"""The addresses of the page, and who may see them."""

import ipaddress
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from urllib.parse import urlsplit

from flask import Blueprint, abort, render_template, request

from reconciler.allocation.convert import network_key
from reconciler.allocation.spans import format_address, parse_address
from reconciler.core.times import format_time
from reconciler.manifests.git import GitError, Repository
from reconciler.service.board import Board
from reconciler.service.loop import Job
from reconciler.service.page import tables
from reconciler.service.page.directory import Directory
from reconciler.state.history import history_of

_GLIMPSE, _PAGE, _POOLS = 10, 256, 12
_MOST_HISTORIES = 3
_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Real-IP")


def status_page(board: Board, jobs: Sequence[Job], is_public: bool) -> Blueprint:
    pages = _Pages(board, jobs)
    page = Blueprint("page", __name__, static_folder="static", template_folder="templates")
    page.add_app_template_filter(format_time, "time")
    page.before_request(lambda: None if is_public else _admit_local_visitors())
    page.register_error_handler(GitError, lambda _: ("The cache cannot be read just now.", 503))
    page.add_url_rule("/", view_func=pages.overview)
    page.add_url_rule("/pools", view_func=pages.pools)
    page.add_url_rule("/pool/<path:name>", view_func=pages.pool)
    page.add_url_rule("/list/<name>", view_func=pages.listing)
    page.add_url_rule("/search", view_func=pages.search)
    return page


class _Pages:
    def __init__(self, board: Board, jobs: Sequence[Job]) -> None:
        self._board, self._jobs = board, jobs
        self._last: Directory | None = None

    def overview(self) -> str:
        directory = self._directory()
        return self._render(
            "overview.html",
            pictures=[directory.picture(key) for key in list(directory.view.pools)[:_POOLS]],
            tables=tables.overview_tables(directory.view, self._board.nodes),
            size=_GLIMPSE,
        )

    def pools(self) -> str:
        directory, start = self._directory(), _start()
        keys = list(directory.view.pools)[start : start + _POOLS]
        return self._render("pools.html", pictures=list(map(directory.picture, keys)), size=_POOLS)

    def pool(self, name: str) -> str:
        directory = self._directory()
        namespace, _, name = name.rpartition("/")
        key = network_key("IPAddressPool" if namespace else "ClusterIPAddressPool", namespace, name)
        if key not in directory.view.pools:
            abort(404, "There is no such pool.")
        try:
            block = ipaddress.IPv4Network(request.args.get("block", "0.0.0.0/0"))
        except ValueError:
            abort(400, "The block is not an IPv4 network.")
        window = int(block[0]), int(block[-1])
        leases = tables.lease_table(directory.leases_in(key, window))
        return self._render("pool.html", picture=directory.picture(key, window), tables=[leases])

    def listing(self, name: str) -> str:
        found = tables.overview_tables(self._directory().view, self._board.nodes).get(name)
        return self._render("tables.html", tables=[found or abort(404)])

    def search(self) -> str:
        """An address has its history even if it is free now. So do the few that a name finds."""
        directory, words = self._directory(), request.args.get("q", "").strip().lower()
        leases = directory.leases_matching(words)
        addresses = {lease.address for lease in leases}
        with suppress(ValueError):
            addresses = {parse_address(words)}
            leases = [lease for lease in leases if lease.address in addresses]
        state = directory.view.state
        state = replace(state, repository=Repository(state.repository.path, bare=True))
        histories = [
            tables.history_table(format_address(address), history_of(state, address))
            for address in (sorted(addresses) if len(addresses) <= _MOST_HISTORIES else ())
        ]
        resources = tables.resource_table(directory.view, directory.resources_matching(words))
        return self._render(
            "tables.html", tables=[tables.lease_table(leases), *histories, resources]
        )

    def _directory(self) -> Directory:
        view, last = self._board.view, self._last
        if view is None:
            abort(503, "No pass has ended yet. If this lasts, the log says why.")
        if last is None or last.view is not view:
            last = self._last = Directory(view)
        return last

    def _render(self, template: str, size: int = _PAGE, **content: object) -> str:
        return render_template(
            template, view=self._board.view, jobs=self._jobs, start=_start(), size=size, **content
        )


def _start() -> int:
    return max(0, request.args.get("start", 0, type=int))


def _admit_local_visitors() -> None:
    """The name is checked too, or any site could have a local browser read the page for it."""
    names = [request.remote_addr, urlsplit(f"//{request.host}").hostname]
    if not all(map(_is_loopback, names)) or any(name in request.headers for name in _PROXY_HEADERS):
        abort(403, "The page is served to this machine alone, unless --page-url is given.")


def _is_loopback(name: str | None) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address((name or "").removeprefix("::ffff:")).is_loopback
    return name == "localhost"
