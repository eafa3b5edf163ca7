"""SchemaPolicy: a match, and a JSON Schema for whatever it matches."""

import json
from functools import cached_property
from typing import TYPE_CHECKING

from reconciler.core.finding import Finding
from reconciler.core.resource import FieldPath, Resource, format_path
from reconciler.validation.policy.definition import severity_of
from reconciler.validation.policy.matching import Match
from reconciler.validation.policy.request import Request
from reconciler.validation.policy.secrecy import is_credential
from reconciler.validation.schema.wording import clip, show

if TYPE_CHECKING:
    from reconciler.validation.policy.json_schema import JsonSchema, Violation

_SCHEMA = ("spec", "schema")


class SchemaPolicy:
    def __init__(self, resource: Resource) -> None:
        self.resource = resource
        self.rule = f"policy/{resource.key.name}"
        self._spec = resource.body["spec"]
        self.match = Match.parse(self._spec["matchConstraints"])
        self._severity = severity_of(self._spec["validationActions"])

    def compile_error(self) -> Finding | None:
        flaw = self._schema.flaw()
        if flaw is None:
            return None
        message = f"the policy does not compile: {flaw.reason}"
        return Finding.on(self.resource, self.rule, (*_SCHEMA, *flaw.path), message, flaw.hint)

    def check(self, request: Request) -> list[Finding]:
        """A removal leaves nothing for a schema to describe."""
        if request.is_removal:
            return []
        try:
            violations = self._schema.violations(request.resource.body)
        except RecursionError:
            return [self._endless(request.resource)]
        return [self._finding(request, each) for each in violations]

    @cached_property
    def _schema(self) -> "JsonSchema":
        from reconciler.validation.policy.json_schema import JsonSchema

        return JsonSchema(self._spec["schema"])

    def _finding(self, request: Request, violation: "Violation") -> Finding:
        resource, hint = request.resource, self._spec.get("message", "")
        message = _describe(request, violation)
        return Finding.on(resource, self.rule, violation.path, message, hint, self._severity)

    def _endless(self, resource: Resource) -> Finding:
        message = f"the schema could not be evaluated for {resource.key}: it recurses too deeply"
        hint = "Look for a $ref that leads back to itself."
        finding = Finding.on(self.resource, self.rule, _SCHEMA, message, hint, self._severity)
        return finding._replace(resource=resource.key, related=resource.origin)


def _describe(request: Request, violation: "Violation") -> str:
    """The library's own messages are not used, since they quote whole objects."""
    path, value, keyword, setting = violation
    field = format_path(path) or "the resource"
    if keyword == "required":
        return f"{field} is required"
    if keyword is None:
        return f"{field} is not allowed"
    subject = f"{field} is {show(value)}, which" if _may_show(request, path, value) else field
    return f"{subject} does not satisfy {keyword}: {clip(json.dumps(setting, ensure_ascii=False))}"


def _may_show(request: Request, path: FieldPath, value: object) -> bool:
    if isinstance(value, dict | list) or is_credential(request.resource.body, path):
        return False
    return path[:1] == ("metadata",) or not request.holds_secret
