"""Recognises text that may hold a secret, and so must never be shown."""

_CREDENTIALS = (
    *("rootpass", "password", "passwd", "passphrase", "token"),
    *("secretkey", "privatekey", "apikey", "accesskey"),
)


def names_credential(text: str) -> bool:
    return _mentions(text, _CREDENTIALS)


def may_hold_secret(text: str) -> bool:
    """Judge a whole file, for when its structure cannot be trusted."""
    return _mentions(text, ("secret", "stringdata", *_CREDENTIALS))


def _mentions(text: str, words: tuple[str, ...]) -> bool:
    folded = text.lower().replace("_", "").replace("-", "")
    return any(word in folded for word in words)
