"""Scheduler webhooks, as the `extenders` of a scheduler's configuration."""

import base64
from collections.abc import Iterable

from cryptography import x509

from reconciler.core.resource import Body
from reconciler.kinds.control_plane import Webhook


def extenders(webhooks: Iterable[Webhook], domain: str, cluster_ca_file: str) -> list[Body]:
    return [_extender(webhook, domain, cluster_ca_file) for webhook in webhooks]


def _extender(webhook: Webhook, domain: str, cluster_ca_file: str) -> Body:
    service, bundle = webhook.client_config.service, webhook.client_config.ca_bundle
    host = f"{service.name}.{service.namespace}.svc.{domain}"
    verbs = {
        "filterVerb": _given(webhook.filter_verb, "filter"),
        "prioritizeVerb": _given(webhook.prioritize_verb, "prioritize"),
        "preemptVerb": webhook.preempt_verb,
    }
    return {
        "urlPrefix": f"https://{host}:{service.port}/{service.path.lstrip('/')}",
        **{field: verb for field, verb in verbs.items() if verb},
        "weight": webhook.weight,
        "httpTimeout": f"{webhook.timeout_seconds}s",
        "ignorable": webhook.failure_policy == "Ignore",
        "nodeCacheCapable": True,
        "enableHTTPS": True,
        "tlsConfig": {"caData": bundle} if _is_usable(bundle) else {"caFile": cluster_ca_file},
    }


def _given(verb: str | None, default: str) -> str:
    return default if verb is None else verb


def _is_usable(bundle: str) -> bool:
    """A scheduler would not start with one that is not."""
    try:
        return bool(x509.load_pem_x509_certificates(base64.b64decode(bundle)))
    except ValueError:
        return False
