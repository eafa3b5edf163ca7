"""Hands Git the operator's token, for one server, and never in an argument or a file."""

import os
from urllib.parse import urlsplit

from reconciler.core.credentials import without_credentials
from reconciler.state.location import Location


def signing_in(location: Location, url: str) -> list[str]:
    """Return options for Git. Neither another server nor a redirect to one gets the token."""
    server = _server(url)
    is_main = _server(location.repo) in (None, server)
    variable = "RECONCILER_GIT_TOKEN" if is_main else "RECONCILER_STATE_GIT_TOKEN"
    if not (server and os.environ.get(variable)):
        return []
    answer = f'"${{RECONCILER_GIT_USER:-x-access-token}}" "${variable}"'
    helper = f'!answer() {{ printf "username=%s\\npassword=%s\\n" {answer}; }}; answer'
    # The empty value drops the user's own helpers, one of which might store the token.
    return ["-c", f"credential.{server}.helper=", "-c", f"credential.{server}.helper={helper}"]


def _server(url: str) -> str | None:
    if not url.startswith(("https://", "http://")):
        return None
    parts = urlsplit(without_credentials(url))
    return f"{parts.scheme}://{parts.netloc}"
