"""Labels for NodeBalancers and backends, which are short and know nothing of namespaces."""

import hashlib

from reconciler.core.resource import Key


def label_of(key: Key) -> str:
    """At most 32 characters. The digest tells apart namesakes, and names that are cut short."""
    digest = hashlib.sha256(key.qualified_name.encode()).hexdigest()[:8]
    return f"{key.name[:23].replace('.', '-').rstrip('-_')}-{digest}"
