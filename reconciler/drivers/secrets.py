"""Where credentials come from, and where generated ones go. No value is ever in an error."""

import hashlib
import json
import os
import re
import shutil
import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from reconciler.core.files import sync_folder, write_atomically
from reconciler.core.resource import Body, Key
from reconciler.drivers.sops import SopsError, decrypt
from reconciler.revision import Revision

is_secret_name = re.compile(r"[a-z0-9][-.a-z0-9]{0,252}").fullmatch
is_entry_name = re.compile(r"(?!\.\.|\.$)[-._a-zA-Z0-9]{1,253}").fullmatch

_IDENTITY = ".identity"
_RECEIPT = "..generated"
"""Tells a Secret of ours from the operator's. Like Kubernetes' `..data`, it is not an entry."""


class SecretError(Exception):
    """A Secret cannot be read or stored."""


class Secrets:
    """The directory comes first, then the encrypted Secrets of the revision.

    A generated Secret is a link to a hidden folder, so that one rename changes all its entries.
    """

    def __init__(self, directory: Path | None, revision: Revision | None) -> None:
        self._directory, self._revision = directory, revision
        self._decrypted: dict[Key, Mapping[str, bytes]] = {}
        self._lock = threading.RLock()

    def read(self, namespace: str, name: str) -> Mapping[str, bytes] | None:
        with self._visit(namespace, name) as folder:
            if folder is None or not folder.exists():
                return self._from_revision(Key("", "Secret", namespace, name))
            # Both Kubernetes and we swap a link, so it is followed once for all the entries.
            version = folder / "..data" if (folder / "..data").exists() else folder
            files = (path for path in version.resolve().iterdir() if is_entry_name(path.name))
            return {path.name: path.read_bytes() for path in files if not path.is_dir()}

    def receipt(self, namespace: str, name: str) -> Body | None:
        """Return what was noted when the Secret was generated, or None if it was not."""
        with self._visit(namespace, name) as folder:
            if folder is None or not _is_generated(folder):
                return None
            return dict(json.loads((folder / _RECEIPT).read_bytes()))

    def generated(self) -> list[tuple[str, str]]:
        """Return the namespace and the name of each Secret that we generated."""
        receipts = self._directory.glob(f"[!.]*/[!.]*/{_RECEIPT}") if self._directory else ()
        try:
            with self._lock:
                return sorted((path.parts[-3], path.parts[-2]) for path in receipts)
        except OSError as error:
            raise SecretError(f"the secrets directory cannot be read: {error}") from None

    def identity(self) -> str:
        """Tell this directory from another replica's. Call it after `prepare`."""
        assert self._directory is not None
        file = self._directory / _IDENTITY
        with self._lock:
            if not file.exists():
                write_atomically(file, os.urandom(3).hex().encode(), 0o600)
            return file.read_text().strip()

    def prepare(self, namespace: str, name: str) -> Path:
        """Make sure that a Secret can be stored, before something that is shown once is made."""
        with self._visit(namespace, name) as folder:
            if folder is None:
                raise SecretError(
                    f"there is nowhere to store the Secret {namespace}/{name}. Give --secrets-dir"
                )
            is_declared = self._revision and (
                Key("", "Secret", namespace, name) in self._revision.resources
            )
            if not _is_generated(folder) and (folder.exists() or is_declared):
                raise SecretError(
                    f"the Secret {namespace}/{name} exists, and was not generated. "
                    "Choose another name"
                )
            for parent in (folder.parent.parent, folder.parent):
                parent.mkdir(0o700, parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder.parent).close()
            return folder

    def write(
        self, namespace: str, name: str, data: Mapping[str, bytes], receipt: Body | None = None
    ) -> None:
        if not all(map(is_entry_name, data)):
            raise SecretError(f"an entry of the Secret {namespace}/{name} has an unusable name")
        with self._visit(namespace, name):
            folder = self.prepare(namespace, name)
            version = Path(tempfile.mkdtemp(dir=folder.parent, prefix=_version_prefix(folder)))
            for entry, value in {**data, _RECEIPT: json.dumps(receipt or {}).encode()}.items():
                write_atomically(version / entry, value, 0o600)
            link = version / "..link"
            link.symlink_to(version.name)
            os.replace(link, folder)
            sync_folder(folder.parent)
            _drop_versions(folder, but=version)

    def delete(self, namespace: str, name: str) -> None:
        """A Secret that we did not generate stays."""
        with self._visit(namespace, name) as folder:
            if folder and _is_generated(folder):
                folder.unlink()
                _drop_versions(folder)

    @contextmanager
    def _visit(self, namespace: str, name: str) -> Iterator[Path | None]:
        if not (is_secret_name(namespace) and is_secret_name(name)):
            raise SecretError(f"no Secret can be called {name!r} in the namespace {namespace!r}")
        try:
            with self._lock:
                yield self._directory and self._directory / namespace / name
        except (OSError, json.JSONDecodeError, SopsError) as error:
            raise SecretError(f"the Secret {namespace}/{name} cannot be used: {error}") from None

    def _from_revision(self, key: Key) -> Mapping[str, bytes] | None:
        if self._revision is None or key not in self._revision.resources:
            return None
        if key not in self._decrypted:
            secret = self._revision.resources[key]
            self._decrypted[key] = decrypt(secret, self._revision.files[secret.origin.file])
        return self._decrypted[key]


def _is_generated(folder: Path) -> bool:
    return folder.is_symlink() and (folder / _RECEIPT).exists()


def _version_prefix(folder: Path) -> str:
    return f".{hashlib.sha256(folder.name.encode()).hexdigest()[:16]}-"


def _drop_versions(folder: Path, but: Path | None = None) -> None:
    """Earlier versions go, and so do drafts that a crash left."""
    for version in folder.parent.glob(f"{_version_prefix(folder)}*"):
        if but is None or version.name != but.name:
            shutil.rmtree(version)
