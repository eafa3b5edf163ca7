"""A structural schema, ready to default and to check documents."""

from functools import cached_property

from jsonschema_rs import Draft7Validator, RegexOptions

from reconciler.core.finding import Finding
from reconciler.core.resource import Body, Resource
from reconciler.validation.schema import defaults
from reconciler.validation.schema.formats import FORMATS
from reconciler.validation.schema.keywords import KEYWORDS
from reconciler.validation.schema.messages import explain
from reconciler.validation.schema.metadata import SUBDOMAIN_NAME
from reconciler.validation.schema.rules import Rules
from reconciler.validation.schema.translate import EMBEDDED, Node, translate_root

_UNFIT_FOR_RULES = {
    f"schema/{rule}" for rule in ("type", "format", "enum", "required", "size", "unknown-field")
}
"""Rules count on the shape and the size of what they read, so after these they are not run."""


class Schema:
    def __init__(self, root: Node, name_rule: Node = SUBDOMAIN_NAME) -> None:
        self.root = root
        """As a CRD's openAPIV3Schema has it."""
        self._plain = translate_root(root, name_rule)
        self._fill = defaults.filler(root)
        self._rules = Rules(root)

    def without_nulls(self, body: Body) -> Body:
        pruned: Body = defaults.without_nulls(body, self.root)
        return pruned

    def with_defaults(self, body: Body) -> Body:
        return self._fill(body) if self._fill else body

    def check(self, resource: Resource, old: Resource | None = None) -> list[Finding]:
        findings = self.check_structure(resource)
        if findings and old:
            findings = [found for found in findings if _is_checked_on_update(found, resource)]
        if findings and any(finding.rule in _UNFIT_FOR_RULES for finding in findings):
            return findings
        return findings + self._rules.check(resource, old and self._as_read_back(old, resource))

    def _as_read_back(self, old: Resource, new: Resource) -> Body:
        """Return the old object as the server would serve it today, at the new one's version."""
        if old.body is new.body or old.body == new.body:
            return new.body
        body = old.body
        if old.version != new.version:
            body = defaults.without_unknown_fields(body, self.root | {EMBEDDED: True})
            body = self.without_nulls(body) | {"apiVersion": new.body["apiVersion"]}
        body = self.with_defaults(body)
        if "status" in body and "status" not in old.body and "status" not in new.body:
            del body["status"]  # A default of the status subresource, which was dropped from both.
        return body

    def check_structure(self, resource: Resource) -> list[Finding]:
        if self._validator.is_valid(resource.body):
            return []
        return explain(self._validator.iter_errors(resource.body), self._plain, resource)

    @cached_property
    def _validator(self) -> Draft7Validator:
        return Draft7Validator(
            self._plain,
            formats={name: known.test for name, known in FORMATS.items()},
            validate_formats=True,
            keywords=KEYWORDS,
            pattern_options=RegexOptions(),
        )


def _is_checked_on_update(finding: Finding, resource: Resource) -> bool:
    """After creation, the server asks of a name's prefix only that it could be part of a URL."""
    if finding.path != ("metadata", "generateName"):
        return True
    prefix = resource.body["metadata"]["generateName"]
    return not isinstance(prefix, str) or "/" in prefix or "%" in prefix
