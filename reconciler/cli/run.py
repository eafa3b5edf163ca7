"""`reconciler run`"""

import logging

import click

from reconciler.cli.options import option, seconds, with_store
from reconciler.service.loop import run_loop
from reconciler.state.store import Store

_LONGEST = "8760h"


@click.command("run")
@option("--interval", type=seconds, default="30s", metavar="DURATION", help="Time between passes.")
@with_store
def command(interval: float, store: Store) -> None:
    """Reconcile on a schedule, until SIGTERM or Ctrl-C."""
    if not 0 < interval <= seconds(_LONGEST):
        raise click.BadParameter(
            f"it must be above zero and at most {_LONGEST}", param_hint="--interval"
        )
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("reconciler").setLevel(logging.INFO)
    run_loop(store.location._replace(repo=store.source_url), interval)
