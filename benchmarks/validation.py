"""`validate` on a plain folder, beside kubeconform (our schemas) and Conftest (the policies)."""

import shutil
import statistics

from benchmarks.manifests import LAYOUTS, POLICIES, write_mixed
from benchmarks.measure import RECONCILER, peak_megabytes, print_table, runs_for, seconds
from reconciler.core.bundled import SCHEMAS

SCHEMA_FILES = f"{SCHEMAS}/{{{{.Group}}}}/{{{{.ResourceKind}}}}_{{{{.ResourceAPIVersion}}}}.json"
PEERS = {
    "kubeconform": ["kubeconform", "-strict", "-schema-location", SCHEMA_FILES],
    "Conftest": ["conftest", "test", "--policy", POLICIES / "policies.rego"],
}


def main(scratch, sizes, seed):
    peers = {name: command for name, command in PEERS.items() if shutil.which(command[0])}
    headings = ["Resources", "Layout", "reconciler", "all wrong", *peers]
    rows = (_row(scratch, size, seed, layout, peers) for size in sizes for layout in LAYOUTS)
    print_table(headings, rows)


def _row(scratch, size, seed, layout, peers):
    """The commands take turns, so that a slow spell of the machine falls on all of them."""
    clean = write_mixed(scratch / "clean", size, seed, LAYOUTS[layout])
    wrong = write_mixed(scratch / "wrong", size, seed, LAYOUTS[layout], is_wrong=True)
    commands = [([RECONCILER, "validate", clean], 0), ([RECONCILER, "validate", wrong], 1)]
    commands += [([*command, clean], 0) for command in peers.values()]
    rounds = [[seconds(*each) for each in commands] for _ in range(runs_for(size))]
    cells = [
        f"{statistics.median(times) * 1000:,.0f} ms, {peak_megabytes(*each):,.0f} MB"
        for each, times in zip(commands, zip(*rounds, strict=True), strict=True)
    ]
    for folder in (clean, wrong):
        shutil.rmtree(folder)
    return [f"{size:,}", layout, *cells]
