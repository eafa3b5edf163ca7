"""Recognises text that may hold a secret, and so must never be shown."""

from reconciler.core.resource import Body

_CREDENTIALS = (
    *("rootpas", "password", "passwd", "passphrase", "token"),
    *("secretkey", "privatekey", "apikey", "accesskey"),
)


def names_credential(text: str) -> bool:
    return _mentions(text, _CREDENTIALS)


def holds_root_password(text: str) -> bool:
    """A typo can put the password anywhere near its field, so the whole document counts."""
    return _mentions(text, ("rootpas",))


def holds_secret(body: Body) -> bool:
    return body.get("kind") == "Secret" or holds_root_password(repr(body))


def may_hold_secret(text: str) -> bool:
    """Judge a whole file, for when its structure cannot be trusted."""
    return _mentions(text, ("secret", "stringdata", *_CREDENTIALS))


def _mentions(text: str, words: tuple[str, ...]) -> bool:
    folded = text.lower().replace("_", "").replace("-", "")
    return any(word in folded for word in words)
