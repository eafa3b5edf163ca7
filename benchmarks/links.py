"""500 bridges through `converge`, beside `ip -batch`, each in a fresh network namespace."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.measure import seconds
from reconciler.drivers.node.kernel import Machine
from reconciler.drivers.node.wanted import Wanted, WantedLink

NAMES = [f"br{number}" for number in range(500)]
MTU = 1400
RUNS = 5
_TWO_PASSES = "import sys, benchmarks.links as links; links.two_passes(sys.argv[1])"


def main(scratch):
    # The namespaces outlive the measurements, since removing one holds up every other.
    namespaces = [f"benchmark-{scratch.name}-{number}" for number in range(2 * RUNS)]
    try:
        for namespace in namespaces:
            subprocess.run(["ip", "netns", "add", namespace], check=True)
        pairs = zip(namespaces[::2], namespaces[1::2], strict=True)
        runs = [(_ip_batch(theirs), *_ours(ours, scratch)) for theirs, ours in pairs]
    finally:
        for namespace in namespaces:
            subprocess.run(["ip", "netns", "delete", namespace])
    times = [statistics.median(column) for column in zip(*runs, strict=True)]
    print(f"| {len(NAMES)} bridges | ms | Over `ip -batch` |\n|---|---|---|")
    for name, elapsed in zip(("`ip -batch`", "`converge`", "A converged pass"), times, strict=True):
        print(f"| {name} | {elapsed * 1000:,.0f} | {elapsed / times[0]:.1f} |")


def _ip_batch(namespace):
    commands = "".join(f"link add {name} group 1 mtu {MTU} up type bridge\n" for name in NAMES)
    return seconds(["ip", "-netns", namespace, "-batch", "-"], input=commands.encode())


def _ours(namespace, scratch):
    command = [sys.executable, "-c", _TWO_PASSES, tempfile.mkdtemp(dir=scratch)]
    return json.loads(subprocess.check_output(["ip", "netns", "exec", namespace, *command]))


def _timed_pass(state_dir, expected_steps):
    wanted = Wanted({name: WantedLink(name, "Bridge", mtu=MTU) for name in NAMES})
    start = time.perf_counter()
    with Machine(state_dir, "benchmark", ()) as machine:
        assert len(machine.converge(lambda _: wanted)) == expected_steps
        machine.commit()
    return time.perf_counter() - start


def two_passes(state_dir):
    print([_timed_pass(Path(state_dir), steps) for steps in (len(NAMES), 0)])
