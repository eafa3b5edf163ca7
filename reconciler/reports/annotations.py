"""A report as GitHub workflow commands, which put each finding beside its line."""

from reconciler.core.finding import Finding
from reconciler.reports.findings import printable
from reconciler.reports.report import Report
from reconciler.reports.words import defused, explained, remarks

_DATA = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY = _DATA | str.maketrans({":": "%3A", ",": "%2C"})


def render(report: Report) -> str:
    closing = [_command(level, text, title=subject) for level, subject, text in remarks(report)]
    return defused("\n".join([*map(_annotation, report.findings), *closing]))


def _annotation(finding: Finding) -> str:
    place = finding.where
    return _command(
        finding.severity,
        explained(finding),
        file=printable(finding.origin.file),
        line=place.line,
        col=place.column,
        endColumn=place.column + place.width - 1,
        title=printable(finding.rule),
    )


def _command(level: str, message: str, **properties: object) -> str:
    pairs = (f"{name}={str(value).translate(_PROPERTY)}" for name, value in properties.items())
    return f"::{level} {','.join(pairs)}::{message.translate(_DATA)}"
