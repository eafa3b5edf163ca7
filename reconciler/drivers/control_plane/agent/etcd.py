"""The etcd cluster, through the JSON gateway that each member has on its client port."""

import base64
import socket
import ssl
import tempfile
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple, TypeVar

import httpx
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, rsa

from reconciler.core.resource import Body
from reconciler.drivers.control_plane.agent import pem
from reconciler.drivers.control_plane.agent.authorities import Authorities
from reconciler.drivers.control_plane.agent.setbacks import NotYetError
from reconciler.kinds.own_control_plane import Member
from reconciler.kinds.own_nodes import EtcdView

Item = TypeVar("Item")

_CLIENT_PORT, _PEER_PORT = 2379, 2380
_TIMEOUT = 5
"""Longer than an election, so that a member is not taken for down because of one."""

_NO_CHECK_TIME = 0x200000
"""OpenSSL's flag. A cluster whose certificates have run out must still be seen, to be mended."""


class Seat(NamedTuple):
    """A member, as the cluster lists it."""

    id: str
    name: str
    """Empty until it has started once."""
    peer_url: str
    is_learner: bool

    @property
    def address(self) -> str:
        return httpx.URL(self.peer_url).host


class Roster(NamedTuple):
    cluster: str = ""
    seats: Sequence[Seat] = ()

    @property
    def voters(self) -> list[Seat]:
        return [seat for seat in self.seats if not seat.is_learner]

    def seat_of(self, node: Member) -> Seat | None:
        return next((seat for seat in self.seats if seat.address == node.address), None)


class Etcd:
    def __init__(
        self, nodes: Sequence[Member], node: Member, authorities: Authorities, scratch: Path
    ) -> None:
        self._nodes, self._node = nodes, node
        self._client = httpx.Client(verify=_tls(authorities, scratch), trust_env=False)

    def close(self) -> None:
        self._client.close()

    def call(self, path: str, request: Body, address: str = "", timeout: float = _TIMEOUT) -> Body:
        """Ask the member at an address, or else this node's."""
        return self._send("POST", address or self._node.address, f"/v3/{path}", request, timeout)

    def _send(
        self,
        method: str,
        host: str,
        path: str,
        request: Body | None = None,
        timeout: float = _TIMEOUT,
    ) -> Body:
        url = httpx.URL(scheme="https", host=host, port=_CLIENT_PORT, path=path)
        try:
            response = self._client.request(method, url, json=request, timeout=timeout)
            answer: Body = response.json()
        except (httpx.HTTPError, ssl.SSLError, ValueError):
            raise NotYetError(f"etcd at {host} does not answer") from None
        if not response.is_success:
            raise NotYetError(f"etcd at {host} said: {answer.get('message')}")
        return answer

    def roster(self) -> Roster:
        """The largest that any node gives: one that lost its data may be a cluster by itself."""
        answers = _gather(
            lambda node: self.call("cluster/member/list", {}, node.address), self._nodes
        )
        rosters = (_roster(answer) for answer in answers if answer)
        return max(rosters, key=lambda roster: len(roster.seats), default=Roster())

    def view(self, has_etcd: bool) -> EtcdView:
        roster = self.roster()
        if not roster.seats:
            return self._view_without_gateway() if has_etcd else EtcdView()
        names = {node.address: node.name for node in self._nodes}
        voters = {seat: names.get(seat.address, seat.address) for seat in roster.voters}
        statuses = _gather(self._status_after_read, voters)
        healthy = {
            seat: status
            for seat, status in zip(voters, statuses, strict=True)
            if status and status["header"]["cluster_id"] == roster.cluster
        }
        leaders = (
            voters[seat] for seat, status in healthy.items() if status.get("leader") == seat.id
        )
        return EtcdView(
            voters=sorted(voters.values()),
            healthy=sorted(voters[seat] for seat in healthy),
            leader=next(leaders, None),
        )

    def values(self, prefix: str) -> list[bytes]:
        span = {"key": _base64(prefix.encode()), "range_end": _base64(prefix.encode() + b"\xff")}
        return [
            base64.b64decode(each["value"]) for each in self.call("kv/range", span).get("kvs", ())
        ]

    def put(self, key: str, value: bytes) -> None:
        self.call("kv/put", {"key": _base64(key.encode()), "value": _base64(value)})

    def _view_without_gateway(self) -> EtcdView:
        """A member's gateway stops when its certificate runs out, though the member may not."""
        answers = _gather(lambda node: self._send("GET", node.address, "/health"), self._nodes)
        healthy = [node.name for node, answer in zip(self._nodes, answers, strict=True) if answer]
        return EtcdView(voters=[node.name for node in self._nodes], healthy=healthy)

    def _status_after_read(self, seat: Seat) -> Body:
        self.call("kv/range", {"key": _base64(b"health")}, seat.address)
        return self.call("maintenance/status", {}, seat.address)


def peer_url(node: Member) -> str:
    return str(httpx.URL(scheme="https", host=node.address, port=_PEER_PORT))


def is_listening(node: Member) -> bool:
    try:
        socket.create_connection((node.address, _CLIENT_PORT), _TIMEOUT).close()
    except OSError:
        return False
    return True


def _roster(answer: Body) -> Roster:
    seats = [
        Seat(each["ID"], each.get("name", ""), each["peerURLs"][0], each.get("isLearner", False))
        for each in answer["members"]
    ]
    return Roster(answer["header"]["cluster_id"], seats)


def _gather(ask: Callable[[Item], Body], items: Iterable[Item]) -> list[Body | None]:
    """Ask all at once, so that those which are down cost one timeout between them."""
    with ThreadPoolExecutor(16) as pool:
        asked = [pool.submit(ask, item) for item in items]
    return [None if isinstance(each.exception(), NotYetError) else each.result() for each in asked]


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


def _tls(authorities: Authorities, scratch: Path) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_verify_locations(cadata=pem.bundle(authorities.chains["etcd/ca"]).decode())
    context.verify_flags |= _NO_CHECK_TIME
    with tempfile.NamedTemporaryFile(dir=scratch) as file:
        file.write(_pass_for_an_hour(authorities))
        file.flush()
        context.load_cert_chain(file.name)
    return context


def _pass_for_an_hour(authorities: Authorities) -> bytes:
    """A client certificate of our own, since the node's may be absent, or what needs mending."""
    key, now, hour = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC), timedelta(hours=1)
    signer = serialization.load_pem_private_key(authorities.key("etcd/ca"), None)
    assert isinstance(signer, rsa.RSAPrivateKey | ec.EllipticCurvePrivateKey)
    certificate = x509.CertificateBuilder(
        issuer_name=authorities.signer("etcd/ca").subject,
        subject_name=x509.Name.from_rfc4514_string("CN=reconciler"),
        public_key=key.public_key(),
        serial_number=x509.random_serial_number(),
        not_valid_before=now - hour,
        not_valid_after=now + hour,
    ).sign(signer, hashes.SHA256())
    private = key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    return pem.bundle([certificate]) + private
