"""Turns an account into an Authorization header. No message quotes what was read."""

import json
import os
import re
from base64 import b64decode, b64encode

from reconciler.drivers.cloud.calls import CloudError
from reconciler.drivers.cloud.objects import Account
from reconciler.drivers.secrets import Secrets

VARIABLES = ("IONOS_TOKEN", "IONOS_USERNAME", "IONOS_PASSWORD")


def authorization(account: Account, secrets: Secrets) -> str:
    """A Secret that is named but unusable is an error: the operator's token never stands in."""
    return _from_secret(account, secrets) if account.secret else _from_environment()


def _from_environment() -> str:
    token, user, password = (os.environ.get(name, "") for name in VARIABLES)
    if token:
        return _bearer(token, "IONOS_TOKEN")
    if user and password:
        return _basic(os.fsencode(user), os.fsencode(password))
    raise CloudError(
        "there are no IONOS credentials: set IONOS_TOKEN, or name a Secret in a ProviderConfig"
    )


def _from_secret(account: Account, secrets: Secrets) -> str:
    secret = f"the Secret {account.namespace}/{account.secret}"
    data = secrets.read(account.namespace, account.secret)
    if data is None:
        raise CloudError(f"{secret} is not found: put it in --secrets-dir, or commit it with SOPS")
    source = f"{account.entry} of {secret}"
    try:
        given = json.loads(data[account.entry])
        if given.get("host_url"):
            raise CloudError(
                f"{source} has a host_url. Remove it: the operator sets RECONCILER_IONOS_URL"
            )
        if given.get("token"):
            return _bearer(given["token"], f"the token in {source}")
        return _basic(given["user"].encode(), b64decode(given["password"].strip(), validate=True))
    except (AttributeError, KeyError, TypeError, ValueError):
        raise CloudError(
            f"{source} must be a JSON object with a token, or with a user and a base64 password"
        ) from None


def _bearer(token: str, source: str) -> str:
    """Refuse what cannot be a header here, since the HTTP library's complaint would quote it."""
    if not re.fullmatch(r"[!-~]+", token.strip()):
        raise CloudError(f"{source} is not a token: it must be one word of ASCII")
    return f"Bearer {token.strip()}"


def _basic(user: bytes, password: bytes) -> str:
    return f"Basic {b64encode(user + b':' + password).decode()}"
