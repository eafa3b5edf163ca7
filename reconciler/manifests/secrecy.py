"""Recognises text that may hold a secret, and so must never be shown."""

import re

_CREDENTIAL = r"root_?pass|passw(?:or)?d|passphrase|token|(?:secret|private|api|access)[-_]?key"
_CREDENTIAL_NAME = re.compile(_CREDENTIAL, re.IGNORECASE)
_ANY_SECRET = re.compile(rf"secret|stringData|{_CREDENTIAL}", re.IGNORECASE)


def names_credential(text: str) -> bool:
    return _CREDENTIAL_NAME.search(text) is not None


def may_hold_secret(text: str) -> bool:
    """Judge a whole file, for when its structure cannot be trusted."""
    return _ANY_SECRET.search(text) is not None
