"""Finds, from its text, the only parts of a resource that an expression can read.

Resources that agree in those parts get the same verdict, so it is worked out once. It errs
towards the larger part: what only looks like a use, inside a string, counts as one.
"""

import re

from reconciler.core.resource import FieldPath

_OTHER_VARIABLES = re.compile(r"\b(request|namespaceObject|params)\b")
_FIELD = r"(?:\.\??(\w+)\b(?!\s*(?:\(|//)))?"
"""A name that is called is a method, which reads all that comes before it."""

_USE = re.compile(rf"\b(?:object|oldObject)\b{_FIELD}{_FIELD}")
_NEVER_ALIKE = {(), ("metadata",), ("metadata", "name")}


def parts_read(source: str) -> tuple[FieldPath, ...] | None:
    """Return None if it can read what tells every resource apart."""
    uses = (tuple(filter(None, steps)) for steps in _USE.findall(source))
    parts = {use if use[:1] == ("metadata",) else use[:1] for use in uses}
    if parts & _NEVER_ALIKE or _OTHER_VARIABLES.search(source):
        return None
    return tuple(sorted(parts))
