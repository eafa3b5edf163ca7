"""A JSON Schema that a user wrote. The library takes 95 ms to import, so import this late.

Nothing is ever fetched, and every pattern runs on RE2, which takes linear time.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from jsonschema import Draft3Validator, Draft202012Validator, FormatChecker, validators
from jsonschema.exceptions import best_match
from referencing import Registry
from referencing.exceptions import Unresolvable
from referencing.jsonschema import specification_with

from reconciler.core.resource import Body, FieldPath
from reconciler.core.suggest import closest
from reconciler.validation.patterns import pattern_fault
from reconciler.validation.policy.json_keywords import with_own_keywords
from reconciler.validation.schema.formats import FORMATS
from reconciler.validation.schema.wording import clip

_MAPS_OF_SCHEMAS = {
    *("properties", "patternProperties", "$defs", "definitions"),
    *("dependentSchemas", "dependencies"),
}
_SCHEMAS = {
    *("allOf", "anyOf", "oneOf", "not", "if", "then", "else"),
    *("items", "prefixItems", "additionalItems", "unevaluatedItems", "contains"),
    *("additionalProperties", "unevaluatedProperties", "propertyNames"),
}
_OTHER_KEYWORDS = {
    *("$id", "id", "$anchor", "$dynamicAnchor", "$recursiveAnchor", "$comment", "$schema"),
    *("title", "description", "default", "example", "examples", "deprecated", "readOnly"),
    *("writeOnly", "contentEncoding", "contentMediaType", "contentSchema"),
    *("minContains", "maxContains", "exclusiveMinimum", "exclusiveMaximum"),
}


class Violation(NamedTuple):
    path: FieldPath
    value: object
    keyword: str | None
    """None if the field may not be there at all."""
    setting: object


class Flaw(NamedTuple):
    path: FieldPath
    reason: str
    hint: str = "Mend the schema: until then the policy can judge nothing."


class JsonSchema:
    def __init__(self, schema: Body) -> None:
        named = validators.validator_for(
            {"$schema": str(schema.get("$schema"))}, Draft202012Validator
        )
        self._draft: Any = Draft202012Validator if named is Draft3Validator else named
        # On meeting `$schema`, the library would go back to its own keywords, and so to `re`.
        self._root = {key: value for key, value in schema.items() if key != "$schema"}
        self._validator = with_own_keywords(self._draft)(
            self._root, registry=Registry(), format_checker=_format_checker()
        )

    def violations(self, body: Body) -> list[Violation]:
        found: Any = self._validator.iter_errors(body)
        return [
            Violation(tuple(each.path), each.instance, each.validator, each.validator_value)
            for each in found
        ]

    def flaw(self) -> Flaw | None:
        """Return the first reason why the schema cannot be used."""
        if error := best_match(self._draft(self._draft.META_SCHEMA).iter_errors(self._root)):
            return Flaw(tuple(error.absolute_path), clip(error.message))
        nodes = dict(_subschemas(self._root, ()))
        flaws = (
            self._keyword_flaw((*path, keyword), setting, nodes)
            for path, node in nodes.items()
            for keyword, setting in node.items()
        )
        return next(filter(None, flaws), None)

    def _keyword_flaw(
        self, path: FieldPath, setting: Any, nodes: dict[FieldPath, Body]
    ) -> Flaw | None:
        known = {*self._draft.VALIDATORS, *_MAPS_OF_SCHEMAS, *_SCHEMAS, *_OTHER_KEYWORDS}
        match keyword := str(path[-1]):
            case "$ref" | "$dynamicRef" | "$recursiveRef" if not self._resolves(setting, nodes):
                reason = f"{clip(str(setting))} is not a schema within this one"
                return Flaw(path, reason, "Nothing is fetched. Put it in $defs, as #/$defs/NAME.")
            case "$schema" | "$id" | "id" if len(path) > 1:
                return Flaw(path, f"{keyword} is allowed only at the top", "Remove it.")
            case "format" if setting not in FORMATS:
                hint = f"Use a pattern, or one of {', '.join(sorted(FORMATS))}."
                return Flaw(path, f"the format {clip(str(setting))} cannot be checked", hint)
            case "pattern":
                return _pattern_flaw(path, setting)
            case "patternProperties":
                flaws = (_pattern_flaw((*path, pattern), pattern) for pattern in setting)
                return next(filter(None, flaws), None)
            case "unevaluatedProperties" if any("patternProperties" in n for n in nodes.values()):
                reason = "unevaluatedProperties cannot be used together with patternProperties"
                return Flaw(path, reason, "Use additionalProperties.")
            case _ if keyword not in known and not keyword.startswith("x-"):
                meant = closest(keyword, known)
                hint = f"Did you mean {meant}?" if meant else "Fields go under properties."
                return Flaw(path, f"unknown keyword {clip(keyword)}", hint)
        return None

    def _resolves(self, reference: object, nodes: dict[FieldPath, Body]) -> bool:
        """Only a part that has been vetted will do."""
        root = specification_with(self._draft.META_SCHEMA["$schema"]).create_resource(self._root)
        try:
            target = Registry().resolver_with_root(root).lookup(str(reference)).contents
        except (Unresolvable, ValueError, TypeError):
            return False
        return isinstance(target, bool) or any(target is node for node in nodes.values())


def _format_checker() -> FormatChecker:
    """Use Kubernetes' formats: the library's own depend on which other packages are installed."""
    checker = FormatChecker(())
    for name, known in FORMATS.items():
        checker.checks(name)(partial(_holds_if_text, known.test))
    return checker


def _holds_if_text(test: Callable[[str], bool], value: object) -> bool:
    return not isinstance(value, str) or test(value)


def _subschemas(node: object, path: FieldPath) -> Iterator[tuple[FieldPath, Body]]:
    if isinstance(node, list):
        for index, item in enumerate(node):
            yield from _subschemas(item, (*path, index))
    elif isinstance(node, dict):
        yield path, node
        for keyword, setting in node.items():
            if keyword in _SCHEMAS:
                yield from _subschemas(setting, (*path, keyword))
            elif keyword in _MAPS_OF_SCHEMAS and isinstance(setting, dict):
                for name, item in setting.items():
                    yield from _subschemas(item, (*path, keyword, name))


def _pattern_flaw(path: FieldPath, pattern: object) -> Flaw | None:
    fault = pattern_fault(str(pattern))
    hint = "Patterns are RE2, which has neither lookaround nor backreferences."
    return Flaw(path, f"the pattern is not valid: {clip(fault)}", hint) if fault else None
