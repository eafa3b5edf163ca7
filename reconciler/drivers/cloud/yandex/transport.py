"""One gRPC call with the SDK's stubs, with each failure put as the retry policy needs it.

The channels are made here because the SDK's own ask the public API for their endpoints.
"""

import os
import re
import threading
import time
from typing import Any

import grpc
import jwt
from google.protobuf.json_format import MessageToDict
from yandex.cloud.compute.v1 import instance_service_pb2
from yandex.cloud.compute.v1.instance_service_pb2_grpc import InstanceServiceStub
from yandex.cloud.iam.v1.iam_token_service_pb2 import CreateIamTokenRequest
from yandex.cloud.iam.v1.iam_token_service_pb2_grpc import IamTokenServiceStub
from yandex.cloud.operation.operation_service_pb2 import GetOperationRequest
from yandex.cloud.operation.operation_service_pb2_grpc import OperationServiceStub

from reconciler.core.resource import Body
from reconciler.drivers.cloud.calls import (
    TIMEOUT,
    BusyError,
    CloudError,
    ThrottledError,
    UncertainError,
)
from reconciler.drivers.cloud.objects import Operation
from reconciler.drivers.cloud.yandex.client import NotFoundError
from reconciler.drivers.cloud.yandex.credentials import AuthorizedKey

_SERVICES = ("compute", "operation", "iam")
_AUDIENCE = "https://iam.api.cloud.yandex.net/iam/v1/tokens"
_JWT_LIFE = 3600
_LONGEST_MESSAGE = 500
_OPTIONS = {
    "grpc.enable_retries": 0,
    "grpc.service_config_disable_resolution": 1,
    "grpc.use_local_subchannel_pool": 1,
    "grpc.initial_reconnect_backoff_ms": 200,
    "grpc.max_receive_message_length": 64 * 2**20,
    "grpc.primary_user_agent": "reconciler",
}
_ERRORS: dict[str, type[CloudError]] = {
    "NOT_FOUND": NotFoundError,
    "RESOURCE_EXHAUSTED": ThrottledError,
    **dict.fromkeys(("FAILED_PRECONDITION", "ABORTED"), BusyError),
    **dict.fromkeys(
        ("CANCELLED", "DATA_LOSS", "DEADLINE_EXCEEDED", "INTERNAL", "UNAVAILABLE", "UNKNOWN"),
        UncertainError,
    ),
}
_SHORTAGE = re.compile("quota|not enough", re.IGNORECASE)
"""It shares its code with throttling, but no pause cures it."""


class Transport:
    def __init__(self, credentials: str | AuthorizedKey) -> None:
        self._credentials = credentials
        self._exchanging = threading.Lock()
        self._channels = {service: _channel(service) for service in _SERVICES}
        self._instances = InstanceServiceStub(self._channels["compute"])
        self._operations = OperationServiceStub(self._channels["operation"])

    def close(self) -> None:
        for channel in self._channels.values():
            channel.close()

    def list(self, request: Body) -> Body:
        page = self._call(
            self._instances.List, instance_service_pb2.ListInstancesRequest(**request)
        )
        return dict(
            MessageToDict(
                page, always_print_fields_with_no_presence=True, preserving_proto_field_name=True
            )
        )

    def begin(self, method: str, request: Body, key: str) -> Operation | None:
        """Return the operation, unless it has succeeded already."""
        message = getattr(instance_service_pb2, f"{method}InstanceRequest")(**request)
        reply = self._call(getattr(self._instances, method), message, ("idempotency-key", key))
        return None if reply.done and not reply.HasField("error") else Operation(reply.id)

    def outcome(self, operation: str) -> tuple[bool, str | None]:
        """Return whether it has ended, and its error if it has one."""
        reply = self._call(self._operations.Get, GetOperationRequest(operation_id=operation))
        if not reply.HasField("error"):
            return reply.done, None
        said = _quoted(reply.error.message, self._token())
        return reply.done, f"Yandex Cloud's operation {operation} failed: {said}"

    def _call(self, method: Any, message: object, *headers: tuple[str, str]) -> Any:
        token = self._token()
        return _send(method, message, token, ("authorization", f"Bearer {token}"), *headers)

    def _token(self) -> str:
        """An IAM token lives for hours, and a transport for one pass."""
        with self._exchanging:
            if isinstance(self._credentials, AuthorizedKey):
                signed = _signed(self._credentials)
                create = IamTokenServiceStub(self._channels["iam"]).Create
                reply = _send(create, CreateIamTokenRequest(jwt=signed), signed)
                self._credentials = str(reply.iam_token)
            return self._credentials


def _channel(service: str) -> grpc.Channel:
    url = os.environ.get("RECONCILER_YANDEX_URL") or f"https://{service}.api.cloud.yandex.net"
    parts = re.fullmatch(r"(https?)://([\w.-]+|\[[\da-fA-F:]+\])(?::(\d+))?/?", url)
    if parts is None:
        raise CloudError("RECONCILER_YANDEX_URL must be https://host:port or http://host:port")
    scheme, host, port = parts.groups()
    is_loopback = host in ("localhost", "[::1]") or host.startswith("127.")
    options = [*_OPTIONS.items(), ("grpc.enable_http_proxy", int(not is_loopback))]
    if scheme == "http":
        return grpc.insecure_channel(f"{host}:{port or 80}", options)
    return grpc.secure_channel(f"{host}:{port or 443}", grpc.ssl_channel_credentials(), options)


def _signed(key: AuthorizedKey) -> str:
    now = int(time.time())
    claims = {"iss": key.service_account_id, "aud": _AUDIENCE, "iat": now, "exp": now + _JWT_LIFE}
    try:
        return jwt.encode(claims, key.private_key, "PS256", {"kid": key.id})
    except (jwt.PyJWTError, ValueError, TypeError, AttributeError):
        raise CloudError("private_key of serviceAccountJSON is not a private RSA key") from None


def _send(method: Any, message: object, secret: str, *headers: tuple[str, str]) -> Any:
    try:
        return method(message, timeout=TIMEOUT, metadata=headers)
    except grpc.RpcError as error:
        code, said = error.code().name, _quoted(error.details() or "", secret)
        is_shortage = code == "RESOURCE_EXHAUSTED" and _SHORTAGE.search(said)
        kind = CloudError if is_shortage else _ERRORS.get(code, CloudError)
        raise kind(f"a call to Yandex Cloud ended with {code}: {said}") from None


def _quoted(said: str, secret: str) -> str:
    return " ".join(said.replace(secret, "(token)").split())[:_LONGEST_MESSAGE]
