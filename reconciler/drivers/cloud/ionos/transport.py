"""One request through the IONOS SDK, with each failure put as the retry policy needs it.

This uses the layer below the SDK's `ApiClient`, which would repeat even a POST.
"""

import json
import os

from ionoscloud import ApiException, Configuration
from ionoscloud.rest import RESTClientObject
from urllib3.exceptions import HTTPError

from reconciler.core.resource import Body
from reconciler.drivers.cloud.calls import TIMEOUT, CloudError, ThrottledError, UncertainError
from reconciler.drivers.cloud.ionos.client import NotFoundError, Reply

_URL = "https://api.ionos.com/cloudapi/v6"
_CONNECTIONS = 256
"""The most that are kept open. They are opened only as threads need them."""
_LONGEST_MESSAGE = 500


class Transport:
    def __init__(self, authorization: str) -> None:
        self._url = (os.environ.get("RECONCILER_IONOS_URL") or _URL).rstrip("/")
        self._authorization = authorization
        configuration = Configuration(host=self._url)
        configuration.retries = False
        self._sdk = RESTClientObject(configuration, maxsize=_CONNECTIONS)

    def send(
        self, method: str, path: str, body: Body | None = None, accept: str = "application/json"
    ) -> Reply:
        headers = {
            "Accept": accept,
            "Authorization": self._authorization,
            "User-Agent": "reconciler",
        }
        request = f"{method} {path.partition('?')[0]}"
        try:
            # Without preloading, the SDK does not log the reply, which may be a kubeconfig.
            reply = self._sdk.request(
                method,
                self._url + path,
                headers=headers,
                body=body,
                _preload_content=False,
                _request_timeout=TIMEOUT,
            )
            return Reply(reply.data, reply.headers.get("Location", ""))
        except ApiException as error:
            raise self._classified(error, request) from None
        except HTTPError as error:
            cause = type(error).__name__  # its text may quote a proxy's password
            raise UncertainError(f"no usable reply from IONOS to {request}: {cause}") from None

    def _classified(self, error: ApiException, request: str) -> CloudError:
        if not error.status:
            return UncertainError(f"no usable reply from IONOS to {request}: TLS failed")
        said = _complaint(error).replace(self._authorization.split()[1], "(credentials)")
        message = f"IONOS answered {error.status} to {request}: {said[:_LONGEST_MESSAGE]}"
        if error.status == 429:
            return ThrottledError(message, error.headers.get("Retry-After"))
        if error.status == 408 or error.status >= 500:
            return UncertainError(message)
        return NotFoundError(message) if error.status == 404 else CloudError(message)


def _complaint(error: ApiException) -> str:
    try:
        said = "; ".join(each["message"] for each in json.loads(error.body)["messages"])
    except (KeyError, TypeError, ValueError):
        said = str(error.reason)
    return " ".join(said.split())
