"""The Compute API as the instance type uses it. Messages are dicts with the proto's field names."""

import uuid
from functools import partial
from typing import TYPE_CHECKING

from reconciler.core.resource import Body
from reconciler.drivers.cloud.calls import (
    BusyError,
    Caller,
    CloudError,
    UncertainError,
    missing_extra,
)
from reconciler.drivers.cloud.objects import Account, Operation
from reconciler.drivers.cloud.yandex.credentials import credentials_of
from reconciler.drivers.secrets import Secrets

if TYPE_CHECKING:
    from reconciler.drivers.cloud.yandex.transport import Transport

_PAGE_SIZE = 1000


class NotFoundError(CloudError):
    """Yandex Cloud knows no such object."""


class Compute:
    def __init__(self, transport: "Transport", caller: Caller) -> None:
        self._transport, self._caller = transport, caller

    def close(self) -> None:
        self._transport.close()

    def instances(self, folder: str) -> list[Body]:
        """Return every instance of a folder: the API cannot filter by label."""
        instances: list[Body] = []
        request = {"folder_id": folder, "page_size": _PAGE_SIZE}
        while True:
            page = self._caller.read(partial(self._transport.list, request))
            instances += page["instances"]
            if not page["next_page_token"]:
                return instances
            request = request | {"page_token": page["next_page_token"]}

    def begin(self, method: str, request: Body) -> Operation | None:
        """Every try carries the same new idempotency key, so even a create may be repeated."""
        key = str(uuid.uuid4())
        return self._caller.write(partial(self._transport.begin, method, request, key))

    def create(self, request: Body) -> Operation | None:
        """After a try that went unanswered, a refusal no longer shows that nothing was made."""
        key, is_in_doubt = str(uuid.uuid4()), False

        def send() -> Operation | None:
            nonlocal is_in_doubt
            try:
                return self._transport.begin("Create", request, key)
            except UncertainError:
                is_in_doubt = True
                raise

        try:
            return self._caller.write(send)
        except CloudError as error:
            raise (UncertainError if is_in_doubt else CloudError)(str(error)) from None

    def failure_of(self, operation: str) -> str | None:
        try:
            is_done, failure = self._caller.read(partial(self._transport.outcome, operation))
        except NotFoundError:
            return None  # it is too old to be remembered, so the listing has the last word
        if not is_done:
            raise BusyError(f"the operation {operation} is under way")
        return failure


def connect(account: Account, secrets: Secrets, caller: Caller) -> Compute:
    try:
        from reconciler.drivers.cloud.yandex.transport import Transport
    except ModuleNotFoundError:
        raise missing_extra("yandex", "yandexcloud") from None
    return Compute(Transport(credentials_of(account, secrets)), caller)
