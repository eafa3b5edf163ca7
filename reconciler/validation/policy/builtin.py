"""The policies that ship with the program. Each is parsed when a kind first needs it."""

import re
from functools import cache
from pathlib import Path

from reconciler.core.bundled import POLICIES
from reconciler.core.resource import Document, Key, Resource
from reconciler.manifests.parse import parse
from reconciler.validation.policy.definition import Binding, Policy

CASES_SUFFIX = ".test.yaml"


@cache
def builtin_for(plural: str) -> list[Policy]:
    """Return the policies that may match a kind: the others need not be parsed to rule them out."""
    lists_it = re.compile(rf"resources:[^:]*(\b{re.escape(plural)}\b|\*)")
    return [load(file) for file, text in _texts().items() if lists_it.search(text)]


def builtin_files() -> list[Path]:
    return sorted(
        file for file in POLICIES.glob("*/*.yaml") if not file.name.endswith(CASES_SUFFIX)
    )


@cache
def load(file: Path) -> Policy:
    """A file holds one policy, and then its binding if it needs one."""
    name = file.relative_to(POLICIES.parent).as_posix()
    policy, *bindings = map(_resource, parse(name, _texts()[file].encode()).documents)
    return Policy(policy, tuple(map(Binding.parse, bindings)) or (Binding(),), is_builtin=True)


@cache
def _texts() -> dict[Path, str]:
    return {file: file.read_text("utf-8") for file in builtin_files()}


def _resource(document: Document) -> Resource:
    body = document.body
    group, _, version = body["apiVersion"].partition("/")
    key = Key(group, body["kind"], "", body["metadata"]["name"])
    return Resource(key, version, body, document.origin)
