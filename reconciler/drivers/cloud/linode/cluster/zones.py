"""The records of one DNS name, one value at a time, whoever hosts the zone."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from reconciler.drivers.cloud.calls import CloudError
from reconciler.drivers.cloud.linode.client import Linode

_LINODE_TTLS = (
    *(30, 120, 300, 3600, 7200, 14400, 28800, 57600),
    *(86400, 172800, 345600, 604800, 1209600, 2419200),
)
_DOCUMENTED_LEAST_TTL = 300


class Entry(NamedTuple):
    type: str
    target: str
    ttl: int


class Name(ABC):
    def __init__(self, client: Linode, zone: str, subdomain: str) -> None:
        self.client, self.zone, self.subdomain = client, zone, subdomain
        self.host = f"{subdomain}.{zone}"

    @abstractmethod
    def entries(self) -> dict[str, Entry]:
        """Return them by id, whoever made them."""

    @abstractmethod
    def add(self, entry: Entry) -> None: ...

    @abstractmethod
    def change(self, id_: str, entry: Entry) -> None:
        """Where the value is the id, another value only removes the old one: the rest is `add`."""

    @abstractmethod
    def remove(self, id_: str) -> None: ...

    @staticmethod
    def rounded(ttl: int) -> int:
        return ttl

    @staticmethod
    def keeps(wanted_ttl: int, found_ttl: int) -> bool:
        return wanted_ttl == found_ttl


class LinodeName(Name):
    def entries(self) -> dict[str, Entry]:
        return {
            str(record["id"]): Entry(record["type"], record["target"], record["ttl_sec"])
            for record in self.client.dns.all(self._records(), {"name": self.subdomain})
            if record["name"].lower() == self.subdomain
        }

    def add(self, entry: Entry) -> None:
        body = {"target": entry.target, "ttl_sec": entry.ttl}
        self.client.dns.create(self._records(), {"type": entry.type, "name": self.subdomain} | body)

    def change(self, id_: str, entry: Entry) -> None:
        body = {"target": entry.target, "ttl_sec": entry.ttl}
        self.client.dns.put(f"{self._records()}/{id_}", body)

    def remove(self, id_: str) -> None:
        self.client.dns.delete(f"{self._records()}/{id_}")

    @staticmethod
    def rounded(ttl: int) -> int:
        return next((step for step in _LINODE_TTLS if step >= ttl), _LINODE_TTLS[-1])

    @staticmethod
    def keeps(wanted_ttl: int, found_ttl: int) -> bool:
        """Linode may keep a TTL that is under its documented least, or may raise it to that."""
        return found_ttl in (wanted_ttl, max(wanted_ttl, _DOCUMENTED_LEAST_TTL))

    def _records(self) -> str:
        for domain in self.client.dns.all("/domains", {"domain": self.zone}):
            if domain["domain"].lower() == self.zone:
                return f"/domains/{domain['id']}/records"
        raise CloudError(
            f"there is no zone {self.zone} at Linode that this token sees. "
            "Create it, or correct dnsRootDomain"
        )
