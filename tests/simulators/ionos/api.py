"""What all of the API's collections share: credentials, depth, paging, 202s and slow states."""

import base64
import re
from dataclasses import replace
from http import HTTPStatus
from ipaddress import ip_network
from itertools import count
from uuid import UUID

import yaml

from tests.simulators.ionos import compute, kubernetes
from tests.simulators.ionos.rows import ApiError, Row, require
from tests.simulators.server import Reply
from tests.simulators.simulator import Simulator

ROOT = "/cloudapi/v6"
TOKEN, USER, PASSWORD = "token-of-ionos", "operator@example.com", "password-of-ionos"
KINDS = {
    "datacenters": compute.Datacenters(),
    "lans": compute.Lans(),
    "ipblocks": compute.IpBlocks(),
    "k8s": kubernetes.Clusters(),
    "nodepools": kubernetes.NodePools(),
}
_BASIC = base64.b64encode(f"{USER}:{PASSWORD}".encode()).decode()


class Ionos(Simulator):
    services = ("api",)

    def __init__(self):
        super().__init__()
        self.polls = 0
        self.contract = 31001
        self.objects = {}
        """By path."""
        self.addresses = ip_network("198.18.0.0/15").hosts()
        self._changed_by_request = {}
        self._uuids = (str(UUID(int=number, version=4)) for number in count(1))

    def environment(self):
        return {"RECONCILER_IONOS_URL": self.urls["api"] + ROOT, "IONOS_TOKEN": TOKEN}

    def rows(self, kind, **properties):
        rows = (row for row in self.objects.values() if row.kind == kind)
        return [row for row in rows if properties.items() <= row.properties.items()]

    def one(self, kind, **properties):
        (row,) = self.rows(kind, **properties)
        return row

    def children(self, parent):
        return [row for row in self.objects.values() if row.parent is parent]

    def add(self, path, **properties):
        row = self._create(path, properties)
        self._finish(row)
        return row

    def remove(self, row):
        for each in [*self.children(row), row]:
            del self.objects[each.path]

    def settle(self):
        """End every slow state."""
        for row in [row for row in self.objects.values() if row.finish]:
            self._finish(row)

    def error(self, status, message=None):
        entry = {"errorCode": str(status), "message": message or HTTPStatus(status).phrase}
        return Reply.of({"httpStatus": status, "messages": [entry]}, status)

    def answer(self, request):
        if request.headers["Authorization"] not in (f"Bearer {TOKEN}", f"Basic {_BASIC}"):
            return self.error(401)
        try:
            return self._route(request, request.path.removeprefix(ROOT))
        except ApiError as error:
            return self.error(error.status, str(error))

    def _route(self, request, path):
        if path == "/contracts":
            contract = {"type": "contract", "properties": {"contractNumber": self.contract}}
            return Reply.of({"id": "contracts", "type": "collection", "items": [contract]})
        if match := re.fullmatch("/requests/(.+)/status", path):
            return self._request_status(match[1])
        if path.endswith("/kubeconfig"):
            return self._kubeconfig(request, self._row(path.removesuffix("/kubeconfig")))
        if path.rpartition("/")[2] in KINDS:
            if request.method == "POST":
                return self._accepted(self._create(path, request.json.get("properties", {})))
            return self._list(path, request.query)
        if request.method == "GET":
            self._poll(self._row(path))
            return Reply.of(self._shown(self._row(path)))
        if request.method == "DELETE":
            return self._accepted(self._delete(self._row(path)))._replace(body=b"")
        return self._accepted(self._update(self._row(path), request))

    def _row(self, path):
        if path not in self.objects:
            raise ApiError(404, "Resource does not exist")
        return self.objects[path]

    def _collection(self, path):
        above, _, name = path.rpartition("/")
        parent = self._row(above) if above else None
        if KINDS[name].parent != (parent and parent.kind):
            raise ApiError(404, "Resource does not exist")
        return name, parent

    def _list(self, path, query):
        name, parent = self._collection(path)
        depth, paging = int(query.get("depth", 0)), {}
        require(0 <= depth <= 10, "The depth must be from 0 to 10")
        for row in self.children(parent):
            if row.kind == name:
                self._poll(row)
        rows = [row for row in self.children(parent) if row.kind == name]
        if sizes := KINDS[name].page_sizes:
            offset, limit = int(query.get("offset", 0)), int(query.get("limit", sizes[0]))
            require(1 <= limit <= sizes[1], f"The limit must be from 1 to {sizes[1]}")
            following = f"{self._url(path)}?depth={depth}&offset={offset + limit}&limit={limit}"
            links = {"next": following} if offset + limit < len(rows) else {}
            paging = {"offset": offset, "limit": limit, "_links": links}
            rows = rows[offset : offset + limit]
        items = [self._shown(row) if depth else self._reference(row) for row in rows]
        return Reply.of({"id": name, "type": "collection", "items": items} | paging)

    def _create(self, path, given):
        name, parent = self._collection(path)
        kind, given = KINDS[name], _without_nulls(given)
        for field in kind.required:
            require(field in given, f"[(root).properties.{field}] Attribute is required")
        ids = map(str, count(1)) if name == "lans" else self._uuids
        id = next(each for each in ids if f"{path}/{each}" not in self.objects)
        row = Row(name, id, f"{path}/{id}", parent, kind.defaults(self, parent, given) | given)
        kind.check(self, row, None)
        self.objects[row.path] = row
        return self._begin(row, kind.creating)

    def _update(self, row, request):
        kind = KINDS[row.kind]
        if request.method not in kind.verbs:
            raise ApiError(405, "Method not allowed")
        given = request.json.get("properties", {}) if request.method == "PUT" else request.json
        given = _without_nulls(given) if request.method == "PUT" else given
        for field in given.keys() - kind.mutable:
            is_same = given[field] == row.properties.get(field)
            require(is_same, f"[(root).properties.{field}] Attribute cannot be changed")
        changed = replace(row, properties=row.properties | given)
        kind.check(self, changed, row.properties)
        row.properties = changed.properties
        return self._begin(row, kind.updating)

    def _delete(self, row):
        kind = KINDS[row.kind]
        kind.check_deletion(self, row)
        if row.state == "DESTROYING":
            return row
        return self._begin(row, kind.deleting, lambda: self.remove(row))

    def _begin(self, row, state, finish=None):
        row.state, row.polls_left = state, self.polls
        row.finish = finish or (lambda: setattr(row, "state", KINDS[row.kind].ready))
        return row

    def _poll(self, row):
        row.polls_left -= 1
        if row.finish and row.polls_left < 0:
            self._finish(row)

    def _finish(self, row):
        finish, row.finish = row.finish, None
        finish()

    def _accepted(self, row):
        headers = {}
        if KINDS[row.kind].has_requests:
            id = next(self._uuids)
            self._changed_by_request[id] = row
            headers["Location"] = self._url(f"/requests/{id}/status")
        reply = Reply.of(self._shown(row), 202, headers)
        if not self.polls and row.finish:
            self._finish(row)
        return reply

    def _request_status(self, id):
        if id not in self._changed_by_request:
            raise ApiError(404, "Resource does not exist")
        self._poll(row := self._changed_by_request[id])
        return Reply.of({"id": id, "metadata": {"status": "RUNNING" if row.finish else "DONE"}})

    def _kubeconfig(self, request, cluster):
        require(cluster.state != "DEPLOYING", "The cluster is DEPLOYING")
        config = kubernetes.kubeconfig(cluster)
        if request.headers["Accept"] == "application/json":
            return Reply.of(config)
        return Reply(200, yaml.safe_dump(config).encode(), {"Content-Type": "application/yaml"})

    def _url(self, path):
        return self.urls["api"] + ROOT + path

    def _reference(self, row):
        return {"id": row.id, "type": KINDS[row.kind].type, "href": self._url(row.path)}

    def _shown(self, row):
        properties = row.properties | KINDS[row.kind].derived(self, row)
        return self._reference(row) | {"metadata": {"state": row.state}, "properties": properties}


def _without_nulls(properties):
    return {name: value for name, value in properties.items() if value is not None}
