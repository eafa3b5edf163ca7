"""`reconcile` against a simulated Linode that takes 50 ms over each request."""

import os

import yaml

from benchmarks.measure import RECONCILER, git, seconds
from tests.drivers.cloud.linode_scenario import independent
from tests.simulators.linode import Linode

LATENCY = 0.05


def main(scratch):
    print("| Pass | Resources | Concurrency | Requests | Writes | Seconds |")
    print("|---|---|---|---|---|---|")
    serial = _measure(scratch / "serial", 200, concurrency=1)
    parallel = _measure(scratch / "parallel", 200)
    _measure(scratch / "converged", 1000, is_converged=True)
    print(f"\nBy default, creation is {serial / parallel:.1f} times as fast as one by one.")


def _measure(folder, count, concurrency=None, is_converged=False):
    command = [RECONCILER, "reconcile", *_repository(folder, independent(count))]
    command += [f"--concurrency={concurrency}"] if concurrency else []
    with Linode().running() as linode:
        environment = os.environ | linode.environment()
        if is_converged:
            seconds(command, env=environment)
        linode.latency = LATENCY
        with linode.watching() as requests:
            elapsed = seconds(command, env=environment)
    writes = sum(request.is_write for request in requests)
    name = "Converged" if is_converged else "Create"
    cells = f"{name} | {count:,} | {concurrency or 'default'} | {len(requests):,} | {writes:,}"
    print(f"| {cells} | {elapsed:.2f} |", flush=True)
    return elapsed


def _repository(folder, resources):
    """Return the options that name it."""
    source = folder / "source"
    source.mkdir(parents=True)
    (source / "resources.yaml").write_text(yaml.safe_dump_all(resources))
    git(source, "init", "--initial-branch=main")
    git(source, "add", ".")
    git(source, "commit", "--message=Add resources")
    git(folder, "clone", "--bare", source, "remote.git")
    options = [f"--repo={folder}/remote.git", f"--cache-dir={folder}/cache"]
    seconds([RECONCILER, "init", *options])
    return options
