"""A gRPC server on loopback that puts each call in the form that every simulator takes.

A call reads as `GET /InstanceService/List` or `POST /InstanceService/Create`, with the message as
JSON, and an HTTP status stands for the gRPC code of the same meaning.
"""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

import grpc
from google.protobuf import json_format, message_factory

from tests.simulators.server import Request
from tests.simulators.yandex.clock import keep_real_time
from yandex.cloud.compute.v1 import instance_service_pb2, instance_service_pb2_grpc
from yandex.cloud.iam.v1 import iam_token_service_pb2, iam_token_service_pb2_grpc
from yandex.cloud.operation import operation_service_pb2, operation_service_pb2_grpc

_SERVICES = {
    "InstanceService": (instance_service_pb2, instance_service_pb2_grpc),
    "OperationService": (operation_service_pb2, operation_service_pb2_grpc),
    "IamTokenService": (iam_token_service_pb2, iam_token_service_pb2_grpc),
}
_READS = ("/List", "/Get", "/IamTokenService/Create")
_CODES = {
    400: grpc.StatusCode.INVALID_ARGUMENT,
    401: grpc.StatusCode.UNAUTHENTICATED,
    403: grpc.StatusCode.PERMISSION_DENIED,
    404: grpc.StatusCode.NOT_FOUND,
    409: grpc.StatusCode.ALREADY_EXISTS,
    412: grpc.StatusCode.FAILED_PRECONDITION,
    418: grpc.StatusCode.UNKNOWN,
    429: grpc.StatusCode.RESOURCE_EXHAUSTED,
    500: grpc.StatusCode.INTERNAL,
    501: grpc.StatusCode.UNIMPLEMENTED,
    502: grpc.StatusCode.UNAVAILABLE,
    503: grpc.StatusCode.UNAVAILABLE,
    504: grpc.StatusCode.DEADLINE_EXCEEDED,
}


def as_json(message):
    return json_format.MessageToJson(
        message, preserving_proto_field_name=True, sort_keys=True
    ).encode()


def message_of(request):
    _, service, name = request.path.split("/")
    method = _methods(service)[name]
    return json_format.Parse(request.body, message_factory.GetMessageClass(method.input_type)())


def _methods(service):
    return _SERVICES[service][0].DESCRIPTOR.services_by_name[service].methods_by_name


def _relay(respond, method, message, context):
    service = method.containing_service.name
    path = f"/{service}/{method.name}"
    verb = "GET" if path.endswith(_READS) else "POST"
    headers = dict(context.invocation_metadata())
    reply = respond(Request(service, verb, path, headers, as_json(message)))
    if reply is None:
        context.abort(grpc.StatusCode.UNAVAILABLE, "Socket closed")
    if reply.status != 200:
        context.abort(_CODES[reply.status], reply.body.decode())
    return json_format.Parse(reply.body, message_factory.GetMessageClass(method.output_type)())


@contextmanager
def serving(respond):
    """Yield the URL. `respond` gives a `Reply`, or None for what a dropped connection gives."""
    keep_real_time()
    with ThreadPoolExecutor(64) as threads:
        server = grpc.server(threads, options=[("grpc.so_reuseport", 0)])
        for service, (_, stubs) in _SERVICES.items():
            servicer = getattr(stubs, f"{service}Servicer")()
            for name, method in _methods(service).items():
                setattr(servicer, name, partial(_relay, respond, method))
            getattr(stubs, f"add_{service}Servicer_to_server")(servicer, server)
        port = server.add_insecure_port("127.0.0.1:0")
        server.start()
        try:
            yield f"http://127.0.0.1:{port}"
        finally:
            server.stop(grace=None).wait()
