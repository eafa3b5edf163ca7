"""Where an account's credentials are. Nothing is ever asked of a metadata service."""

import json
import os
import re
from typing import NamedTuple

from reconciler.drivers.cloud.calls import CloudError
from reconciler.drivers.cloud.objects import Account
from reconciler.drivers.secrets import Secrets


class AuthorizedKey(NamedTuple):
    """A service account's key, which is exchanged for an IAM token."""

    id: str
    service_account_id: str
    private_key: str


def credentials_of(account: Account, secrets: Secrets) -> str | AuthorizedKey:
    """A Secret that is named but unusable is an error: the operator's token never stands in."""
    if not account.secret:
        if token := _token(os.environb.get(b"YC_TOKEN", b""), "YC_TOKEN"):
            return token
        raise CloudError("there is no Yandex Cloud token: set YC_TOKEN, or give a credentialsRef")
    source = f"the Secret {account.namespace}/{account.secret}"
    data = secrets.read(account.namespace, account.secret)
    if data is None:
        raise CloudError(f"{source} is not found: put it in --secrets-dir, or commit it with SOPS")
    if token := _token(data.get("token", b""), f"token of {source}"):
        return token
    if "serviceAccountJSON" not in data:
        raise CloudError(f"{source} has neither token nor serviceAccountJSON")
    try:
        key = json.loads(data["serviceAccountJSON"])
        return AuthorizedKey(*(str(key[name]) for name in AuthorizedKey._fields))
    except (ValueError, LookupError, TypeError):
        raise CloudError(
            f"serviceAccountJSON of {source} is not an authorized key: "
            "it must be JSON with id, service_account_id and private_key"
        ) from None


def _token(value: bytes, source: str) -> str:
    """Refuse what cannot be a header here, since gRPC's complaint would quote it."""
    if not re.fullmatch(rb"[!-~]*", value.strip()):
        raise CloudError(f"{source} is not a token: it must be one word of ASCII")
    return value.strip().decode()
