"""Runs a command, and measures its time and memory."""

import statistics
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

RECONCILER = str(Path(sys.executable).with_name("reconciler"))
IDENTITY = ("-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com")


def git(folder, *arguments):
    subprocess.run(["git", *IDENTITY, *arguments], cwd=folder, check=True, capture_output=True)


def seconds(command, code=0, **options):
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, **options)
    elapsed = time.perf_counter() - start
    assert done.returncode == code, (done.stdout[-2000:], done.stderr[-2000:])
    return elapsed


def median(measure, runs=5):
    return statistics.median(measure() for _ in range(runs))


def runs_for(size):
    return 9 if size < 1000 else 5 if size < 50_000 else 3


def peak_megabytes(command, code=0, **options):
    """Sample the summed proportional set size of a process and all its children. Linux only."""
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, **options)
    peak = 0
    while process.poll() is None:
        peak = max(peak, _kilobytes(process.pid))
        time.sleep(0.005)
    assert process.returncode == code
    return peak / 1024


def _kilobytes(pid):
    with suppress(OSError, IndexError):  # it has just ended
        own = int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("Pss:")[1].split()[0])
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        return own + sum(map(_kilobytes, children))
    return 0


def print_table(headings, rows):
    for cells in (headings, ["---"] * len(headings)):
        print(f"| {' | '.join(cells)} |")
    for cells in rows:
        print(f"| {' | '.join(cells)} |", flush=True)
