"""Finds the clone that a path is in."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from reconciler.manifests.git import Repository


def clone_top(path: Path) -> Path | None:
    """Look for `.git` without starting Git, so that a plain folder never pays for it."""
    return next((folder for folder in (path, *path.parents) if (folder / ".git").exists()), None)


def open_clone(top: Path) -> "Repository":
    from reconciler.manifests.git import Repository

    return Repository(top)
