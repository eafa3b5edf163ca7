"""A cold `reconcile`: no cache and no lease, until the leases are pushed."""

import itertools
import shutil
import time
from concurrent.futures import ThreadPoolExecutor

from benchmarks.manifests import claims_repository
from benchmarks.measure import RECONCILER, git, median, peak_megabytes, seconds
from tests.rigs.apiserver import apiserver

CASES = (
    (10_000, "10.0.0.0/16", 1),
    (10_000, "10.0.0.0/8", 1),
    (100_000, "10.0.0.0/8", 1),
    (10_000, "10.0.0.0/8", 1000),
    (100_000, "10.0.0.0/8", 1000),
)
_numbers = itertools.count()


def main(scratch):
    peer = _apiserver_rate(scratch) if shutil.which("kube-apiserver") else None
    if peer:
        print(f"kube-apiserver gives out {peer:,.0f} Service addresses a second to 16 clients.\n")
    print("| Claims | Pool | Claims a file | Seconds | Claims a second | Times the peer | MB |")
    print("|---|---|---|---|---|---|---|")
    for claims, cidr, per_file in CASES:
        source = claims_repository(scratch / f"source-{next(_numbers)}", claims, cidr, per_file)
        elapsed = median(lambda source=source: seconds(_cold_reconcile(scratch, source)), runs=3)
        memory = peak_megabytes(_cold_reconcile(scratch, source))
        rate = claims / elapsed
        ratio = f"{rate / peer:.0f}" if peer else "-"
        cells = f"{claims:,} | /{cidr.split('/')[1]} | {per_file:,} | {elapsed:.2f} | {rate:,.0f}"
        print(f"| {cells} | {ratio} | {memory:.0f} |", flush=True)


def _cold_reconcile(scratch, source):
    folder = scratch / f"run-{next(_numbers)}"
    git(scratch, "clone", "--bare", source, folder / "remote.git")
    options = [f"--repo={folder}/remote.git"]
    seconds([RECONCILER, "init", *options, f"--cache-dir={folder}/first"])
    return [RECONCILER, "reconcile", *options, f"--cache-dir={folder}/cold"]


def _apiserver_rate(scratch, services=2000):
    def create(number):
        service = {"metadata": {"name": f"service-{number}"}, "spec": {"ports": [{"port": 80}]}}
        client.post("/api/v1/namespaces/default/services", json=service).raise_for_status()

    with apiserver(scratch) as client, ThreadPoolExecutor(16) as clients:
        start = time.perf_counter()
        list(clients.map(create, range(services)))
        return services / (time.perf_counter() - start)
