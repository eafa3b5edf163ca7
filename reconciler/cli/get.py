"""`reconciler get`"""

import json

import click

from reconciler.cli.options import option, with_store
from reconciler.core.resource import Resource
from reconciler.core.selector import Selector
from reconciler.inventory import Inventory
from reconciler.reports.documents import as_yaml
from reconciler.reports.tables import resource_table
from reconciler.state.node_reports import NodeReports
from reconciler.state.store import Store


@click.command("get")
@click.argument("kind")
@click.argument("name", required=False)
@option("-n", "--namespace", metavar="NAMESPACE", help="Only this one.  [default: all]")
@click.option("-A", "--all-namespaces", is_flag=True, expose_value=False, hidden=True)  # as kubectl
@option("-l", "--selector", type=Selector.parse, metavar="SELECTOR", help="Such as tier=web,!old.")
@option("-o", "--output", type=click.Choice(["table", "yaml", "json"]), default="table")
@with_store
def command(
    kind: str,
    name: str | None,
    namespace: str | None,
    selector: Selector | None,
    output: str,
    store: Store,
) -> None:
    """Show accepted resources with their status.

    KIND may be a plural or a short name, in any letter case; `reconciler explain` lists them. NAME
    may be NAMESPACE/NAME.
    """
    if name and "/" in name:
        namespace, name = name.split("/", 1)

    def is_wanted(resource: Resource) -> bool:
        return (
            name in (None, resource.key.name)
            and (not namespace or resource.key.namespace in ("", namespace))
            and (not selector or selector.matches(resource.labels))
        )

    state = store.fetch_state()
    inventory = Inventory(state, NodeReports(store).fetch)
    group, kind = inventory.find_kind(kind)
    resources = list(filter(is_wanted, inventory.of_kind(group, kind)))
    where = f" in the namespace {namespace}" if namespace else ""
    where += " with those labels" if selector else ""
    advice = "" if state.head.accepted else ", nor any revision yet: run `reconciler reconcile`"
    if name and not resources:
        raise click.ClickException(f"no {kind} named {name}{where} is accepted{advice}")
    if output == "json":
        click.echo(json.dumps({"items": [resource.body for resource in resources]}))
    elif output == "yaml":
        click.echo(as_yaml(resource.body for resource in resources), nl=False)
    elif resources:
        click.echo(resource_table(resources))
    else:
        click.echo(f"No {kind}{where} is accepted{advice}.", err=True)
