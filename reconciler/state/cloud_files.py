"""What the clouds hold of ours: one CloudInventory for each resource."""

import hashlib
import json
from collections.abc import Mapping

from reconciler.core.condition import Condition
from reconciler.core.resource import OWN_GROUP, Body, Key

CLOUDS = "status/clouds/"

Inventories = Mapping[Key, Body]
"""For each resource, its `objects` and its `status`."""


def read_inventories(files: Mapping[str, bytes]) -> Inventories:
    specs = (json.loads(data)["spec"] for data in files.values())
    return {Key(**spec.pop("resource")): spec for spec in specs}


def unready_in(inventories: Inventories) -> dict[Key, Condition]:
    return {
        key: Condition(**condition)
        for key in sorted(inventories)
        for condition in inventories[key]["status"].get("conditions", ())
        if condition["status"] != "True"
    }


def changed_inventory_files(before: Inventories, after: Inventories) -> dict[str, bytes]:
    """Return the files that differ. One that is to go is empty."""
    return {
        _path(key): _document(key, after[key]) if key in after else b""
        for key in {*before, *after}
        if before.get(key) != after.get(key)
    }


def _path(key: Key) -> str:
    return CLOUDS + "/".join(filter(None, key)) + ".json"


def _document(key: Key, inventory: Body) -> bytes:
    document = {
        "apiVersion": f"{OWN_GROUP}/v1alpha1",
        "kind": "CloudInventory",
        "metadata": {"name": hashlib.sha256("/".join(key).encode()).hexdigest()[:16]},
        "spec": {"resource": key._asdict(), **inventory},
    }
    return json_file(document)


def json_file(document: Body) -> bytes:
    return json.dumps(document, indent=1, sort_keys=True).encode() + b"\n"
