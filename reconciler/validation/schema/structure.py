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
from reconciler.validation.schema.translate import Node, translate_root


class Schema:
    def __init__(self, root: Node, name_rule: Node = SUBDOMAIN_NAME) -> None:
        self.root = root
        """As a CRD's openAPIV3Schema has it."""
        self._plain = translate_root(root, name_rule)
        self._fill = defaults.filler(root)

    def without_nulls(self, body: Body) -> Body:
        pruned: Body = defaults.without_nulls(body, self.root)
        return pruned

    def with_defaults(self, body: Body) -> Body:
        return self._fill(body) if self._fill else body

    def check(self, resource: Resource) -> list[Finding]:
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
