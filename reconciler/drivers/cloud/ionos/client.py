"""The IONOS Cloud API as object types use it. Paths are from the API's root, such as `/k8s`."""

import hashlib
import json
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from typing import NamedTuple

from reconciler.core.resource import Body
from reconciler.drivers.cloud.calls import Caller, CloudError, missing_extra
from reconciler.drivers.cloud.ionos.credentials import authorization
from reconciler.drivers.cloud.objects import Account, Operation
from reconciler.drivers.secrets import Secrets

_PAGE_SIZE = 1000


class NotFoundError(CloudError):
    """IONOS knows no such object."""


class Reply(NamedTuple):
    body: bytes
    location: str

    def operation(self, object_id: str | None = None) -> Operation | None:
        """Return the request that IONOS has queued. Only its id is taken from the address."""
        match = re.search(r"/requests/([-\w]+)/status$", self.location)
        return Operation(match[1], object_id) if match else None


class Ionos:
    def __init__(self, send: Callable[..., Reply], secrets: Secrets, caller: Caller) -> None:
        self._send, self._caller = send, caller
        self.secrets = secrets

    def all(self, path: str) -> list[Body]:
        """Return the items of every page. Kubernetes' lists have only one."""
        self._caller.tenant = self._contract
        if path.startswith("/k8s"):
            return list(self.get(f"{path}?depth=1")["items"])
        items: list[Body] = []
        while True:
            page = self.get(f"{path}?depth=1&offset={len(items)}&limit={_PAGE_SIZE}")
            items += page["items"]
            if len(page["items"]) < page.get("limit", _PAGE_SIZE) or not page["items"]:
                return items

    @cached_property
    def _contract(self) -> str:
        """Tells when credentials have been swapped for those of another contract."""
        numbers = sorted(
            each["properties"]["contractNumber"] for each in self.get("/contracts")["items"]
        )
        return hashlib.sha256(str(numbers).encode()).hexdigest()[:12]

    def get(self, path: str) -> Body:
        return dict(json.loads(self._caller.read(partial(self._send, "GET", path)).body))

    def get_yaml(self, path: str) -> bytes:
        return self._caller.read(partial(self._send, "GET", path, accept="application/yaml")).body

    def create(self, path: str, properties: Body) -> Reply:
        """A POST is never repeated, since that could make a second object."""
        return self._caller.create(partial(self._send, "POST", path, {"properties": properties}))

    def put(self, path: str, properties: Body) -> None:
        self._caller.write(partial(self._send, "PUT", path, {"properties": properties}))

    def patch(self, path: str, properties: Body) -> Operation | None:
        return self._caller.write(partial(self._send, "PATCH", path, properties)).operation()

    def delete(self, path: str) -> Operation | None:
        with suppress(NotFoundError):
            return self._caller.write(partial(self._send, "DELETE", path)).operation()
        return None


def connect(account: Account, secrets: Secrets, caller: Caller) -> Ionos:
    try:
        from reconciler.drivers.cloud.ionos.transport import Transport
    except ModuleNotFoundError as error:
        raise missing_extra("ionos", error.name) from None
    return Ionos(Transport(authorization(account, secrets)).send, secrets, caller)
