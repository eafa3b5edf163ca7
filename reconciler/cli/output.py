"""Prints a report, and turns it into the exit code."""

import os
import sys

import click

from reconciler.cli.options import option
from reconciler.reports import data, text
from reconciler.reports.report import Report

_FORMATS = {
    "text": lambda report: text.render(
        report, sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    ),
    "json": data.render,
}

format_option = option("--format", "format_", type=click.Choice(list(_FORMATS)), default="text")


def show(report: Report, format_: str) -> None:
    click.echo(_FORMATS[format_](report))


def finish(report: Report, format_: str) -> None:
    show(report, format_)
    sys.exit(0 if report.is_fine else 1)
