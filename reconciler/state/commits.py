"""Sealed commits, written in bulk with no work tree.

The seal is a hash of a commit's tree and parent, in its message. It is no signature: it shows
accidents, such as an edit by hand, an amend or a revert, any of which could lose a lease silently.
"""

import hashlib
import os
import re
import secrets
import tempfile
from collections.abc import Mapping
from pathlib import Path

from reconciler.manifests.git import Repository

_SEARCH_DEPTH = 1000
_NAME, _EMAIL = "reconciler", "reconciler@localhost"
_IDENTITY = {
    "GIT_AUTHOR_NAME": _NAME,
    "GIT_AUTHOR_EMAIL": _EMAIL,
    "GIT_COMMITTER_NAME": _NAME,
    "GIT_COMMITTER_EMAIL": _EMAIL,
}


def write_blobs(repository: Repository, contents: Mapping[str, bytes]) -> dict[str, str]:
    """Store files, and return the id of each."""
    stream = b"".join(
        b"blob\nmark :%d\ndata %d\n%b\nget-mark :%d\n" % (mark, len(data), data, mark)
        for mark, data in enumerate(contents.values(), start=1)
    )
    ids = repository.text("fast-import", "--quiet", stdin=stream).split() if contents else []
    return dict(zip(contents, ids, strict=True))


def write_commit(
    repository: Repository,
    parent: str | None,
    blobs: Mapping[str, str],
    message: str,
    now: int,
    signing_key: Path | None = None,
) -> str:
    listing = os.fsencode("".join(f"100644 {blobs[path]}\t{path}\0" for path in sorted(blobs)))
    with tempfile.TemporaryDirectory() as scratch:
        index = {"GIT_INDEX_FILE": f"{scratch}/index"}
        repository.run("update-index", "-z", "--index-info", stdin=listing, env=index)
        tree = repository.text("write-tree", env=index)
    # Without the nonce, two writers could make the very same commit, and both would think they won.
    trailers = f"Nonce: {secrets.token_hex(8)}\nSeal: {_seal(tree, [parent] if parent else [])}\n"
    identity = {name: os.environ.get(name) or value for name, value in _IDENTITY.items()}
    dates = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), f"@{now} +0000")
    return repository.text(
        *("-c", "gpg.format=ssh", "commit-tree"),
        f"--gpg-sign={signing_key}" if signing_key else "--no-gpg-sign",
        tree,
        *(["-p", parent] if parent else []),
        stdin=f"{message}\n\n{trailers}".encode(errors="replace"),
        env=identity | dates,
    )


def is_intact(repository: Repository, commit: str) -> bool:
    """A commit is intact if it is sealed, or restores the tree of the newest one that is."""
    (raw,) = repository.read([commit])
    if _is_sealed(raw):
        return True
    sealed = newest_sealed(repository, commit)
    return sealed is not None and _tree(repository.read([sealed])[0]) == _tree(raw)


def newest_sealed(repository: Repository, tip: str) -> str | None:
    commits = repository.text("rev-list", "--date-order", f"-{_SEARCH_DEPTH}", tip).split()
    raws = zip(commits, repository.read(commits), strict=True)
    return next((commit for commit, raw in raws if _is_sealed(raw)), None)


def was_rewritten(repository: Repository, sealed: str, tip: str) -> bool:
    """Say whether a commit after the sealed one began as ours, as after an amend or a rebase."""
    commits = repository.text("rev-list", f"{sealed}..{tip}").split()
    marks = (b"\nSeal: ", f"\nauthor {_NAME} <{_EMAIL}>".encode())
    return any(mark in raw for raw in repository.read(commits) for mark in marks)


def _is_sealed(raw: bytes) -> bool:
    header, _, message = raw.decode(errors="replace").partition("\n\n")
    parents = re.findall(r"^parent (\w+)$", header, re.MULTILINE)
    return f"\nSeal: {_seal(_tree(raw), parents)}\n" in message


def _tree(raw: bytes) -> str:
    return raw[len("tree ") : raw.index(b"\n")].decode()


def _seal(tree: str, parents: list[str]) -> str:
    return hashlib.sha256(" ".join([tree, *parents]).encode()).hexdigest()[:32]
