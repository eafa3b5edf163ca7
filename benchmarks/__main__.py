"""`python -m benchmarks [NAME...]`"""

import sys
import tempfile
from importlib import import_module
from pathlib import Path

NAMES = ("validation", "allocation")

for name in sys.argv[1:] or NAMES:
    print(f"\n## {name}\n", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        import_module(f"benchmarks.{name}").main(Path(scratch))
