"""`reconciler explain`"""

from collections.abc import Iterable
from pathlib import Path

import click

from reconciler.cli.options import option
from reconciler.core.failure import CannotRunError
from reconciler.core.suggest import closest
from reconciler.manifests.clone import clone_top
from reconciler.manifests.reader import Reader
from reconciler.reports.fields import Field, explanation
from reconciler.reports.tables import table
from reconciler.revision import Revision
from reconciler.validation.catalog import Catalog, Kind
from reconciler.workspace import manifests_around


@click.command("explain")
@click.argument("subject", metavar="[KIND[.FIELD...]]", required=False)
@option("--api-version", metavar="VERSION", help="Such as v1alpha1.  [default: the newest]")
def command(subject: str | None, api_version: str | None) -> None:
    """Describe a kind or a field, or list the kinds. In a clone, its CRDs count too."""
    if subject is None:
        click.echo(_kinds_table(_own_catalog()))
        return
    found = _find(subject, Catalog.builtin()) or _find(subject, _own_catalog())
    if found is None:
        raise _unknown(subject.split(".")[0], "a kind", (kind.name for kind in Catalog.builtin()))
    kind, steps = found
    version = api_version.rpartition("/")[2] if api_version else min(kind.versions, key=len)
    if version not in kind.versions:
        raise _unknown(version, f"a version of {kind.name}", kind.versions)
    field = Field(kind.name, kind.versions[version].schema.root)
    for step in steps:
        if step not in field.children:
            raise _unknown(step, f"a field of {field.name}", field.children)
        field = field.children[step]
    click.echo(f"{kind.api_version(version)}, {_scope(kind)}\n")
    click.echo(explanation(".".join([kind.name, *steps]), field))


def _kinds_table(catalog: Catalog) -> str:
    rows = [
        [kind.name, kind.group or "-", _scope(kind), ",".join([kind.plural, *kind.short_names])]
        for kind in sorted(catalog, key=lambda kind: (kind.group, kind.name))
    ]
    return table([["KIND", "GROUP", "SCOPE", "NAMES"], *rows])


def _scope(kind: Kind) -> str:
    return "namespaced" if kind.namespaced else "cluster-wide"


def _find(subject: str, catalog: Catalog) -> tuple[Kind, list[str]] | None:
    """Split `cluster.k8s.example.io.spec` into the longest name of a kind, and the rest."""
    words = subject.split(".")
    for length in range(len(words), 0, -1):
        if kind := catalog.find(".".join(words[:length])):
            return kind, words[length:]
    return None


def _own_catalog() -> Catalog:
    if clone_top(Path.cwd()) is None:
        return Catalog.builtin()
    return Revision.load(manifests_around(Path.cwd())[0], Reader()).catalog


def _unknown(word: str, what: str, known: Iterable[str]) -> CannotRunError:
    names = sorted(known)
    near = closest(word, names)
    advice = f"did you mean {near}?" if near else f"there are {', '.join(names) or 'none'}"
    return CannotRunError(f"{word} is not {what}; {advice}")
