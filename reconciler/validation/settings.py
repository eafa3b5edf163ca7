"""`reconciler.yaml`: how a repository wants to be read."""

from collections.abc import Iterable
from typing import NamedTuple

from reconciler.core.finding import Finding, errors
from reconciler.core.resource import OWN_GROUP, Body, Document, Origin
from reconciler.manifests.parse import parse_values
from reconciler.validation.catalog import Catalog

SETTINGS_FILES = ("reconciler.yaml", "reconciler.yml")

_TYPE = {"apiVersion": f"{OWN_GROUP}/v1alpha1", "kind": "Settings"}


class Settings(NamedTuple):
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()

    def select(self, paths: Iterable[str]) -> list[str]:
        selected = set(paths)
        if self.include:
            selected = matching(self.include, selected)
        if self.exclude:
            selected -= matching(self.exclude, selected)
        return sorted(selected)


def matching(patterns: Iterable[str], paths: Iterable[str]) -> set[str]:
    """Return the paths that patterns select, as the lines of a `.gitignore` would."""
    from pathspec import GitIgnoreSpec

    lines = (pattern[1:] if pattern.startswith("./") else pattern for pattern in patterns)
    return set(filter(GitIgnoreSpec.from_lines(lines).match_file, paths))


def read_settings(file: str, data: bytes) -> tuple[Settings, list[Finding]]:
    """The file needs no apiVersion or kind. If it has an error, the defaults stand in for it."""
    values, findings = parse_values(file, data)
    if not values:
        return Settings(), findings
    content = values[0]
    if len(values) > 1 or not isinstance(content, dict) or content | _TYPE != _TYPE | content:
        message = f"{file} must hold one mapping: the settings"
        hint = "Move resources to another file. If it has a kind, that is Settings."
        return Settings(), [*findings, Finding("schema/settings", message, Origin(file), hint=hint)]
    catalog = Catalog.builtin()
    resource, findings = catalog.identify(Document(_TYPE | content, Origin(file)))
    if resource:
        findings += catalog.check(resource) or _bad_patterns(resource.body, resource.origin)
    if resource is None or errors(findings):
        return Settings(), findings
    return _settings(resource.body), findings


def _settings(body: Body) -> Settings:
    return Settings(tuple(body.get("include", ())), tuple(body.get("exclude", ())))


def _bad_patterns(body: Body, origin: Origin) -> list[Finding]:
    findings = []
    for field in ("include", "exclude"):
        for index, pattern in enumerate(body.get(field, ())):
            try:
                matching([pattern], ())
            except ValueError:
                message = f"{pattern!r} is not a pattern as .gitignore has them"
                findings.append(Finding("schema/settings", message, origin, path=(field, index)))
    return findings
