"""Hands Git the operator's token, for one server, and never in an argument or a file."""

import os
from urllib.parse import urlsplit

from reconciler.core.credentials import without_credentials

TOKEN_VARIABLE = "RECONCILER_GIT_TOKEN"

_HELPER = (
    '!answer() { printf "username=%s\\npassword=%s\\n" '
    f'"${{RECONCILER_GIT_USER:-x-access-token}}" "${TOKEN_VARIABLE}"; }}; answer'
)


def signing_in(url: str) -> list[str]:
    """Return options for Git. A redirect to another server gets no token."""
    if not (os.environ.get(TOKEN_VARIABLE) and url.startswith(("https://", "http://"))):
        return []
    parts = urlsplit(without_credentials(url))
    setting = f"credential.{parts.scheme}://{parts.netloc}.helper"
    # The empty value drops the user's own helpers, one of which might store the token.
    return ["-c", f"{setting}=", "-c", f"{setting}={_HELPER}"]
