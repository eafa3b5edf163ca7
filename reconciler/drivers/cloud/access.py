"""The engine's way to the clouds: bounded concurrency, and listings that objects share."""

import asyncio
import json
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, NamedTuple, TypeVar

from reconciler.drivers.cloud.calls import Caller, UncertainError
from reconciler.drivers.cloud.objects import Account, Desired, Found, Record
from reconciler.drivers.cloud.provider import Place
from reconciler.drivers.cloud.providers import provider_named, type_of
from reconciler.drivers.secrets import SecretError, Secrets

Result = TypeVar("Result")


class Listing:
    def __init__(self, found: Sequence[Found] = ()) -> None:
        self.by_id: dict[str, Found] = {each.id: each for each in found}
        self.by_mark: dict[str, Found] = {
            mark: each for each in reversed(found) for mark in each.marks
        }
        self.by_name: dict[str, Found] = {each.name: each for each in reversed(found)}

    def ours(self, record: Record) -> Found | None:
        if record.id is not None:
            return self.by_id.get(record.id)
        if type_of(record).is_marked:
            return self.by_mark.get(record.mark)
        return self.by_name.get(record.name)


class _Fetch(NamedTuple):
    started: float
    listing: "asyncio.Task[Listing]"


class Access:
    def __init__(self, secrets: Secrets, may_write: Callable[[], bool], concurrency: int) -> None:
        self._secrets, self._may_write = secrets, may_write
        self._threads = ThreadPoolExecutor(concurrency)
        self._clients: dict[Account, object] = {}
        self._callers: dict[Account, Caller] = {}
        self._fetches: dict[tuple[object, ...], _Fetch] = {}
        self._turns: dict[tuple[object, ...], asyncio.Lock] = defaultdict(asyncio.Lock)

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)
        for client in self._clients.values():
            if hasattr(client, "close"):
                client.close()

    def tenant(self, account: Account) -> str | None:
        return self._callers[account].tenant if account in self._callers else None

    async def call(
        self, account: Account, method: Callable[..., Result], *arguments: Any
    ) -> Result:
        try:
            if account not in self._clients:
                connect = provider_named(account.provider).connect
                self._callers[account] = Caller(self._may_write)
                self._clients[account] = connect(account, self._secrets, self._callers[account])
            call = partial(method, self._clients[account], *arguments)
            return await asyncio.get_running_loop().run_in_executor(self._threads, call)
        except SecretError as error:
            raise UncertainError(str(error)) from None  # it may have come after a request
        except (LookupError, TypeError, ValueError) as error:
            # One odd reply must not stop the other objects. The error's text could quote a secret.
            name = f"{method.__qualname__}: {type(error).__name__}"
            raise UncertainError(f"the cloud's reply was not as expected ({name})") from error

    async def listing(self, subject: Desired | Record, place: Place, since: float = 0) -> Listing:
        """Return a listing that began after `since`. All who ask meanwhile get the same one."""
        where = json.dumps(type_of(subject).listing_key(place), sort_keys=True)
        key = subject.account, subject.ref.type, where
        fetch = self._fetches.get(key)
        if fetch is None or fetch.started < since:
            async with self._turns[key]:
                fetch = self._fetches.get(key)
                if fetch is None or fetch.started < since:
                    task = asyncio.create_task(self._list(subject, place))
                    fetch = self._fetches[key] = _Fetch(time.monotonic(), task)
                    await asyncio.wait([task])
        return await fetch.listing

    async def _list(self, subject: Desired | Record, place: Place) -> Listing:
        return Listing(await self.call(subject.account, type_of(subject).list, place))
