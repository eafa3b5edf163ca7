"""`validate` on a plain folder, beside Conftest with the same three policies."""

import random
import shutil
from functools import partial
from pathlib import Path

from benchmarks.manifests import write_linode_files
from benchmarks.measure import RECONCILER, median, seconds

POLICIES = Path(__file__).with_name("policies")


def main(scratch):
    seed = random.randrange(10_000)
    print(f"Seed {seed}.\n")
    print(
        "| Files | reconciler, ms | Conftest, ms | Conftest's time over ours |\n|---|---|---|---|"
    )
    for count in (100, 10_000, 50_000):
        folder = scratch / str(count)
        write_linode_files(folder, count, seed)
        shutil.copy(POLICIES / "policies.yaml", folder)
        ours = median(partial(seconds, [RECONCILER, "validate", folder]))
        cells = "- | -"
        if shutil.which("conftest"):
            conftest = ["conftest", "test", "--policy", POLICIES / "policies.rego", folder]
            theirs = median(partial(seconds, conftest))
            cells = f"{theirs * 1000:,.0f} | {theirs / ours:.2f}"
        print(f"| {count:,} | {ours * 1000:,.0f} | {cells} |", flush=True)
