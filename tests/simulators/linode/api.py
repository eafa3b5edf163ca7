"""What all routes share: dispatch, tokens, rate limits, paging and slow states."""

import itertools
import json
import math
import re
import time
import uuid
from dataclasses import dataclass
from functools import cached_property
from http import HTTPStatus

from tests.simulators.linode.filters import filtered
from tests.simulators.linode.tables import Account, ApiError
from tests.simulators.server import Reply
from tests.simulators.simulator import Simulator

TOKEN = "token-of-the-operator"

_ROUTES = {}


def route(method, path, service="api"):
    pattern = re.sub(r"\{(\w+)\*\}", r"(?P<\1>.+)", path)
    pattern = re.sub(r"\{(\w+)\}", r"(?P<\1>[^/]+)", pattern)
    prefix = "/v4(?:beta)?" if service == "api" else ""

    def register(function):
        _ROUTES.setdefault((service, method), []).append((re.compile(prefix + pattern), function))
        return function

    return register


@dataclass
class _SlowState:
    row: dict
    polls: int
    end: object


class Call:
    """One request, as a route sees it."""

    def __init__(self, linode, account, request):
        self.linode, self.account, self.request = linode, account, request
        self.table = account.table

    @cached_property
    def json(self):
        return self.request.json

    def page(self, rows):
        query = self.request.query
        number, size = int(query.get("page", 1)), int(query.get("page_size", 100))
        if not 25 <= size <= 500:
            raise ApiError(400, "Must be 25-500", field="page_size")
        rows = filtered(rows, json.loads(self.request.headers.get("X-Filter", "{}")))
        return {
            "data": rows[(number - 1) * size : number * size],
            "page": number,
            "pages": max(1, math.ceil(len(rows) / size)),
            "results": len(rows),
        }

    def later(self, row, end=None, **fields):
        state = _SlowState(row, self.linode.polls, end or (lambda: row.update(fields)))
        self.linode.slow_states.append(state)


class Linode(Simulator):
    services = ("api", "s3", "akamai")

    def __init__(self):
        super().__init__()
        self.polls = 0
        self.limit, self.window = 1_000_000, 60
        """So many requests in so many seconds."""
        self.slow_states = []
        self.accounts = {}
        self._ids = itertools.count(1001)
        self._used, self._reset_at = 0, 0
        self.account = self.add_account(TOKEN)
        self.table = self.account.table

    def environment(self):
        return {
            "RECONCILER_LINODE_URL": f"{self.urls['api']}/v4",
            "RECONCILER_LINODE_S3_URL": self.urls["s3"],
            "RECONCILER_AKAMAI_URL": self.urls["akamai"],
            "LINODE_TOKEN": TOKEN,
        }

    def add_account(self, token):
        return self.accounts.setdefault(token, Account(self._ids))

    def error(self, status):
        return ApiError(status, HTTPStatus(status).phrase).reply

    def answer(self, request):
        headers = {}
        try:
            account = self.account
            if request.service == "api":
                account = self._account_of(request)
                headers["X-Customer-UUID"] = uuid.UUID(int=id(account))
                self._count_request(headers)
            reply = self._reply(request, _dispatch(Call(self, account, request)))
        except ApiError as error:
            reply = error.reply
        self._end_slow_states()
        return reply._replace(headers=headers | reply.headers)

    def _account_of(self, request):
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        if token not in self.accounts:
            raise ApiError(401, "Invalid Token")
        return self.accounts[token]

    def _count_request(self, headers):
        now = time.monotonic()
        if now >= self._reset_at or self._reset_at - now > self.window:
            self._used, self._reset_at = 0, now + self.window
        self._used += 1
        wait = math.ceil(self._reset_at - now)
        headers["X-RateLimit-Limit"] = self.limit
        headers["X-RateLimit-Remaining"] = max(0, self.limit - self._used)
        headers["X-RateLimit-Reset"] = int(time.time()) + wait
        if self._used > self.limit:
            raise ApiError(429, "Too Many Requests", headers={"Retry-After": wait})

    def _reply(self, request, result):
        if isinstance(result, Reply):
            return result
        shown = set()
        reply = Reply.of(_public({} if result is None else result, shown))
        for state in self.slow_states:
            state.polls -= not request.is_write and id(state.row) in shown
        return reply

    def _end_slow_states(self):
        while ended := [state for state in self.slow_states if state.polls <= 0]:
            self.slow_states = [state for state in self.slow_states if state.polls > 0]
            for state in ended:
                state.end()


def _dispatch(call):
    request = call.request
    path = request.path
    for pattern, function in _ROUTES.get((request.service, request.method), []):
        if match := pattern.fullmatch(path):
            is_api = request.service == "api"
            parts = [int(part) if is_api and part.isdecimal() else part for part in match.groups()]
            return function(call, *parts)
    raise LookupError("there is no such route")


def _public(value, shown):
    if isinstance(value, dict):
        shown.add(id(value))
        return {name: _public(value[name], shown) for name in value if not name.startswith("_")}
    return [_public(item, shown) for item in value] if isinstance(value, list) else value
