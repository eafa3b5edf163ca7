"""`python -m benchmarks [NAME...]`"""

import compileall
import sys
import tempfile
from importlib import import_module
from pathlib import Path

NAMES = ("validation", "gates", "allocation", "service", "reports", "links", "clouds")

# pip compiles what it installs; a checkout would otherwise be compiled on every run.
compileall.compile_dir(Path(__file__).parents[1] / "reconciler", quiet=1)

for name in sys.argv[1:] or NAMES:
    print(f"\n## {name}\n", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        import_module(f"benchmarks.{name}").main(Path(scratch))
