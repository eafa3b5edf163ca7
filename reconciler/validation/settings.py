"""`reconciler.yaml`: how a repository wants to be read and judged."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, date, datetime
from functools import lru_cache
from typing import NamedTuple

from reconciler.core.finding import Finding
from reconciler.core.resource import Body, FieldPath
from reconciler.manifests.text import CURLY_QUOTES
from reconciler.validation.bare import read_bare
from reconciler.validation.schema.wording import show

SETTINGS_FILES = ("reconciler.yaml", "reconciler.yml")

_DAY = 24 * 3600

# Each of these is a pattern to Git, but one that matches nothing, and so would fail in silence.
_SLIPS = {
    r"^\s*$": "is empty. Put a pattern that starts with ! in quotes",
    f"[{CURLY_QUOTES}]": "has curly quotes. Use straight ones",
    r"^\s|\u00a0": "has a leading or no-break space. Remove it",
    r"\\\w|[^\\!/]\\(?:\*|$)": "has a backslash. Separate folders with /",
    r"(?<!\\),": "has a comma. Write each pattern as an item of its own, or a real comma as \\,",
    r"(?:^!?|/)\.\.(?:/|$)": "has .. in it. Write the path from the top of the manifests",
}

Patterns = tuple[str, ...]


class Team(NamedTuple):
    paths: Patterns
    namespaces: tuple[str, ...]


class PolicyException(NamedTuple):
    rule: str
    kind: str
    namespace: str
    name: str
    end: float
    """Infinite for one that never expires."""


class Settings(NamedTuple):
    include: Patterns = ()
    exclude: Patterns = ()
    teams: tuple[Team, ...] = ()
    cluster_paths: Patterns = ()
    policy_paths: Patterns = ()
    exceptions: tuple[PolicyException, ...] = ()

    def select(self, paths: Iterable[str]) -> list[str]:
        if self.include:
            paths = filter(path_matcher(self.include), paths)
        if self.exclude:
            is_excluded = path_matcher(self.exclude)
            paths = (path for path in paths if not is_excluded(path))
        return sorted(paths)


@lru_cache(maxsize=1024)
def path_matcher(patterns: Patterns) -> Callable[[str], bool]:
    """Return a test for the paths that patterns select, as the lines of a `.gitignore` would."""
    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec.from_lines(map(_without_dot, patterns)).match_file


def _without_dot(pattern: str) -> str:
    """Git knows no name for the top folder, where people write `.`, `./` or `/`."""
    negation, path = ("!", pattern[1:]) if pattern.startswith("!") else ("", pattern)
    if path in (".", "./", "/"):
        return f"{negation}**"
    return negation + (path[1:] if path.startswith("./") else path)


def read_settings(file: str, data: bytes) -> tuple[Settings, list[Finding]]:
    """If the file has an error, the defaults stand in for it."""
    resource, findings = read_bare(file, data, "Settings")
    if resource is None:
        return Settings(), findings
    mistakes = [Finding.on(resource, "schema/settings", *each) for each in _mistakes(resource.body)]
    return Settings() if mistakes else _settings(resource.body), findings + mistakes


def _settings(body: Body) -> Settings:
    teams = body.get("teams", ())
    return Settings(
        include=tuple(body.get("include", ())),
        exclude=tuple(body.get("exclude", ())),
        teams=tuple(Team(_from_top(team["paths"]), tuple(team["namespaces"])) for team in teams),
        cluster_paths=_from_top(body.get("clusterPaths", ())),
        policy_paths=_from_top(body.get("policyPaths", ())),
        exceptions=tuple(map(_exception, body.get("exceptions", ()))),
    )


def _from_top(patterns: Iterable[str]) -> Patterns:
    """Anchor patterns that grant rights, or any team could make a `cluster/` of its own."""
    return tuple(
        pattern if pattern == "." or pattern.startswith(("/", "./", "!")) else f"/{pattern}"
        for pattern in patterns
    )


def _exception(body: Body) -> PolicyException:
    resource = body["resource"]
    namespace = resource.get("namespace") or "default"
    end = _end(body["expires"]) if "expires" in body else math.inf
    return PolicyException(body["rule"], resource["kind"], namespace, resource["name"], end)


def _end(expires: str) -> float:
    """A date lasts to the end of that day. Without an offset, a time is UTC."""
    moment = datetime.fromisoformat(expires)
    is_date = len(expires) <= len(date.min.isoformat())
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() + _DAY * is_date


def _mistakes(body: Body) -> Iterator[tuple[FieldPath, str]]:
    lists: dict[FieldPath, list[str]] = {
        **{
            (name,): body.get(name, [])
            for name in ("include", "exclude", "clusterPaths", "policyPaths")
        },
        **{
            ("teams", index, "paths"): team["paths"]
            for index, team in enumerate(body.get("teams", ()))
        },
    }
    for path, patterns in lists.items():
        for index, pattern in enumerate(patterns):
            if fault := _pattern_fault(pattern):
                yield (*path, index), f"the pattern {show(pattern)} {fault}"
    for index, exception in enumerate(body.get("exceptions", ())):
        if not exception["rule"].startswith("policy/"):
            message = f"only policies have exceptions, and {exception['rule']!r} is not policy/NAME"
            yield ("exceptions", index, "rule"), message
        try:
            _exception(exception)
        except ValueError:
            message = f"{exception['expires']!r} is not a date such as 2030-06-30"
            yield ("exceptions", index, "expires"), message


def _pattern_fault(pattern: str) -> str | None:
    for slip, fault in _SLIPS.items():
        if re.search(slip, pattern):
            return fault
    try:
        path_matcher((pattern,))
    except ValueError:
        return "is not a pattern as .gitignore has them"
    return None
