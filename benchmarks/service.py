"""From a webhook to the pushed lease of one new claim, beside plain Git doing its least."""

import statistics
import time

import yaml

from benchmarks.manifests import claims_repository
from benchmarks.measure import RECONCILER, git, seconds
from tests.resources import claim
from tests.rigs.service import Service

RUNS = 15


def main(scratch):
    clone = claims_repository(scratch / "clone", 10_000, "10.0.0.0/16", per_file=1)
    remote = scratch / "remote.git"
    git(scratch, "clone", "--bare", clone, remote)
    git(clone, "remote", "add", "origin", remote)
    options = [f"--repo={remote}", f"--cache-dir={scratch}/cache"]
    seconds([RECONCILER, "init", *options])
    state = remote / "refs/heads/reconciler/state"
    plain, ours, idle = [], [], []
    with Service(scratch / "log", *options) as service:
        service.ready()
        for number in range(RUNS):
            (clone / f"new-{number}.yaml").write_text(yaml.safe_dump(claim(f"new-{number}")))
            time.sleep(1)
            start = time.perf_counter()
            git(clone, "fetch", "origin")
            git(clone, "add", f"new-{number}.yaml")
            git(clone, "commit", "--message=Add a claim")
            git(clone, "push", "origin", "main")
            plain.append(time.perf_counter() - start)

            before, start = state.read_text(), time.perf_counter()
            service.notify()
            while state.read_text() == before:
                time.sleep(0.002)
            ours.append(time.perf_counter() - start)
            service.await_log(f"leased [0-9.]+ to IPAddress web/new-{number} ")
        service.make_pass()
        for _ in range(RUNS):
            spent = service.metric("reconciler_pass_duration_seconds_sum", task="leases")
            service.make_pass()
            idle.append(
                service.metric("reconciler_pass_duration_seconds_sum", task="leases") - spent
            )

    print("| | ms | Over Git |\n|---|---|---|")
    rows = {
        "`git fetch`, `add`, `commit`, `push`": plain,
        "Webhook to pushed lease": ours,
        "An idle pass": idle,
    }
    for name, times in rows.items():
        middle = statistics.median(times)
        print(f"| {name} | {middle * 1000:,.0f} | {middle / statistics.median(plain):.1f} |")
