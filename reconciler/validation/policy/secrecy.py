"""Says which values a policy's finding must not show."""

from functools import reduce
from operator import getitem
from typing import Any

from reconciler.core.resource import Body, FieldPath, format_path
from reconciler.manifests.secrecy import names_credential


def is_credential(body: Body, path: FieldPath) -> bool:
    """Judge a field that exists by its name, and an environment variable by the name beside it."""
    if path[-1:] == ("value",):
        parent: Any = reduce(getitem, path[:-1], body)  # type: ignore[arg-type]
        path = (*path, str(parent.get("name")))
    return names_credential(format_path(path))
