"""A threaded HTTP/1.1 server on loopback, which hands each request to one function."""

import json
import threading
from collections.abc import Mapping
from contextlib import contextmanager, suppress
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import MappingProxyType
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote


class Request(NamedTuple):
    service: str
    method: str
    target: str
    """The path and the query as they were sent, which is what a signature covers."""
    headers: Message
    body: bytes

    @property
    def path(self):
        return unquote(self.target.partition("?")[0])

    @property
    def query(self):
        return dict(parse_qsl(self.target.partition("?")[2], keep_blank_values=True))

    @property
    def json(self):
        return json.loads(self.body) if self.body else {}

    @property
    def is_write(self):
        return self.method not in ("GET", "HEAD")

    def __repr__(self):
        return f"{self.method} {self.path}"


class Reply(NamedTuple):
    status: int = 200
    body: bytes = b""
    headers: Mapping = MappingProxyType({})

    @classmethod
    def of(cls, value, status=200, headers=()):
        headers = {"Content-Type": "application/json", **dict(headers)}
        return cls(status, json.dumps(value).encode(), headers)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def finish(self):
        with suppress(ConnectionError):
            super().finish()

    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.server.service, self.command, self.path, self.headers, body)
        reply = self.server.respond(request)
        if reply is None:
            self.close_connection = True
            return
        self.send_response(reply.status)
        for name, value in {"Content-Length": len(reply.body), **reply.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else reply.body)

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = answer  # noqa: N815

    def log_message(self, *_):
        """The simulator keeps the log."""


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


@contextmanager
def serving(service, respond):
    """Yield the URL. `respond` gives a `Reply`, or None to hang up without one."""
    with _Server(("127.0.0.1", 0), _Handler) as server:
        server.service, server.respond = service, respond
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
