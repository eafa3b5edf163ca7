"""The objects of an account."""

import itertools
from copy import deepcopy

from tests.simulators.server import Reply


class ApiError(Exception):
    def __init__(self, status, reason, field=None, headers=()):
        error = {"reason": reason} | ({"field": field} if field else {})
        self.reply = Reply.of({"errors": [error]}, status, headers)


class Table:
    def __init__(self, ids):
        self.rows = {}
        self._ids = ids

    def __iter__(self):
        return iter(list(self.rows.values()))

    def __len__(self):
        return len(self.rows)

    def __contains__(self, id):
        return id in self.rows

    def __getitem__(self, id):
        if id not in self.rows:
            raise ApiError(404, "Not found")
        return self.rows[id]

    def where(self, **values):
        return [row for row in self if all(row.get(name) == values[name] for name in values)]

    def one(self, **values):
        (row,) = self.where(**values)
        return row

    def add(self, fields, unique=(), id=None):
        """`unique` is a field, or several that are unique together. `id` is for named objects."""
        row = deepcopy(fields)
        self._require_unique(row, unique)
        if id is None:
            id = row["id"] = next(self._ids)
        self.rows[id] = row
        return row

    def change(self, id, fields, unique=()):
        row = self[id]
        self._require_unique(row | fields, unique, but=row)
        row.update(deepcopy(fields))
        return row

    def remove(self, id):
        self[id]
        del self.rows[id]

    def remove_where(self, **values):
        gone = {id(row) for row in self.where(**values)}
        self.rows = {key: row for key, row in self.rows.items() if id(row) not in gone}

    def _require_unique(self, row, unique, but=None):
        names = [unique] if isinstance(unique, str) else unique
        rivals = self.where(**{name: row.get(name) for name in names}) if names else []
        if any(rival is not but for rival in rivals):
            raise ApiError(400, "Label must be unique", field="label")


class Account:
    def __init__(self, ids=None):
        self.tables = {}
        self._ids = ids or itertools.count(1001)

    def table(self, name):
        return self.tables.setdefault(name, Table(self._ids))
