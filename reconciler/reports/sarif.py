"""A report as SARIF 2.1.0, for code scanning and editors."""

import hashlib
import json
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import quote

from reconciler.core.finding import Finding
from reconciler.reports.findings import printable
from reconciler.reports.report import Report
from reconciler.reports.words import JSON_BRACKET, defused, explained, remarks

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
# In a message, brackets make a link and braces a placeholder.
_LITERALS = str.maketrans({"\\": r"\\", "[": r"\[", "]": r"\]", "{": "{{", "}": "}}"})
_LEVELS = {"error": "error", "warning": "warning", "notice": "note"}


def render(report: Report) -> str:
    findings = report.findings
    rules = sorted({printable(finding.rule) for finding in findings})
    notifications = [
        {"level": _LEVELS[remark.level], "message": _message(remark.text)}
        for remark in remarks(report)
    ]
    run = {
        "tool": {"driver": {"name": "reconciler", "rules": list(map(_rule, rules))}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "columnKind": "unicodeCodePoints",
        "results": list(map(_result, findings, _fingerprints(findings))),
    }
    document = {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}
    return defused(json.dumps(document), JSON_BRACKET)


def _rule(rule: str) -> dict[str, object]:
    stage = rule.partition("/")[0]
    return {"id": rule, "shortDescription": _message(rule), "properties": {"tags": [stage]}}


def _result(finding: Finding, fingerprint: str) -> dict[str, object]:
    place = finding.where
    location = {
        "artifactLocation": {"uri": _uri(finding.origin.file)},
        "region": {
            "startLine": place.line,
            "startColumn": place.column,
            "endColumn": place.column + place.width,
        },
    }
    return {
        "ruleId": printable(finding.rule),
        "level": finding.severity,
        "message": _message(explained(finding)),
        "locations": [{"physicalLocation": location}],
        "partialFingerprints": {"resourceField/v1": fingerprint},
    }


def _uri(file: str) -> str:
    """Only a file outside the working directory has an absolute name."""
    return Path(file).as_uri() if os.path.isabs(file) else quote(os.fsencode(file))


def _fingerprints(findings: Iterable[Finding]) -> Iterator[str]:
    """Leave out lines, and messages, which can name lines, so that an alert outlasts a move."""
    seen: Counter[str] = Counter()
    for finding in findings:
        subject = json.dumps([finding.rule, finding.resource or finding.origin.file, finding.path])
        seen[subject] += 1
        yield f"{hashlib.sha256(subject.encode()).hexdigest()[:32]}:{seen[subject]}"


def _message(text: str) -> dict[str, str]:
    return {"text": text.translate(_LITERALS)}
