"""Which repository a command means, when it is not told or is given a path."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from reconciler.core.failure import CannotRunError

if TYPE_CHECKING:
    from reconciler.manifests.git import Repository


def current_clone() -> "Repository | None":
    from reconciler.manifests.clone import clone_top, open_clone

    top = clone_top(Path.cwd())
    is_bare = Path("HEAD").is_file() and Path("objects").is_dir()
    return open_clone(Path.cwd()) if is_bare else open_clone(top) if top else None


def default_repo(state_repo: str) -> str:
    clone = current_clone()
    if clone is None and state_repo:
        return ""  # enough for commands that read only the state
    if clone is None:
        raise CannotRunError("this folder is not in a Git repository; name one with --repo")
    return _origin(clone)


def clone_of(url: str) -> "Repository | None":
    """Return the current clone, if that is its origin. One that Git cannot read is not."""
    try:
        clone = current_clone()
        return clone if clone and _origin(clone) == url != str(clone.path) else None
    except CannotRunError:
        return None


def _origin(clone: "Repository") -> str:
    origin = clone.text("config", "--default=", "--get", "remote.origin.url")
    return absolute_url(origin, clone.path) if origin else str(clone.path)


def absolute_url(text: str, start: Path = Path()) -> str:
    """Make a path absolute. As for Git, it is a URL if a colon comes before any slash."""
    is_url = ":" in text.partition("/")[0]
    return text if is_url or not text else str((start / os.path.expanduser(text)).resolve())
