"""`reconciler agent`"""

import sys
from functools import partial
from pathlib import Path
from typing import Any

import click

from reconciler.cli.options import (
    interval_option,
    log_format_option,
    option,
    seconds,
    secrets_option,
    with_store,
)
from reconciler.core.failure import CannotRunError
from reconciler.core.nodes import is_node_name
from reconciler.drivers.agents import Agents
from reconciler.drivers.node.agent import Options, Outcome
from reconciler.reports.findings import printable
from reconciler.state.store import Store

_FOLDER = click.Path(file_okay=False, resolve_path=True, path_type=Path)


def _node_name(text: str) -> str:
    if not is_node_name(text):
        raise ValueError(f"{text!r} cannot name a node; use lower-case letters, digits, - and .")
    return text


def _timeout(text: str) -> float:
    if seconds(text) <= 0:
        raise ValueError("it must be above zero, or every change would be rolled back")
    return seconds(text)


@click.command("agent")
@option("--node", type=_node_name, required=True, metavar="NAME", help="This node's name.")
@option("--once", is_flag=True, help="Make one pass, and exit.")
@option("--plan", is_flag=True, help="Show what would change, and exit.")
@option("--retry", is_flag=True, help="Try a change that was rolled back once more.")
@option("--interfaces", multiple=True, metavar="GLOB", help="The NICs.  [default: physical ones]")
@option("--after", "canaries", type=_node_name, multiple=True, metavar="NODE", help="A canary.")
@option("--health-command", metavar="COMMAND", help="Must succeed after each change.")
@option("--health-timeout", type=_timeout, default="30s", metavar="DURATION", help="Time to pass.")
@option("--state-dir", type=_FOLDER, default="/var/lib/reconciler", help="Must outlast reboots.")
@option("--cni-dir", type=_FOLDER, default="/etc/cni/reconciler.d", help="For CNI configurations.")
@option("--control-plane", is_flag=True, help="Also run this node's part of the ControlPlane.")
@secrets_option
@click.option("--recover", is_flag=True, hidden=True)
@interval_option
@log_format_option
@with_store
def command(
    once: bool,
    plan: bool,
    retry: bool,
    recover: bool,
    interval: float,
    log_format: str | None,
    secrets_dir: Path | None,
    store: Store,
    **rest: Any,
) -> None:
    """Make this node match the accepted state."""
    rescue = [sys.executable, "-m", "reconciler", *sys.argv[1:], "--recover"]
    agents = Agents(store.location, Options(rescue=rescue, **rest), secrets_dir)
    if recover or plan or once:
        single_pass = agents.plan if plan else partial(agents.run_pass, retry)
        outcome = agents.network.recover() if recover else single_pass()
        click.echo(_text(outcome))
        if outcome.outage:
            raise CannotRunError(outcome.outage)
        sys.exit(0 if outcome.is_fine else 1)

    from reconciler.service.logs import start_logging
    from reconciler.service.loop import Job, Loop, News

    retries = iter([retry])

    def make_pass() -> News:
        outcome = agents.run_pass(retry=next(retries, False))
        text = "\n".join(filter(None, [_text(outcome), outcome.outage]))
        return News(text, outcome.is_fine, bool(outcome.steps))

    start_logging(log_format)
    Loop(interval, [Job("agent", make_pass)]).run()


def _text(outcome: Outcome) -> str:
    problems = (f"{key}: {message}" for key, message in outcome.problems)
    ending = f"{outcome.phase}: {outcome.message}" if outcome.message else outcome.phase
    return "\n".join(map(printable, [*outcome.steps, *problems, f"{ending}."]))
