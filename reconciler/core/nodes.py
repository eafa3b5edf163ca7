"""What every driver on a node goes by: its name, its pause file and its lock."""

import fcntl
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

PAUSE_FILE = "pause"

_LABEL = "[a-z0-9]([-a-z0-9]*[a-z0-9])?"
_LONGEST = 253


def is_node_name(name: str) -> bool:
    """A DNS subdomain that can name a branch too: Git keeps the ending `.lock` for itself."""
    is_subdomain = len(name) <= _LONGEST and re.fullmatch(rf"{_LABEL}(\.{_LABEL})*", name)
    return bool(is_subdomain) and not name.endswith(".lock")


@contextmanager
def turn_on_node(state_dir: Path) -> Iterator[None]:
    """One process at a time changes a node."""
    state_dir.mkdir(parents=True, exist_ok=True)
    with (state_dir / "agent.lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
