"""`reconciler run`"""

import logging
import os
import socket
from urllib.parse import urlsplit

import click

from reconciler.cli.options import (
    interval_option,
    log_format_option,
    option,
    skip_drivers_option,
    with_clouds,
    with_store,
)
from reconciler.clouds import CloudOptions
from reconciler.core.failure import CannotRunError
from reconciler.reports.forges.forge import Forge, ForgeError, ForgeKind
from reconciler.reports.forges.job import TOKEN_VARIABLE
from reconciler.state.store import Store

_USUAL_ADDRESS = ("127.0.0.1", 8080)

log = logging.getLogger(__name__)


def _address(text: str) -> tuple[str, int]:
    """As with most servers, `:8080` is every interface. A bare port is loopback."""
    parts = urlsplit(f"//127.0.0.1:{text}" if text.isdecimal() else f"//{text}")
    if parts.port is None:
        raise ValueError("give a port, as in 127.0.0.1:8080")
    return parts.hostname or "", parts.port


@click.command("run")
@interval_option
@option("--listen", type=_address, metavar="ADDR", help="For HTTP.  [default: 127.0.0.1:8080]")
@option("--page-url", metavar="URL", help="Shows the page to all who reach it, at this address.")
@option("--forge", type=click.Choice(["github", "gitlab", "gitea"]), help="Gets commit statuses.")
@option("--forge-api", metavar="URL", help="[default: from --repo]")
@option("--forge-repository", metavar="OWNER/NAME", help="[default: from --repo]")
@option("--on-change", metavar="COMMAND", help="Gets what changed, as JSON on standard input.")
@skip_drivers_option
@log_format_option
@with_clouds
@with_store
def command(
    interval: float,
    listen: tuple[str, int] | None,
    page_url: str | None,
    forge: ForgeKind | None,
    forge_api: str | None,
    forge_repository: str | None,
    on_change: str | None,
    skip_drivers: bool,
    log_format: str | None,
    clouds: CloudOptions,
    store: Store,
) -> None:
    """Reconcile on a schedule and on webhooks, until stopped."""
    from reconciler.service.controller import Options, run_controller
    from reconciler.service.logs import start_logging
    from reconciler.service.webhook import SECRET_VARIABLE

    start_logging(log_format)
    remote = store.source_url
    # The next pass takes up slow work, so none need be followed for longer than the interval.
    clouds = clouds._replace(cloud_wait=min(clouds.cloud_wait, interval), progress=log.info)
    options = Options(
        interval,
        None if skip_drivers else clouds,
        forge=_connect(forge, remote, forge_api, forge_repository) if forge else None,
        listener=_listener(listen),
        webhook_secret=os.fsencode(os.environ.get(SECRET_VARIABLE, "").strip()),
        page_url=page_url,
        on_change=on_change,
    )
    run_controller(store.location, options)


def _connect(kind: ForgeKind, remote: str, api: str | None, repository: str | None) -> Forge:
    from reconciler.reports.forges.clients import connect
    from reconciler.service.commit_status import forge_access

    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    try:
        return connect(forge_access(kind, remote, api, repository, token))
    except ForgeError as error:
        raise CannotRunError(f"cannot use the forge with {TOKEN_VARIABLE}: {error}") from None


def _listener(wanted: tuple[str, int] | None) -> socket.socket | None:
    """A second replica on one machine can do without an address that nobody asked for."""
    host, port = wanted or _USUAL_ADDRESS
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        if wanted:
            raise CannotRunError(f"cannot listen on {host}:{port}: {error.strerror}") from None
        log.warning(
            "serving no HTTP, since %s:%d is taken; choose another with --listen", host, port
        )
        return None
    log.info("listening on %s:%d", *listener.getsockname()[:2])
    return listener
