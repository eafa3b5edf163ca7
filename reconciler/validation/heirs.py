"""What to say of resources that take fields from a template. Each mistake is reported once."""

from collections.abc import Callable, Collection, Mapping

from reconciler.core.finding import Finding, errors
from reconciler.core.resource import Key, Resource, format_path, value_at
from reconciler.validation.catalog import Catalog
from reconciler.validation.references import Advice
from reconciler.validation.schema.wording import clip
from reconciler.validation.templates import (
    TEMPLATE,
    TEMPLATE_KINDS,
    TEMPLATE_PATH,
    Heir,
    path_in_template,
)

Heirs = Mapping[Key, Heir]
Resources = Mapping[Key, Resource]

_NOT_FOUND = "reference/not-found"


def check_templates_exist(
    heirs: Heirs, resources: Resources, catalog: Catalog, excused: Callable[[Key], bool]
) -> list[Finding]:
    advice = Advice(resources, TEMPLATE_KINDS.values(), catalog)
    return [
        Finding.on(
            resources[key],
            _NOT_FOUND,
            TEMPLATE_PATH,
            f"the annotation {TEMPLATE} names {clip(str(template))}, which does not exist",
            advice.hint(template, [template.kind], key.namespace),
        )
        for key, (template, _) in heirs.items()
        if template not in resources and not excused(template)
    ]


def find_echoes(findings: Collection[Finding], heirs: Heirs, resources: Resources) -> set[Finding]:
    """Return the findings of heirs that only follow from what is wrong with their template.

    An error is an echo only of another error, so leaving these out never lets a revision in.
    """
    if not heirs:
        return set()
    said = {(found.resource, found.rule, found.path, found.severity) for found in findings}
    faulty = {found.resource for found in errors(findings)}

    def is_echo(finding: Finding, heir: Heir) -> bool:
        if heir.template in resources:
            is_unusable = heir.template in faulty
        else:
            is_missed = (finding.resource, _NOT_FOUND, TEMPLATE_PATH, "error") in said
            is_unusable = is_missed or None in faulty  # It may be in a file that cannot be read.
        if is_unusable:
            return not _holds_with_any_template(finding, heir)
        twin = (heir.template, finding.rule, path_in_template(finding.path), finding.severity)
        return twin in said and not _is_written(finding, heir)

    return {
        finding
        for finding in findings
        if (key := finding.resource) and key in heirs and is_echo(finding, heirs[key])
    }


def with_source(finding: Finding, heirs: Heirs, resources: Resources) -> Finding:
    """Send the reader to the template, if the field at fault is not the resource's own."""
    heir = heirs.get(finding.resource) if finding.resource else None
    template = resources.get(heir.template) if heir else None
    if heir is None or template is None or _is_written(finding, heir):
        return finding
    path = path_in_template(finding.path)
    if value_at(template.body, path) is not None:
        note = f"{format_path(finding.path)} comes from {template.key}."
    elif finding.path[:1] == ("spec",):
        note = f"The spec comes from {template.key}, which has no {format_path(finding.path[1:])}."
    else:
        return finding
    finding = finding._replace(hint=f"{note} {finding.hint}".rstrip())
    return finding if finding.related else finding.beside(template, path)


def _is_written(finding: Finding, heir: Heir) -> bool:
    return value_at(heir.written, finding.path) is not None


def _holds_with_any_template(finding: Finding, heir: Heir) -> bool:
    """A policy may weigh one field of the spec against another; a schema takes each by itself."""
    is_alone = finding.stage == "schema" or finding.path[:1] == ("metadata",)
    return is_alone and _is_written(finding, heir)
