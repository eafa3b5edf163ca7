"""What the agent and the plugin share: which addresses may be handed out, and who has them.

It is an SQLite database, and each use is one transaction under its write lock. So an ADD comes
either before the update that brings a release, and then holds that release up, or after it, and is
then refused. A transaction that changes nothing writes nothing.

Claims and networks are spelled `namespace/name`, or `name` when they are cluster-wide.
"""

import os
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from typing import Any, NamedTuple

from reconciler.drivers.node.cni.sandbox import Sandbox

FILE = "workloads.db"
_LOCK_SECONDS = 30
_SCHEMA = (
    "TABLE IF NOT EXISTS offers (claim PRIMARY KEY, network, refusal, ip, prefix, routes)",
    "TABLE IF NOT EXISTS assigned (ip, network, release, PRIMARY KEY (ip, network, release))",
    "TABLE IF NOT EXISTS poolless (network PRIMARY KEY)",
    "TABLE IF NOT EXISTS configs (path PRIMARY KEY)",
    "TABLE IF NOT EXISTS attachments (container, ifname, config, added_to, claim, network, ip,"
    " prefix, routes, path, inode, boot, view, PRIMARY KEY (container, ifname))",
    "INDEX IF NOT EXISTS attachments_by_ip ON attachments (ip)",
)


class Offer(NamedTuple):
    """The answer to a container that names a claim: a refusal, or else an address."""

    claim: str
    network: str
    refusal: str = ""
    ip: str = ""
    prefix: int = 0
    routes: str = "[]"
    """JSON, as a CNI result has them."""


class Assigned(NamedTuple):
    """An address that this node answers for."""

    ip: str
    network: str
    release: str
    """The token to report once no container has the address. Empty until it is asked back."""


class Attachment(NamedTuple):
    """An address that a container has."""

    container: str
    ifname: str
    config: str
    """The name of the CNI configuration."""
    added_to: str
    """The network by the name that the runtime knows, while `network` follows renames."""
    claim: str
    network: str
    ip: str
    prefix: int
    routes: str
    sandbox: Sandbox


def exists(state_dir: str) -> bool:
    return os.path.exists(os.path.join(state_dir, FILE))


@contextmanager
def locked(state_dir: str) -> Iterator["LocalCopy"]:
    path = os.path.join(state_dir, FILE)
    with closing(sqlite3.connect(path, _LOCK_SECONDS, isolation_level=None)) as database:
        # A release that was reported must not come undone in a power cut.
        database.execute("PRAGMA synchronous = EXTRA")
        database.execute("BEGIN IMMEDIATE")
        for definition in _SCHEMA:
            database.execute(f"CREATE {definition}")
        yield LocalCopy(database)
        database.commit()


class LocalCopy:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._run = database.execute

    def offer(self, claim: str) -> Offer | None:
        row = self._run("SELECT * FROM offers WHERE claim = ?", (claim,)).fetchone()
        return Offer(*row) if row else None

    def assigned(self) -> set[Assigned]:
        return {Assigned(*row) for row in self._run("SELECT * FROM assigned")}

    def poolless(self) -> set[str]:
        return {network for (network,) in self._run("SELECT * FROM poolless")}

    def configs(self) -> set[str]:
        """The paths of the CNI configurations that the agent wrote."""
        return {path for (path,) in self._run("SELECT * FROM configs")}

    def attachments(self, **equal: str) -> list[Attachment]:
        """Return the attachments that have the given values, and forget those that are void."""
        conditions = "".join(f" AND {column} = :{column}" for column in equal)
        live = []
        for row in self._run(f"SELECT * FROM attachments WHERE 1{conditions}", equal).fetchall():
            attachment = Attachment._make((*row[:-4], Sandbox(*row[-4:])))
            if attachment.sandbox.is_gone(attachment.ip):
                self.detach(attachment)
            else:
                live.append(attachment)
        return live

    def holder(self, network: str, ip: str) -> Attachment | None:
        """Find who has an address. One whose network we lost track of may be on any."""
        for attachment in self.attachments(ip=ip):
            if attachment.network == network or not self._is_assigned(attachment):
                return attachment
        return None

    def attach(self, attachment: Attachment) -> None:
        self._put("attachments", (*attachment[:-1], *attachment.sandbox))

    def detach(self, attachment: Attachment) -> None:
        self._run("DELETE FROM attachments WHERE container = ? AND ifname = ?", attachment[:2])

    def set_offers(self, offers: Iterable[Offer]) -> None:
        self._replace("offers", offers)

    def set_assigned(self, assigned: set[Assigned]) -> None:
        """Replace what this node answers for, and carry attachments over renames of networks.

        An assignment stays for as long as a container has its address. So if one has left, and
        the same address has come on one other network, that is the same network by a new name.
        This holds even if the node never saw the revision that said so.
        """
        known = {(former.ip, former.network) for former in self.assigned()}
        current = {(new.ip, new.network) for new in assigned}
        departures, arrivals = known - current, defaultdict(list)
        for ip, network in current - known:
            arrivals[ip].append(network)
        self._replace("assigned", assigned)
        for attachment in self.attachments():
            heirs = arrivals[attachment.ip]
            if (attachment.ip, attachment.network) in departures and len(heirs) == 1:
                self.attach(attachment._replace(network=heirs[0]))

    def set_poolless(self, networks: Iterable[str]) -> None:
        self._replace("poolless", zip(networks))

    def set_configs(self, paths: Iterable[str]) -> None:
        self._replace("configs", zip(paths))

    def _is_assigned(self, attachment: Attachment) -> bool:
        query = "SELECT 1 FROM assigned WHERE ip = ? AND network = ?"
        return bool(self._run(query, (attachment.ip, attachment.network)).fetchone())

    def _replace(self, table: str, rows: Iterable[tuple[Any, ...]]) -> None:
        """Make a table hold these rows, and touch only those that differ."""
        present = {row[1:]: row[0] for row in self._run(f"SELECT rowid, * FROM {table}")}
        wanted = set(rows)
        for row in present.keys() - wanted:
            self._run(f"DELETE FROM {table} WHERE rowid = ?", (present[row],))
        for row in wanted - present.keys():
            self._put(table, row)

    def _put(self, table: str, row: tuple[Any, ...]) -> None:
        self._run(f"REPLACE INTO {table} VALUES ({', '.join('?' * len(row))})", row)
