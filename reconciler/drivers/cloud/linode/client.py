"""Linode's API as object types use it. Paths are from the API's root, such as `/vpcs`."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from reconciler.core.resource import Body
from reconciler.drivers.cloud.calls import Caller, CloudError, missing_extra
from reconciler.drivers.cloud.objects import Account
from reconciler.drivers.secrets import Secrets

Send = Callable[[str, str, Body | None, Body | None], Body]
"""Makes one request, given its method, path, body and filters."""

_PAGE_SIZE = 500


class NotFoundError(CloudError):
    """Linode knows no such object."""


class Linode:
    def __init__(
        self,
        send: Send,
        account: Account,
        secrets: Secrets,
        caller: Caller,
        dns: "Linode | None" = None,
    ) -> None:
        self._send = send
        self._foreseen: dict[str, list[Body]] = {}
        self.account, self.secrets, self.caller = account, secrets, caller
        self.dns: Linode = dns or self
        """For domains, which may have a token of their own."""

    def foresee(self, path: str, items: list[Body]) -> None:
        """Note a list that came inside another reply. It saves the next request for it, once."""
        self._foreseen[path] = items

    def all(self, path: str, filters: Body | None = None) -> list[Body]:
        """Return the items of every page."""
        if (foreseen := self._foreseen.pop(path, None)) is not None:
            return foreseen
        items: list[Body] = []
        page = pages = 1
        while page <= pages:
            reply = self.get(f"{path}?page={page}&page_size={_PAGE_SIZE}", filters)
            if "data" not in reply:
                raise CloudError(f"Linode's reply to GET {path} is not a list")
            items += reply["data"]
            page, pages = page + 1, reply.get("pages", 1)
        return items

    def get(self, path: str, filters: Body | None = None) -> Body:
        return self.caller.read(partial(self._send, "get", path, None, filters))

    def create(self, path: str, body: Body) -> Body:
        """A POST that is never repeated, since that could make a second object."""
        return self.caller.create(partial(self._send, "post", path, body, None))

    def post(self, path: str, body: Body) -> Body:
        """A POST that does no harm if it is done twice."""
        return self.caller.write(partial(self._send, "post", path, body, None))

    def put(self, path: str, body: Body) -> Body:
        return self.caller.write(partial(self._send, "put", path, body, None))

    def delete(self, path: str) -> None:
        with suppress(NotFoundError):
            self.caller.write(partial(self._send, "delete", path, None, None))


def connect(account: Account, secrets: Secrets, caller: Caller) -> Linode:
    token, dns_token = _tokens(account, secrets)
    try:
        from reconciler.drivers.cloud.linode.transport import Transport
    except ModuleNotFoundError as error:
        raise missing_extra("linode", error.name) from None
    dns = Linode(Transport(dns_token).send, account, secrets, caller) if dns_token else None
    return Linode(Transport(token, caller).send, account, secrets, caller, dns)


def _tokens(account: Account, secrets: Secrets) -> tuple[str, str]:
    """A Secret that is named but unusable is an error: the operator's token never stands in."""
    if not account.secret:
        if not (token := _token(os.environb.get(b"LINODE_TOKEN", b""), "LINODE_TOKEN")):
            raise CloudError("there is no Linode token: set LINODE_TOKEN, or give a credentialsRef")
        return token, ""
    source = f"the Secret {account.namespace}/{account.secret}"
    data = secrets.read(account.namespace, account.secret)
    if data is None:
        raise CloudError(f"{source} is not found: put it in --secrets-dir, or commit it with SOPS")
    if not (token := _token(data.get("apiToken", b""), f"apiToken of {source}")):
        raise CloudError(f"{source} has no apiToken")
    return token, _token(data.get("dnsToken", b""), f"dnsToken of {source}")


def _token(value: bytes, source: str) -> str:
    """Refuse what cannot be a header here, since the HTTP library's complaint would quote it."""
    if not re.fullmatch(rb"[!-~]*", value.strip()):
        raise CloudError(f"{source} is not a token: it must be one word of ASCII")
    return value.strip().decode()
