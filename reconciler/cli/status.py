"""`reconciler status`"""

import json
import re
import sys
import time

import click

from reconciler.cli.options import option, seconds, with_store
from reconciler.cli.remotes import current_clone
from reconciler.reports.nodes import NodeHealth
from reconciler.reports.report import FAILURES
from reconciler.reports.rollout import Rollout
from reconciler.reports.status import status_fields, status_text
from reconciler.state.cloud_files import unready_in
from reconciler.state.node_reports import NodeReports
from reconciler.state.store import Store
from reconciler.state.waiting import wait_for


@click.command("status")
@option("--wait", metavar="COMMIT", help="Wait until this commit, or a later one, is judged.")
@option("--timeout", type=seconds, default="5m", metavar="DURATION", help="The longest wait.")
@option("--format", "format_", type=click.Choice(["text", "json"]), default="text")
@with_store
def command(wait: str | None, timeout: float, format_: str, store: Store) -> None:
    """Show what is accepted, refused, held, pending or unwell."""
    if wait:
        state, is_accepted = wait_for(store, _commit_id(wait), timeout)
    else:
        state = store.fetch_state()
        is_accepted = not (state.head.refused or state.head.held)
    head, ledger = state.head, state.ledger
    nodes = NodeHealth.of(state, NodeReports(store).fetch(), int(time.time()))
    unready = unready_in(state.clouds)
    rollout = Rollout.of(state.control_plane)
    has_failure = nodes.has_failure or rollout.has_failure
    has_failure |= any(each.reason in FAILURES for each in unready.values())
    if format_ == "json":
        click.echo(json.dumps(status_fields(head, ledger, nodes, unready, rollout)))
    else:
        click.echo(status_text(head, ledger, nodes, unready, rollout))
    sys.exit(0 if is_accepted and not (ledger.pending or has_failure) else 1)


def _commit_id(revision: str) -> str:
    if re.fullmatch("[0-9a-f]{7,}", revision):
        return revision
    clone = current_clone()
    if clone and (commit := clone.commit_of(revision)):
        return commit
    raise click.BadParameter(f"{revision} is not a commit", param_hint="--wait")
