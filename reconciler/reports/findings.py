"""Renders a finding for a terminal or as JSON."""

import unicodedata

from reconciler.core.finding import Finding, Place
from reconciler.core.resource import format_path

_BOLD, _DIM = "1", "2"
_SEVERITY_STYLES = {"error": "1;31", "warning": "1;33"}
_TAB = "    "


def printable(text: str) -> str:
    """Spell out what could move the cursor, reorder a line, forge one, or fail to encode."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else _escape(char) for char in text)


def as_text(finding: Finding, colour: bool = False) -> str:
    """Return the header, the line with carets under the culprit, and the hint."""

    def paint(style: str, text: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if colour else text

    place = finding.where
    style = _SEVERITY_STYLES[finding.severity]
    where = paint(_BOLD, f"{printable(finding.origin.file)}:{place.line}:{place.column}:")
    severity = paint(style, f"{finding.severity}:")
    rule = paint(_DIM, f"[{printable(finding.rule)}]")
    lines = [f"{where} {severity} {printable(finding.message)} {rule}"]
    if place.text:
        number = str(place.line)
        indent, carets = _underline(place)
        lines.append(f"  {number} | {_shown(place.text)}")
        lines.append(f"  {' ' * len(number)} | {indent}{paint(style, carets)}")
    if finding.hint:
        lines.append(f"  {printable(finding.hint)}")
    return "\n".join(lines)


def as_json(finding: Finding) -> dict[str, object]:
    place = finding.where
    message = f"{finding.message}. {finding.hint}" if finding.hint else finding.message
    resource = None
    if key := finding.resource:
        names = {"kind": key.kind, "namespace": key.namespace, "name": key.name}
        resource = {field: printable(name) for field, name in names.items()}
    return {
        "file": printable(finding.origin.file),
        "line": place.line,
        "column": place.column,
        "severity": finding.severity,
        "rule": printable(finding.rule),
        "resource": resource,
        "path": printable(format_path(finding.path)),
        "message": printable(message),
    }


def _escape(char: str) -> str:
    if "\udc80" <= char <= "\udcff":  # How Python holds a byte that it could not decode.
        return f"\\x{ord(char) & 0xFF:02x}"
    return char.encode("unicode_escape").decode()


def _shown(excerpt: str) -> str:
    return printable(excerpt.replace("\t", _TAB))


def _underline(place: Place) -> tuple[str, str]:
    start = place.column - 1
    before, culprit = place.text[:start], place.text[start : start + place.width]
    return " " * _cells(_shown(before)), "^" * max(1, _cells(_shown(culprit)))


def _cells(text: str) -> int:
    """Return how many columns of a terminal the text takes."""
    spacing = (char for char in text if unicodedata.category(char) not in ("Mn", "Me"))
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in spacing)
