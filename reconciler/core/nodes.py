"""What a node may be called."""

import re

_LABEL = "[a-z0-9]([-a-z0-9]*[a-z0-9])?"
_LONGEST = 253


def is_node_name(name: str) -> bool:
    """A DNS subdomain that can name a branch too: Git keeps the ending `.lock` for itself."""
    is_subdomain = len(name) <= _LONGEST and re.fullmatch(rf"{_LABEL}(\.{_LABEL})*", name)
    return bool(is_subdomain) and not name.endswith(".lock")
