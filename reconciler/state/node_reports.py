"""Node reports. Each is one parentless commit on the node's own branch.

So nodes never contend, and heartbeats add no history. Reports have a cache of their own, which is
used only under its lock: what they supersede can then be pruned at once.
"""

import json
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager

from reconciler.core.credentials import without_credentials
from reconciler.core.failure import CannotRunError
from reconciler.core.nodes import is_node_name
from reconciler.core.resource import Body
from reconciler.core.times import format_time, parse_time
from reconciler.manifests.git import GitError, Repository
from reconciler.state.cache import Cache
from reconciler.state.commits import write_blobs, write_commit
from reconciler.state.location import NODE_BRANCHES
from reconciler.state.report_file import (
    MOST_BYTES,
    REPORT_FILE,
    read_report,
    unreadable,
    write_report,
)
from reconciler.state.store import Store

HEARTBEAT = 600
"""Seconds after which a status is published again, changed or not."""

_PUBLISHED = "refs/published/"
_FETCHED = "refs/reports/"


class NodeReports:
    def __init__(self, store: Store) -> None:
        self._location = store.location
        self._url = store.location.state_repo

    def publish(self, node: str, status: Body, now: int) -> bool:
        """Make the remote hold this status. Return whether that took a push."""
        branch = self._branch(node)
        with self._cache() as cache:
            repository = cache.repository
            last = repository.commit_of(_PUBLISHED + node)
            is_current = last and _is_current(_own_status(repository, last), status, now)
            if is_current and cache.tip(self._url, branch) == last:
                return False
            data = write_report(node, status | {"time": format_time(now)})
            blobs = write_blobs(repository, {REPORT_FILE: data})
            commit = write_commit(repository, None, blobs, f"Report {node}", now)
            try:
                cache.replace(self._url, branch, commit)
            except GitError as error:
                where = f"{branch} of {without_credentials(self._url)}"
                raise CannotRunError(f"cannot push to {where}. Git said:\n{error}") from None
            repository.run("update-ref", _PUBLISHED + node, commit)
            cache.prune()
        return True

    def published(self, node: str) -> Body | None:
        """Return the status that was last published from this cache. It needs no remote."""
        with self._cache() as cache:
            last = cache.repository.commit_of(_PUBLISHED + node)
            return _own_status(cache.repository, last) if last else None

    def fetch(self, nodes: Collection[str] | None = None) -> Mapping[str, Body]:
        """Return the status of each node that has a report, among all or those named.

        A report that cannot be read has the phase Unreadable, a message, and nothing else.
        """
        with self._cache() as cache:
            tips, kept = self._tips(cache), _kept(cache.repository)
            wanted = sorted(tips.keys() if nodes is None else tips.keys() & nodes)
            if gone := kept.keys() - tips.keys():
                deletions = "".join(f"delete {_FETCHED}{node}\n" for node in gone)
                cache.repository.run("update-ref", "--stdin", stdin=deletions.encode())
            if changed := [node for node in wanted if kept.get(node) != tips[node]]:
                cache.copy(self._url, {self._branch(node): _FETCHED + node for node in changed})
                cache.prune()
            return _statuses(cache.repository, wanted) if wanted else {}

    def tips(self) -> dict[str, str]:
        """Return the commit of each report, by which to tell whether any has changed."""
        with self._cache() as cache:
            return self._tips(cache)

    def _tips(self, cache: Cache) -> dict[str, str]:
        suffix = self._location.node_suffix
        branches = cache.branches(self._url, f"{NODE_BRANCHES}*{suffix}")
        tips = {
            branch.removeprefix(NODE_BRANCHES).removesuffix(suffix): tip
            for branch, tip in branches.items()
        }
        return {node: tip for node, tip in tips.items() if is_node_name(node)}

    def _branch(self, node: str) -> str:
        if not is_node_name(node):
            raise CannotRunError(
                f"{node!r} cannot name a node. Use lower-case letters, digits, - and ., "
                "as in worker-1.example.org, and do not end with .lock."
            )
        return f"{NODE_BRANCHES}{node}{self._location.node_suffix}"

    @contextmanager
    def _cache(self) -> Iterator[Cache]:
        """Open it afresh, since a repository remembers every object that it has read."""
        cache = Cache(self._location.cache / "reports", self._location)
        with cache.locked():
            yield cache


def _own_status(repository: Repository, commit: str) -> Body:
    status: Body = json.loads(repository.read([f"{commit}:{REPORT_FILE}"])[0])["status"]
    return status


def _is_current(last: Body, status: Body, now: int) -> bool:
    is_same = write_report("", last) == write_report("", status | {"time": last["time"]})
    return is_same and 0 <= now - parse_time(last["time"]) < HEARTBEAT


def _kept(repository: Repository) -> dict[str, str]:
    listing = repository.text(
        "for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", _FETCHED
    )
    return dict(line.split() for line in listing.splitlines())


def _statuses(repository: Repository, nodes: list[str]) -> dict[str, Body]:
    """Look at the sizes first, so that an oversized report is never loaded."""
    query = "".join(f"{_FETCHED}{node}:{REPORT_FILE}\n" for node in nodes)
    answers = repository.text("cat-file", "--batch-check", stdin=query.encode()).splitlines()
    statuses, blobs = {}, {}
    for node, answer in zip(nodes, answers, strict=True):
        match answer.split():
            case [blob, "blob", size] if int(size) <= MOST_BYTES:
                blobs[node] = blob
            case [_, "blob", size]:
                statuses[node] = unreadable(f"it has {int(size):,} bytes, over {MOST_BYTES:,}")
            case _:
                statuses[node] = unreadable(f"its branch has no file {REPORT_FILE}")
    for node, data in zip(blobs, repository.read(blobs.values()), strict=True):
        statuses[node] = read_report(node, data)
    return dict(sorted(statuses.items()))
