"""The CNI configuration of one network, for the standard `bridge` plugin."""

import hashlib
import json
from pathlib import Path
from typing import Protocol

from reconciler.core.resource import Key

_LONGEST_NAME = 128
"""Runtimes make file names of it, with a container's id of 64 characters added."""


class Bridge(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def mtu(self) -> int: ...


def config_name(network: Key) -> str:
    """No resource has `_` in its name, so ClusterNetwork `a.b` cannot meet Network `a/b`."""
    name = network.qualified_name.replace(".", "_").replace("/", ".")
    if len(name) <= _LONGEST_NAME:
        return name
    digest = hashlib.sha256(name.encode()).hexdigest()[:16]
    return f"{name[: _LONGEST_NAME - len(digest) - 1]}-{digest}"


def conflist(network: Key, bridge: Bridge, state_dir: Path, has_pool: bool) -> bytes:
    ipam = {
        "type": "reconciler-ipam",
        "network": network.qualified_name,
        "stateDir": str(state_dir),
    }
    plugin = {
        "type": "bridge",
        "bridge": bridge.name,
        "mtu": bridge.mtu,
        "isGateway": False,
        "ipMasq": False,
        "ipam": ipam if has_pool else {},
    }
    config = {"cniVersion": "1.0.0", "name": config_name(network), "plugins": [plugin]}
    return json.dumps(config, indent=2).encode() + b"\n"
