"""Records as the state stores them."""

import json
from collections.abc import Mapping
from typing import Any

from reconciler.core.resource import Body, Key
from reconciler.drivers.cloud.objects import Account, Record, Ref
from reconciler.state.cloud_files import Inventories


def records_in(inventories: Inventories) -> dict[Ref, Record]:
    stored = (each for inventory in inventories.values() for each in inventory["objects"])
    return {record.ref: record for record in map(_record, stored)}


def inventories_of(records: Mapping[Ref, Record], statuses: Mapping[Key, Body]) -> Inventories:
    objects: dict[Key, list[Body]] = {key: [] for key in statuses}
    for ref in sorted(records):
        objects.setdefault(ref.owner, []).append(records[ref]._asdict())
    # Through JSON, so that they compare equal with what is read back.
    return {
        key: json.loads(json.dumps({"objects": theirs, "status": statuses.get(key, {})}))
        for key, theirs in objects.items()
    }


def _record(stored: Body) -> Record:
    references: Body = {
        "ref": _ref(stored["ref"]),
        "account": Account(*stored["account"]),
        "parent": stored["parent"] and _ref(stored["parent"]),
        "needs": tuple(map(_ref, stored["needs"])),
    }
    return Record(**stored | references)


def _ref(stored: list[Any]) -> Ref:
    owner, type_, part = stored
    return Ref(Key(*owner), type_, part)
