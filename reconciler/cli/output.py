"""Prints a report, and turns it into the exit code."""

import os
import sys
from collections.abc import Callable
from importlib import import_module

import click

from reconciler.cli.options import option
from reconciler.cli.remotes import clone_of
from reconciler.reports.report import Report

_MODULES = {
    "text": "text",
    "json": "data",
    "sarif": "sarif",
    "junit": "junit",
    "github": "annotations",
    "markdown": "markdown",
}

format_option = option("--format", "format_", type=click.Choice(list(_MODULES)), default="text")


def show(report: Report, format_: str) -> None:
    click.echo(_rendered(report, format_))


def finish(report: Report, format_: str) -> None:
    show(report, format_)
    sys.exit(0 if report.is_fine else 1)


def mention_unpushed(report: Report, url: str) -> None:
    """A pass reads the remote, which surprises whoever has only committed."""
    clone = clone_of(url)
    head = clone.commit_of("HEAD") if clone else None
    judged = report.plan.commit if report.plan else None
    if clone and head and judged and head != judged and clone.descends(head, judged):
        click.echo(
            "This clone has later commits, which count only once they are pushed. "
            f"To preview them: reconciler check --base {judged[:12]}",
            err=True,
        )


def _rendered(report: Report, format_: str) -> str:
    render: Callable[..., str] = import_module(f"reconciler.reports.{_MODULES[format_]}").render
    if format_ == "text":
        return render(report, colour=sys.stdout.isatty() and not os.environ.get("NO_COLOR"))
    return render(report)
