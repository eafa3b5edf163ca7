"""Linode's API, its object storage and Akamai's Edge DNS, in memory.

Every module in this folder is imported, so a new one only has to declare its routes:

    from tests.simulators.linode.api import ApiError, route

    @route("GET", "/vpcs")                         # under /v4 or /v4beta
    def list_vpcs(call):
        return call.page(call.table("vpcs"))       # any rows; does paging and X-Filter

    @route("POST", "/vpcs")
    def create_vpc(call):
        if "region" not in call.json:
            raise ApiError(400, "region is required", field="region")
        return call.table("vpcs").add({"description": "", **call.json}, unique="label")

    @route("PUT", "/vpcs/{vpc_id}")                # digits arrive as an int; {key*} spans slashes
    def update_vpc(call, vpc_id):
        return call.table("vpcs").change(vpc_id, call.json, unique="label")

    @route("DELETE", "/vpcs/{vpc_id}")
    def delete_vpc(call, vpc_id):
        call.table("vpcs").remove(vpc_id)          # 404 if absent; None is sent as {}

`table[id]` is a row (a dict), or a 404. Keys that start with `_` are never sent, so a child
keeps its parent there: `table.add({..., "_vpc": 7})`, `table.where(_vpc=7)`. Name a table by
the last word of its path: `instances`, `vpcs`, `subnets`, `firewalls`, `nodebalancers`.
`call.later(row, status="running")` or `call.later(row, function)` is a slow state: it ends when
the row has been read `linode.polls` times (0 unless a test sets it).
`@route(..., service="s3")` and `service="akamai"` have their own ports, check their own
credentials in `call.request`, and may return a `Reply`. `call.linode` is the simulator.

A test has `linode.table(name)`, `.add_account(token)`, `.requests`, `.writes`, `.watching()`,
`.latency`, `.polls`, `.limit`, `.fail(...)`, `.lose_reply(...)` and `.fail_listing(path)`.
Traffic must fit Linode's OpenAPI document, but for the gaps that `contract.py` lists.
"""

import importlib
import pkgutil

from tests.simulators.linode.api import Linode

__all__ = ["Linode"]

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")
