"""Where the Linode kinds are served."""

from reconciler.core.resource import LINODE_GROUP
from reconciler.kinds.base import Api


def served_as(plural: str, short_name: str) -> Api:
    """All the kinds share one group and version, and all are namespaced."""
    return Api(
        group=LINODE_GROUP,
        version="v1alpha2",
        plural=plural,
        namespaced=True,
        short_names=(short_name,),
    )
