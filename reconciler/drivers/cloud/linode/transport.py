"""One request through Linode's SDK, with each failure put as the retry policy needs it."""

import hashlib
import math
import os
import time
from collections.abc import Mapping
from functools import partial

from linode_api4 import ApiError, LinodeClient
from requests import RequestException, Response
from requests.adapters import HTTPAdapter

from reconciler.core.resource import Body
from reconciler.drivers.cloud.calls import (
    TIMEOUT,
    BusyError,
    Caller,
    CloudError,
    ThrottledError,
    UncertainError,
)
from reconciler.drivers.cloud.linode.client import NotFoundError

_URL = "https://api.linode.com/v4"
_CONNECTIONS = 256
"""The most that are kept open. They are opened only as threads need them."""
_LONGEST_MESSAGE = 500


class Transport:
    def __init__(self, token: str, caller: Caller | None = None) -> None:
        url = (os.environ.get("RECONCILER_LINODE_URL") or _URL).rstrip("/")
        self._token = token
        self._sdk = LinodeClient(token, base_url=url, user_agent="reconciler", retry=False)
        session = self._sdk.session
        for scheme in ("https://", "http://"):
            session.mount(scheme, HTTPAdapter(pool_maxsize=_CONNECTIONS))
        session.request = partial(session.request, timeout=TIMEOUT)
        # Proxies and trust are looked up once, and a .netrc cannot displace the token.
        settings = session.merge_environment_settings(url, {}, None, None, None)
        session.proxies, session.verify = settings["proxies"], settings["verify"]
        session.trust_env = False
        if caller:
            session.hooks["response"].append(partial(_note_tenant, caller))

    def send(self, method: str, path: str, body: Body | None, filters: Body | None) -> Body:
        try:
            return getattr(self._sdk, method)(path, data=body, filters=filters) or {}
        except ApiError as error:
            raise self._classified(error) from None
        except RequestException as error:
            cause = type(error).__name__  # its text may quote a proxy's password
            raise UncertainError(
                f"no usable reply from Linode to {method.upper()} {path}: {cause}"
            ) from None

    def _classified(self, error: ApiError) -> CloudError:
        said = " ".join(str(error).replace(self._token, "(token)").split())
        message = f"Linode answered {said[:_LONGEST_MESSAGE]}"
        if error.status == 429:
            return ThrottledError(message, _retry_after(error.response.headers))
        if error.status == 408 or error.status >= 500:
            return UncertainError(message)
        if error.status == 404:
            return NotFoundError(message)
        if error.status == 400 and any("busy" in reason.lower() for reason in error.errors):
            return BusyError(message)
        return CloudError(message)


def _note_tenant(caller: Caller, response: Response, **_: object) -> None:
    if customer := response.headers.get("X-Customer-UUID"):
        caller.tenant = hashlib.sha256(customer.encode()).hexdigest()[:12]


def _retry_after(headers: Mapping[str, str]) -> str | None:
    reset = headers.get("X-RateLimit-Reset", "")
    if "Retry-After" in headers or not reset.isdecimal():
        return headers.get("Retry-After")
    return str(max(0, math.ceil(int(reset) - time.time())))
