"""A DNS name at Akamai Edge DNS, where all the values of one type are written together."""

import os
import threading
from collections.abc import Callable
from ipaddress import IPv6Address

from reconciler.core.resource import Body
from reconciler.drivers.cloud.calls import (
    TIMEOUT,
    CloudError,
    ThrottledError,
    UncertainError,
    missing_extra,
)
from reconciler.drivers.cloud.linode.cluster.zones import Entry, Name

_CREDENTIALS = ("AKAMAI_CLIENT_TOKEN", "AKAMAI_CLIENT_SECRET", "AKAMAI_ACCESS_TOKEN")

_ONE_WRITER = threading.Lock()
"""A set is read and written back whole, so two writers at once would undo each other."""


class AkamaiName(Name):
    def entries(self) -> dict[str, Entry]:
        return {
            f"{each['type']} {value}": Entry(each["type"], value.strip('"'), each["ttl"])
            for each in self.client.caller.read(self._read_sets)
            for value in each["rdata"]
        }

    def add(self, entry: Entry) -> None:
        self._rewrite(entry.type, lambda values: values | {_value(entry)}, entry.ttl)

    def change(self, id_: str, entry: Entry) -> None:
        if id_ == f"{entry.type} {_value(entry)}":
            self.add(entry)
        else:
            self.remove(id_)

    def remove(self, id_: str) -> None:
        type_, _, value = id_.partition(" ")
        self._rewrite(type_, lambda values: values - {value})

    def _read_sets(self) -> list[Body]:
        path = f"{self.zone}/recordsets?showAll=true&search={self.host}"
        reply = _send("GET", path)
        return [_canonical(each) for each in reply["recordsets"] if each["name"] == self.host]

    def _rewrite(self, type_: str, edit: Callable[[set[str]], set[str]], ttl: int = 0) -> None:
        """Each attempt starts from what is there, so a repeat does no harm."""

        def attempt() -> None:
            before = next((each for each in self._read_sets() if each["type"] == type_), {})
            values = edit(set(before.get("rdata", [])))
            path = f"{self.zone}/names/{self.host}/types/{type_}"
            if values:
                body = {"name": self.host, "type": type_, "rdata": sorted(values)}
                _send("PUT" if before else "POST", path, body | {"ttl": ttl or before["ttl"]})
            elif before:
                _send("DELETE", path)

        with _ONE_WRITER:
            self.client.caller.write(attempt)


def _canonical(record_set: Body) -> Body:
    """Akamai writes out the zeros of an IPv6 address."""
    if record_set["type"] != "AAAA":
        return record_set
    return record_set | {"rdata": [str(IPv6Address(value)) for value in record_set["rdata"]]}


def _value(entry: Entry) -> str:
    return f'"{entry.target}"' if entry.type == "TXT" else entry.target


def _send(method: str, path: str, body: Body | None = None) -> Body:
    try:
        import requests
        from akamai.edgegrid import EdgeGridAuth
    except ModuleNotFoundError:
        raise missing_extra("linode", "edgegrid") from None
    if unset := [name for name in ("AKAMAI_HOST", *_CREDENTIALS) if not os.environ.get(name)]:
        raise CloudError(f"Akamai Edge DNS needs the operator to set {', '.join(unset)}")
    origin = os.environ.get("RECONCILER_AKAMAI_URL") or f"https://{os.environ['AKAMAI_HOST']}"
    auth = EdgeGridAuth(*(os.environ[name] for name in _CREDENTIALS))
    url = f"{origin.rstrip('/')}/config-dns/v2/zones/{path}"
    try:
        reply = requests.request(method, url, json=body, auth=auth, timeout=TIMEOUT)
        if reply.ok:
            return reply.json() if method == "GET" else {}
    except requests.RequestException as error:
        raise UncertainError(f"Akamai did not answer ({type(error).__name__})") from None
    message = f"Akamai answered {method} {path} with {reply.status_code} {reply.reason}"
    if reply.status_code == 429:
        raise ThrottledError(message, reply.headers.get("Retry-After"))
    if reply.status_code in (408, 409) or reply.status_code >= 500:
        raise UncertainError(message)
    if reply.status_code == 404:
        message += ". Create the zone, or correct dnsRootDomain"
    raise CloudError(message)
