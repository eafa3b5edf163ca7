"""Holds a simulator's traffic against the cloud's own OpenAPI document."""

import hashlib
import json
import re
from functools import cache, reduce
from operator import getitem
from pathlib import Path

import jsonschema_rs
import yaml

_CONSTRAINTS = (
    *("type", "enum", "required", "pattern", "minimum", "maximum"),
    *("minLength", "maxLength", "minItems", "maxItems"),
)


class Contract:
    def __init__(self, document, store, root):
        """`store` is pytest's cache, or None. `root` is a pattern for what precedes each path."""
        stamp = hashlib.sha256(document.read_bytes() + Path(__file__).read_bytes()).hexdigest()
        key = f"openapi/{stamp[:16]}"
        self._operations = store and store.get(key, None)
        if not self._operations:
            self._operations = _operations(yaml.load(document.read_bytes(), yaml.CSafeLoader))
            if store:
                store.set(key, self._operations)
        by_literals = sorted(self._operations, key=lambda name: name.count("{"))
        self._patterns = {name: _pattern(name, root) for name in by_literals}

    def breaches(self, exchanges):
        """Each reads like `POST /vpcs request subnets.ipv6: unknown field`."""
        return sorted({each for exchange in exchanges for each in self._breaches(*exchange)})

    def _breaches(self, request, reply):
        call = repr(request)
        name = next((name for name, path in self._patterns.items() if path.fullmatch(call)), None)
        if name is None:
            yield f"{call}: unknown operation"
            return
        operation = self._operations[name]
        for parameter in request.query.keys() - operation["query"]:
            yield f"{name} query {parameter}: unknown parameter"
        if request.json or request.method == "PUT":
            yield from _misfits(f"{name} request", operation["request"], request.json)
        if reply and reply.body and "json" in reply.headers["Content-Type"]:
            replies = operation["replies"]
            schema = replies.get(str(reply.status)) or replies["default"]
            yield from _misfits(f"{name} reply", schema, json.loads(reply.body))


def _pattern(name, root):
    return re.compile(re.sub(r"\{\w+\}", "[^/]+", name).replace(" ", f" {root}"))


def _misfits(subject, schema, value):
    for error in _validator(schema).iter_errors(value):
        path = [step for step in error.instance_path if isinstance(step, str)]
        if unknown := getattr(error.kind, "unexpected", None):
            yield from (f"{subject} {'.'.join([*path, name])}: unknown field" for name in unknown)
        else:
            yield f"{subject} {'.'.join(path)}: {error.message}"


@cache
def _validator(schema):
    return jsonschema_rs.Draft7Validator(json.loads(schema))


def _operations(document):
    """Schemas stay text until they are used, which keeps loading from the cache quick."""
    return {
        f"{method.upper()} {path.removeprefix('/{apiVersion}')}": {
            "query": [each["name"] for each in operation.get("parameters", []) if "name" in each],
            "request": _schema_of(operation.get("requestBody", {})),
            "replies": {
                str(code): _schema_of(each) for code, each in operation["responses"].items()
            },
        }
        for path, item in _inlined(document["paths"], document).items()
        for method, operation in item.items()
        if method in ("get", "post", "put", "patch", "delete")
    }


def _inlined(value, document, trail=()):
    """Put what each `$ref` points at in its place. Inside itself, a schema allows anything."""
    if isinstance(value, list):
        return [_inlined(item, document, trail) for item in value]
    if not isinstance(value, dict):
        return value
    if pointer := value.get("$ref"):
        target = reduce(getitem, pointer.split("/")[1:], document)
        return {} if pointer in trail else _inlined(target, document, (*trail, pointer))
    names = (name for name in value if name != "example")
    return {name: _inlined(value[name], document, trail) for name in names}


def _schema_of(message):
    schema = message.get("content", {}).get("application/json", {}).get("schema", {})
    return json.dumps(_strict(schema), default=str)


def _strict(schema):
    """Turn OpenAPI's dialect into JSON Schema in which an undeclared field is an error."""
    schema = _flattened(schema)
    strict = {name: schema[name] for name in _CONSTRAINTS if name in schema}
    if properties := schema.get("properties"):
        strict["properties"] = {name: _strict(each) for name, each in properties.items()}
        strict["additionalProperties"] = False
    if "items" in schema:
        strict["items"] = _strict(schema["items"])
    if alternatives := schema.get("oneOf") or schema.get("anyOf"):
        rest = {name: schema[name] for name in schema if name not in ("oneOf", "anyOf")}
        return {"anyOf": [_strict({"allOf": [rest, each]}) for each in alternatives]}
    if schema.get("nullable"):
        strict |= {"type": [strict["type"], "null"]} if "type" in strict else {}
        strict |= {"enum": [*strict["enum"], None]} if "enum" in strict else {}
    return strict


def _flattened(schema):
    """Merge `allOf`, whose parts would otherwise each forbid the fields of the others."""
    parts = [*map(_flattened, schema.get("allOf", [])), schema]
    merged = {name: value for part in parts for name, value in part.items() if name != "allOf"}
    fields = {}
    for part in parts:
        for name, field in part.get("properties", {}).items():
            fields[name] = {"allOf": [fields[name], field]} if name in fields else field
    required = sorted({name for part in parts for name in part.get("required", [])})
    return merged | {"properties": fields} | ({"required": required} if required else {})
