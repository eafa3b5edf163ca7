"""Finds fields that a policy reads and no schema has. Inside `has()`, nobody would notice."""

from collections.abc import Iterator, Sequence

from reconciler.core.finding import Finding
from reconciler.core.suggest import closest
from reconciler.policy_test.reach import schemas_in_reach
from reconciler.validation.catalog import Catalog
from reconciler.validation.cel.fields import Field, fields_read
from reconciler.validation.policy.definition import Policy
from reconciler.validation.schema.metadata import ANY_NAME, metadata_rules
from reconciler.validation.schema.translate import Node

_OPEN = "x-kubernetes-preserve-unknown-fields"
_ANYTHING: Node = {_OPEN: True}


def misspelt_fields(policy: Policy, catalog: Catalog) -> Iterator[Finding]:
    objects = [_as_resource(schema or _ANYTHING) for schema in schemas_in_reach(policy, catalog)]
    roots = {"object": objects, "oldObject": objects, "params": _param_schemas(policy, catalog)}
    reported = set()
    # Variables come before the clauses that use them, so a mistake is shown where it is written.
    for clause in policy.clauses:
        for root, schemas in roots.items():
            for field in fields_read(policy.standalone(clause.source), root) if schemas else ():
                unknown, hint = _first_unknown(field, schemas)
                if unknown and (root, unknown) not in reported:
                    reported.add((root, unknown))
                    name = root + "".join(f".{s}" if isinstance(s, str) else "[*]" for s in unknown)
                    message = f"{name} is not a field of any kind that it could be"
                    yield Finding.on(
                        policy.resource, "policy/unknown-field", clause.path, message, hint
                    )


def _param_schemas(policy: Policy, catalog: Catalog) -> list[Node]:
    if not policy.param_kind:
        return []
    kind = catalog.get(
        policy.param_kind["apiVersion"].rpartition("/")[0], policy.param_kind["kind"]
    )
    schemas = [version.schema.root for version in kind.versions.values()] if kind else [_ANYTHING]
    return [_as_resource(schema) for schema in schemas]


def _as_resource(schema: Node) -> Node:
    given = {"apiVersion": {}, "kind": {}, "metadata": metadata_rules(ANY_NAME)}
    return schema | {"properties": schema.get("properties", {}) | given}


def _first_unknown(field: Field, schemas: Sequence[Node]) -> tuple[Field, str]:
    """Return the part of the path up to the first step that no schema has, and a hint."""
    for length, step in enumerate(field, start=1):
        inner = [child for schema in schemas if (child := _child(schema, step)) is not None]
        if not inner:
            names = sorted({name for schema in schemas for name in schema.get("properties", ())})
            near = closest(str(step), names)
            listing = f"The fields there are {', '.join(names)}." if names else "It has no fields."
            return field[:length], f"Did you mean {near}?" if near else listing
        schemas = inner
    return (), ""


def _child(schema: Node, step: object) -> Node | None:
    child: Node | None = schema.get("properties", {}).get(step)
    if child is not None:
        return _as_resource(child) if child.get("x-kubernetes-embedded-resource") else child
    values = schema.get("additionalProperties")
    if isinstance(values, dict):
        return values
    if not isinstance(step, str):  # an item of a list, or a loop over the names of fields
        return schema.get("items") or _ANYTHING
    is_open = values or schema.get(_OPEN) or ("type" not in schema and "properties" not in schema)
    return _ANYTHING if is_open else None
