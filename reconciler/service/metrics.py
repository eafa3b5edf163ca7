"""What Prometheus scrapes. Gauges are worked out from the board, so none outlives its subject."""

import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from prometheus_client import CollectorRegistry, Histogram, ProcessCollector, generate_latest
from prometheus_client import Counter as Total
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from reconciler.reports.nodes import is_silent
from reconciler.reports.rollout import Rollout
from reconciler.service.board import Board, View
from reconciler.service.loop import Job
from reconciler.state.cloud_files import unready_in

_BUCKETS = (0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300)


class Metrics(Collector):
    def __init__(self, board: Board, jobs: Sequence[Job]) -> None:
        self._board, self._jobs = board, jobs
        registry = self._registry = CollectorRegistry()
        self._seconds = Histogram(
            "reconciler_pass_duration_seconds",
            "How long passes take.",
            ["task", "outcome"],
            buckets=_BUCKETS,
            registry=registry,
        )
        self.webhooks = Total(
            "reconciler_webhooks", "Webhooks received.", ["outcome"], registry=registry
        )
        ProcessCollector(registry=registry)
        registry.register(self)

    def time_pass(self, job: Job, seconds: float) -> None:
        self._seconds.labels(job.name, "failed" if job.failures else "done").observe(seconds)

    def exposition(self) -> bytes:
        return generate_latest(self._registry)

    def collect(self) -> Iterator[Metric]:
        now, nodes = int(time.time()), self._board.nodes.values()
        failures = {(job.name,): job.failures for job in self._jobs}
        yield _gauge("consecutive_failures", "Passes that failed in a row.", failures, "task")
        successes = {(job.name,): job.succeeded or 0 for job in self._jobs}
        yield _gauge("last_success_timestamp_seconds", "When a pass last ended.", successes, "task")
        phases = Counter((status.get("phase", "Starting"),) for status in nodes)
        yield _gauge("nodes", "Nodes that have a report.", phases, "phase")
        silent = sum(is_silent(status, now) for status in nodes)
        yield _gauge("silent_nodes", "Nodes whose heartbeat is overdue.", silent)
        yield CounterMetricFamily(
            "reconciler_drifted_objects", "Cloud objects found changed.", self._board.drift
        )
        if view := self._board.view:
            yield from _of_view(view, now)


def _of_view(view: View, now: int) -> Iterator[GaugeMetricFamily]:
    state, report = view.state, view.report
    verdicts = {(each,): each == view.plan.verdict for each in ("accepted", "refused", "held")}
    yield _gauge("revision_verdict", "What became of the newest revision.", verdicts, "verdict")
    if view.committed:
        age = now - view.committed
        yield _gauge("accepted_revision_age_seconds", "Since it was committed.", age)
    findings = {("error",): report.error_count, ("warning",): report.warning_count}
    yield _gauge("findings", "In the newest revision.", findings, "severity")
    yield _gauge("pending_claims", "Claims and networks that wait.", len(state.ledger.pending))
    addresses = {
        (pool.namespace, pool.name, use): getattr(counts, use)
        for pool, counts in view.pools.items()
        for use in ("leased", "orphaned", "free")
    }
    yield _gauge("pool_addresses", "By their use.", addresses, "pool_namespace", "pool", "use")
    unready = Counter((key.kind, each.reason) for key, each in unready_in(state.clouds).items())
    yield _gauge("unready_resources", "Cloud resources.", unready, "kind", "reason")
    rollout = Rollout.of(state.control_plane)
    yield _gauge("control_plane_operations", "Those that are not over.", rollout.waiting)
    yield _gauge("control_plane_failed", "Whether an operation has failed.", rollout.has_failure)


def _gauge(
    name: str, meaning: str, values: float | Mapping[Any, float], *labels: str
) -> GaugeMetricFamily:
    gauge = GaugeMetricFamily(f"reconciler_{name}", meaning, labels=labels)
    for names, value in (values if isinstance(values, Mapping) else {(): values}).items():
        gauge.add_metric(names, value)
    return gauge
