"""The rollout of the control plane: a file for each ControlPlaneNode and each operation."""

import json
from collections.abc import Mapping
from typing import NamedTuple

from reconciler.core.resource import Body
from reconciler.state.cloud_files import json_file

CONTROL_PLANE_FILES = "status/control-plane/"
NAMESPACE = "kube-system"


class ControlPlaneState(NamedTuple):
    """The documents, by name."""

    nodes: Mapping[str, Body] = {}
    operations: Mapping[str, Body] = {}


def read_control_plane(files: Mapping[str, bytes]) -> ControlPlaneState:
    folders: dict[str, dict[str, Body]] = {folder: {} for folder in ControlPlaneState._fields}
    for path, data in files.items():
        folder, name = path.removeprefix(CONTROL_PLANE_FILES).removesuffix(".json").split("/")
        folders[folder][name] = json.loads(data)
    return ControlPlaneState(**folders)


def changed_control_plane_files(
    before: ControlPlaneState, after: ControlPlaneState
) -> dict[str, bytes]:
    """Return the files that differ. One that is to go is empty."""
    return {
        f"{CONTROL_PLANE_FILES}{folder}/{name}.json": json_file(new[name]) if name in new else b""
        for folder, old, new in zip(ControlPlaneState._fields, before, after, strict=True)
        for name in {*old, *new}
        if old.get(name) != new.get(name)
    }
