"""Yandex Cloud: Compute instances, their operations, and IAM tokens."""

from contextlib import contextmanager
from typing import NamedTuple

import jwt

from tests.simulators.server import Reply
from tests.simulators.simulator import Simulator
from tests.simulators.yandex.compute import Compute
from tests.simulators.yandex.rules import SUBNETS, RefusalError, require
from tests.simulators.yandex.server import as_json, message_of, serving
from yandex.cloud.compute.v1.instance_pb2 import Instance
from yandex.cloud.iam.v1.iam_token_service_pb2 import CreateIamTokenResponse

TOKEN = "t1.simulated-iam-token"
_AUDIENCE = "https://iam.api.cloud.yandex.net/iam/v1/tokens"
_ROUTES = {
    "/InstanceService/List": Compute.list,
    "/InstanceService/Get": Compute.get,
    "/InstanceService/Create": Compute.create,
    "/InstanceService/Delete": Compute.delete,
    "/InstanceService/Start": Compute.start,
    "/InstanceService/Update": Compute.update,
    "/OperationService/Get": Compute.get_operation,
}


class Bounds(NamedTuple):
    """For each zone. An instance counts until it is gone, and is available only while it runs."""

    least_running: int
    most: int


class Yandex(Simulator):
    services = ("grpc",)
    start_method = "forkserver"
    """gRPC does not work in a fork of a process that has used it."""

    def __init__(self):
        super().__init__()
        self.compute = Compute()
        self.tokens = {TOKEN}
        self.public_keys = {}
        """Of service accounts, in PEM, by the key's id."""
        self.bounds = None
        """A write that leaves them fails the test."""
        self._replays = {}

    @contextmanager
    def running(self):
        with serving(self._respond) as self.urls["grpc"]:
            yield self
        assert not self.crashes, self.crashes[0]

    def environment(self):
        return {"RECONCILER_YANDEX_URL": self.urls["grpc"], "YC_TOKEN": TOKEN}

    def instances(self, zone=None):
        return [each for each in self.compute.instances.values() if zone in (None, each.zone_id)]

    def error(self, status):
        return Reply(status, b"A simulated fault")

    def answer(self, request):
        try:
            return Reply(200, as_json(self._carry_out(request, message_of(request))))
        except RefusalError as refusal:
            return Reply(refusal.status, str(refusal).encode())

    def _carry_out(self, request, message):
        if request.path == "/IamTokenService/Create":
            return self._issue_token(message)
        bearers = {f"Bearer {token}" for token in self.tokens}
        require(request.headers.get("authorization") in bearers, "The token is invalid", 401)
        require(request.path in _ROUTES, f"{request.path} is not simulated", 501)
        if request.is_write:
            return self._write(request, message)
        self.compute.poll()
        return _ROUTES[request.path](self.compute, message)

    def _write(self, request, message):
        key = request.headers.get("idempotency-key")
        if key and (request.path, key) in self._replays:
            return self._replays[request.path, key]
        before = {zone: self._headcount(zone) for zone in SUBNETS}
        operation = self._replays[request.path, key] = _ROUTES[request.path](self.compute, message)
        if self.bounds:
            for zone in SUBNETS:
                self._check_bounds(request, zone, before[zone])
        return operation

    def _headcount(self, zone):
        statuses = [instance.status for instance in self.instances(zone)]
        return Bounds(statuses.count(Instance.RUNNING), len(statuses))

    def _check_bounds(self, request, zone, before):
        """A write is not to blame for a zone that was out of bounds and that it made no worse."""
        running, total = self._headcount(zone)
        has_too_few = running < min(self.bounds.least_running, before.least_running)
        if has_too_few or total > max(self.bounds.most, before.most):
            self.crashes.append(
                f"{request} left {running} of {total} running in {zone}, outside {self.bounds}"
            )

    def _issue_token(self, message):
        try:
            key = self.public_keys[jwt.get_unverified_header(message.jwt)["kid"]]
            # Tests set the client's clock, so the times are required and not compared.
            checks = {"require": ["iss", "iat", "exp"], "verify_iat": False, "verify_exp": False}
            claims = jwt.decode(message.jwt, key, ["PS256"], checks, audience=_AUDIENCE)
        except (KeyError, jwt.InvalidTokenError):
            raise RefusalError(401, "The JWT is invalid") from None
        require(claims["exp"] - claims["iat"] <= 3600, "The JWT lives for more than an hour")
        self.tokens.add(token := f"t1.issued-{len(self.tokens)}")
        response = CreateIamTokenResponse(iam_token=token)
        response.expires_at.FromSeconds(int(claims["iat"]) + 12 * 3600)
        return response
