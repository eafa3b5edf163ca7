"""HTTP as forges speak it: paging, rate limits and bounded retries.

Every request carries the token, so none leaves the API's origin, whatever a link or redirect says.
"""

import re
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any, TypeVar

import httpx

from reconciler.reports.findings import printable
from reconciler.reports.forges.forge import (
    Access,
    ForgeError,
    RefusedError,
    UnconfirmedError,
)
from reconciler.reports.words import clipped

T = TypeVar("T")

TIMEOUT = 15
"""Seconds of silence after which a request is given up."""
_PAUSES = (1, 3)
_LONGEST_WAIT = 90
"""Seconds that one request may spend waiting, in all."""
_UNSTATED_WAIT = 60
_MOST_REDIRECTS = 5
_MOST_PAGES = 200


class _UnservedError(ForgeError):
    """The request was not carried out, and may be sent again."""

    def __init__(self, message: str, wait: float = 0) -> None:
        super().__init__(message)
        self.wait = wait


class Api:
    def __init__(self, access: Access, headers: Mapping[str, str]) -> None:
        if not re.fullmatch("[!-~]+", access.token):
            raise ForgeError("the token is empty, or holds a space or a character outside ASCII")
        self._token = access.token
        self._barred_until = 0.0
        self._headers = {"User-Agent": "gitops-reconciler", **headers}
        try:
            self._root = httpx.URL(f"{access.api_url.rstrip('/')}/")
        except httpx.InvalidURL:
            raise ForgeError("the address of the API is not a URL") from None

    def read(self, path: str, pick: Callable[[Any], T], query: object = None) -> T:
        """Return what `pick` takes from the answer. A `query` is posted."""
        return self._picked(self._request("POST" if query else "GET", path, query), pick)

    def read_pages(self, path: str, pick: Callable[[Any], T]) -> Iterator[T]:
        for _ in range(_MOST_PAGES):
            response = self._request("GET", path)
            yield from self._picked(response, lambda page: [pick(item) for item in page])
            if "next" not in response.links:
                return
            path = response.links["next"]["url"]
        raise ForgeError(f"a list goes on for more than {_MOST_PAGES} pages")

    def write(self, method: str, path: str, body: object, *, is_repeatable: bool = True) -> None:
        self._request(method, path, body, is_repeatable)

    def _request(
        self, method: str, path: str, body: object = None, is_repeatable: bool = True
    ) -> httpx.Response:
        if (barred := self._barred_until - time.time()) > 0:
            raise ForgeError(self._rate_limited(barred))
        waited = 0.0
        for pause in _PAUSES:
            try:
                return self._attempt(method, path, body)
            except _UnservedError as error:
                wait = max(pause, error.wait)
                if waited + wait > _LONGEST_WAIT:
                    self._barred_until = time.time() + error.wait  # asking on can earn a ban
                    raise
            except UnconfirmedError:
                wait = pause
                if not is_repeatable:
                    raise
            time.sleep(wait)
            waited += wait
        return self._attempt(method, path, body)

    def _attempt(self, method: str, path: str, body: object) -> httpx.Response:
        try:
            response = self._follow(method, path, body)
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            raise _UnservedError(self._line(f"cannot be reached: {error}")) from None
        except (httpx.HTTPError, httpx.InvalidURL, OSError) as error:
            raise UnconfirmedError(self._line(f"did not answer: {error}")) from None
        if response.is_success:
            return response
        if (wait := _rate_limit_wait(response)) is not None:
            raise _UnservedError(self._rate_limited(wait), wait)
        answer = self._line(f"answered {response.status_code} {_complaint(response)}")
        if response.status_code == httpx.codes.CONFLICT:  # another update of a status is under way
            raise _UnservedError(answer)
        raise (UnconfirmedError if response.is_server_error else RefusedError)(answer)

    def _follow(self, method: str, path: str, body: object) -> httpx.Response:
        """A renamed repository redirects. httpx would turn a redirected write into a GET."""
        url = self._root.join(path)
        for _ in range(_MOST_REDIRECTS):
            if (url.scheme, url.netloc) != (self._root.scheme, self._root.netloc):
                elsewhere = f"{url.scheme}://{url.netloc.decode()}"
                raise ForgeError(self._line(f"points to {elsewhere}, which gets no token"))
            response = httpx.request(method, url, json=body, headers=self._headers, timeout=TIMEOUT)
            if not response.has_redirect_location:
                return response
            url = url.join(response.headers["location"])
        raise ForgeError(self._line("redirects in a circle"))

    def _picked(self, response: httpx.Response, pick: Callable[[Any], T]) -> T:
        try:
            return pick(response.json())
        except (ValueError, LookupError, TypeError):
            problem = f"gave an answer to {response.url.path} that is not the API's"
            raise ForgeError(self._line(problem)) from None

    def _rate_limited(self, seconds: float) -> str:
        return self._line(f"has a rate limit that lasts another {seconds / 60:.0f} min")

    def _line(self, problem: str) -> str:
        line = f"{self._root.host} {problem}".replace(self._token, "***")
        return clipped(printable(line), 300)


def _complaint(response: httpx.Response) -> str:
    with suppress(ValueError, LookupError, TypeError):
        return str(response.json()["message"]).removeprefix(f"{response.status_code} ")
    return response.reason_phrase


def _rate_limit_wait(response: httpx.Response) -> float | None:
    """Return the seconds to stay away, or None if this is no rate limit.

    GitHub answers 403 both to a token that lacks a right and to one that asks too often.
    """
    if response.status_code not in (httpx.codes.FORBIDDEN, httpx.codes.TOO_MANY_REQUESTS):
        return None
    headers = response.headers
    if (seconds := headers.get("retry-after", "")).isdecimal():
        return float(seconds)
    for prefix in ("x-ratelimit", "ratelimit"):
        reset = headers.get(f"{prefix}-reset", "")
        if headers.get(f"{prefix}-remaining") == "0" and reset.isdecimal():
            return max(0, float(reset) - time.time()) + 1
    is_limit = response.status_code != httpx.codes.FORBIDDEN or "rate limit" in response.text
    return _UNSTATED_WAIT if is_limit else None
