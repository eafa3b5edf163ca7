"""`python -m benchmarks [NAME...] [--sizes N...] [--seed N]`"""

import argparse
import compileall
import random
import tempfile
from importlib import import_module
from pathlib import Path

NAMES = ("validation", "interfaces", "allocation", "service", "reports", "links", "clouds")

parser = argparse.ArgumentParser(prog="python -m benchmarks")
parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(NAMES)}")
parser.add_argument("--sizes", nargs="+", type=int, default=[100, 10_000, 100_000])
parser.add_argument("--seed", type=int, default=random.randrange(100_000))
options = parser.parse_args()

# pip compiles what it installs; a checkout would otherwise be compiled on every run.
compileall.compile_dir(Path(__file__).parents[1] / "reconciler", quiet=1)

print(f"Seed {options.seed}.")
for name in options.names or NAMES:
    print(f"\n## {name}\n", flush=True)
    module = import_module(f"benchmarks.{name}")
    scale = (options.sizes, options.seed) if name in NAMES[:2] else ()
    with tempfile.TemporaryDirectory() as scratch:
        module.main(Path(scratch), *scale)
