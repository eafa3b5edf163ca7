"""Lets resources off policies. Only the settings can do so: a resource cannot exempt itself."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase

from reconciler.core.finding import Finding
from reconciler.core.resource import Key
from reconciler.core.times import format_time
from reconciler.validation.settings import PolicyException


def without_excepted(
    findings: Iterable[Finding], exceptions: Sequence[PolicyException], now: int
) -> list[Finding]:
    by_rule = defaultdict(list)
    for exception in exceptions:
        by_rule[exception.rule].append(exception)
    kept = []
    for finding in findings:
        ends = [found.end for found in by_rule[finding.rule] if _covers(found, finding.resource)]
        if not ends:
            kept.append(finding)
        elif max(ends) <= now:
            hint = f"{finding.hint} Its exception held until {format_time(max(ends) - 1)}."
            kept.append(finding._replace(hint=hint.lstrip()))
    return kept


def _covers(exception: PolicyException, key: Key | None) -> bool:
    return (
        key is not None
        and key.kind == exception.kind
        and fnmatchcase(key.name, exception.name)
        and (not key.namespace or fnmatchcase(key.namespace, exception.namespace))
    )
