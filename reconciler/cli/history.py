"""`reconciler history`"""

import json

import click

from reconciler.allocation.spans import format_address, parse_address
from reconciler.cli.options import option, with_store
from reconciler.core.times import format_time
from reconciler.reports.data import key_fields
from reconciler.reports.tables import table
from reconciler.state.history import Tenure, history_of
from reconciler.state.store import Store


@click.command("history")
@click.argument("address", type=parse_address)
@option("--format", "format_", type=click.Choice(["text", "json"]), default="text")
@with_store
def command(address: int, format_: str, store: Store) -> None:
    """Show who held an address when, in every network."""
    tenures = history_of(store.fetch_state(), address)
    if format_ == "json":
        click.echo(json.dumps({"items": [_fields(tenure) for tenure in tenures]}))
    elif tenures:
        titles = ["HOLDER", "NETWORK", "LEASED", "ORPHANED", "ENDED", "COMMIT"]
        click.echo(table([titles, *map(_row, tenures)]))
    else:
        click.echo(f"{format_address(address)} has never been leased.")


def _times(tenure: Tenure) -> dict[str, str | None]:
    moments = {"leased": tenure.leased, "orphaned": tenure.orphaned, "ended": tenure.ended}
    return {name: None if time is None else format_time(time) for name, time in moments.items()}


def _row(tenure: Tenure) -> list[str]:
    times = [time or "-" for time in _times(tenure).values()]
    return [str(tenure.claim), str(tenure.network), *times, tenure.commit[:12]]


def _fields(tenure: Tenure) -> dict[str, object]:
    names = {"holder": key_fields(tenure.claim), "network": key_fields(tenure.network)}
    return {**names, **_times(tenure), "stateCommit": tenure.commit}
