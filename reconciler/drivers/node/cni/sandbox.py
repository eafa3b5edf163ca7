"""Tells whether the network namespace of a container is gone, for runtimes that send no DEL.

A wrong "gone" would put one address in two containers, so every doubt counts as "still there".
"""

import os
from typing import NamedTuple


class Sandbox(NamedTuple):
    """A network namespace, as the plugin saw it."""

    path: str
    inode: int
    boot: str
    view: str
    """Which processes and which folder the plugin saw. The agent may be shown others."""

    @classmethod
    def at(cls, path: str) -> "Sandbox":
        return cls(path, os.stat(path).st_ino, _boot_id(), _view(path))

    def is_gone(self, ip: str) -> bool:
        if self.boot != _boot_id():
            return True
        try:
            return (
                self.view == _view(self.path)
                and self._has_left_its_path()
                and not any(self._keeps(process, ip) for process in _processes())
            )
        except OSError:
            return False

    def _has_left_its_path(self) -> bool:
        try:
            found = os.stat(self.path)
        except FileNotFoundError:
            return True
        # A plain file may be a mount point whose mount has not reached this process.
        is_namespace = found.st_dev == os.stat("/proc/self/ns/net").st_dev
        return is_namespace and found.st_ino != self.inode

    def _keeps(self, process: str, ip: str) -> bool:
        """Inode numbers are used again at once, so the address has to be there as well."""
        try:
            if _namespace_of(process) not in (self.inode, None):
                return False
            return f"|-- {ip}\n" in _read(f"/proc/{process}/net/fib_trie")
        except (FileNotFoundError, ProcessLookupError):
            return False


def _namespace_of(process: str) -> int | None:
    try:
        return os.stat(f"/proc/{process}/ns/net").st_ino
    except PermissionError:
        return None


def _processes() -> list[str]:
    return [name for name in os.listdir("/proc") if name.isdigit()]


def _view(path: str) -> str:
    folder = os.stat("/proc" if path.startswith("/proc/") else os.path.dirname(path) or ".")
    return f"{os.readlink('/proc/self/ns/pid')} {folder.st_dev} {folder.st_ino}"


def _boot_id() -> str:
    return _read("/proc/sys/kernel/random/boot_id").strip()


def _read(path: str) -> str:
    with open(path) as file:
        return file.read()
