"""The service's HTTP side: the webhook, the probes, the metrics and the page."""

import socket
import threading
import time
from collections.abc import Sequence

from flask import Blueprint, Flask, Response, request
from prometheus_client import CONTENT_TYPE_LATEST
from waitress.server import create_server

from reconciler.service import webhook
from reconciler.service.board import Board
from reconciler.service.loop import Job
from reconciler.service.metrics import Metrics
from reconciler.state.cache import HEADS

STUCK = 3600
"""Seconds after which a pass that has not ended makes the process unhealthy."""

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}


def application(
    board: Board, jobs: Sequence[Job], metrics: Metrics, page: Blueprint, secret: bytes
) -> Flask:
    """The first job is the one that commits leases."""
    app, leases = Flask(__name__, static_folder=None), jobs[0]
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.register_blueprint(page)

    @app.after_request
    def confine(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.get("/healthz")
    def health() -> Response:
        long_ago = time.monotonic() - STUCK
        stuck = [job.name for job in jobs if (job.began or float("inf")) < long_ago]
        return _plain(f"stuck: {', '.join(stuck)}", 503) if stuck else _plain("ok")

    @app.get("/readyz")
    def readiness() -> Response:
        """A remote that is down must not take every replica's page and webhook away at once."""
        return _plain("ok") if board.view else _plain("no pass has succeeded yet", 503)

    @app.get("/metrics")
    def exposition() -> Response:
        return Response(metrics.exposition(), content_type=CONTENT_TYPE_LATEST)

    @app.post("/webhook")
    def receive() -> Response:
        if not secret:
            return _plain(f"webhooks are off: {webhook.SECRET_VARIABLE} is not set", 404)
        outcome, status = _weigh(board, secret, request.get_data())
        if outcome == "accepted":
            leases.wake()
        metrics.webhooks.labels(outcome).inc()
        return _plain(outcome, status)

    return app


def serve(app: Flask, listener: socket.socket) -> None:
    """Serve in the background, until the process ends."""
    server = create_server(
        app,
        sockets=[listener],
        ident="reconciler",
        max_request_body_size=webhook.MOST_BYTES,
        channel_timeout=30,
        asyncore_use_poll=True,
        clear_untrusted_proxy_headers=False,  # the page takes them as a sign of a visitor from afar
    )
    threading.Thread(target=server.run, daemon=True).start()


def _weigh(board: Board, secret: bytes, body: bytes) -> tuple[str, int]:
    """Only a push to the followed branch counts, so our own pushes start no pass."""
    if not webhook.is_authentic(secret, request.headers.get, body):
        return "unauthorized", 401
    try:
        ref = webhook.pushed_ref(request.mimetype, body)
    except ValueError:
        return "malformed", 400
    if board.view and ref != HEADS + board.view.state.head.source.branch:
        return "ignored", 200
    return "accepted", 202


def _plain(text: str, status: int = 200) -> Response:
    return Response(f"{text}\n", status, mimetype="text/plain")
