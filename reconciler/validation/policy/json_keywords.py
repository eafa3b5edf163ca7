"""The keywords of JSON Schema that we replace: to match with RE2, and to name the field."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from jsonschema import ValidationError, validators

from reconciler.core.resource import Body
from reconciler.validation.patterns import matches

_Errors = Iterator[ValidationError]


@cache
def with_own_keywords(draft: Any) -> Any:
    keywords = {
        "pattern": _pattern,
        "patternProperties": _pattern_properties,
        "additionalProperties": _additional_properties,
        "properties": _properties,
        "required": _required,
    }
    return validators.extend(draft, keywords)  # type: ignore[no-untyped-call]


def _pattern(_: Any, pattern: str, value: object, _schema: Body) -> _Errors:
    if isinstance(value, str) and not matches(pattern, value):
        yield ValidationError("")


def _required(_: Any, names: list[str], value: object, _schema: Body) -> _Errors:
    if isinstance(value, dict):
        yield from (ValidationError("", path=[name]) for name in names if name not in value)


def _properties(validator: Any, schemas: Body, value: Any, _schema: Body) -> _Errors:
    for name in _fields(value):
        if name in schemas:
            yield from _descend(validator, value, name, schemas[name])


def _pattern_properties(validator: Any, schemas: Body, value: Any, _schema: Body) -> _Errors:
    for pattern, schema in schemas.items():
        for name in _fields(value):
            if matches(pattern, name):
                yield from _descend(validator, value, name, schema)


def _additional_properties(validator: Any, schema: object, value: Any, parent: Body) -> _Errors:
    named, patterns = parent.get("properties", ()), parent.get("patternProperties", ())
    for name in _fields(value):
        if name not in named and not any(matches(pattern, name) for pattern in patterns):
            yield from _descend(validator, value, name, schema)


def _fields(value: object) -> Body:
    return value if isinstance(value, dict) else {}


def _descend(validator: Any, parent: Body, name: str, schema: object) -> _Errors:
    """The library would leave the field out of the path when its schema is `false`."""
    for error in validator.descend(parent[name], schema):
        error.path.appendleft(name)
        yield error
