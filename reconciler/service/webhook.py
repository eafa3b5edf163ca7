"""Reads a forge's notice of a push. It is only a hint to look: all else comes from Git."""

import hmac
import json
from collections.abc import Callable
from urllib.parse import parse_qs

SECRET_VARIABLE = "RECONCILER_WEBHOOK_SECRET"
MOST_BYTES = 5 << 20


def is_authentic(secret: bytes, header: Callable[[str], str | None], body: bytes) -> bool:
    digest = hmac.new(secret, body, "sha256").hexdigest().encode()
    proofs = {
        "X-Hub-Signature-256": b"sha256=" + digest,
        "X-Gitea-Signature": digest,
        "X-Gitlab-Token": secret,
    }
    return any(
        hmac.compare_digest((header(name) or "").encode("latin-1"), proof)
        for name, proof in proofs.items()
    )


def pushed_ref(content_type: str, body: bytes) -> str | None:
    """Events other than a push name none. Raises ValueError for what is no event at all."""
    if content_type == "application/x-www-form-urlencoded":
        body = parse_qs(body.decode()).get("payload", [""])[0].encode() or body
    try:
        event = json.loads(body)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    ref = event.get("ref") if isinstance(event, dict) else None
    return ref if isinstance(ref, str) else None
