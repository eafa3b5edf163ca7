"""Where the network kinds are served."""

from functools import partial

from reconciler.core.resource import NETWORK_GROUP
from reconciler.kinds.base import Api

served_as = partial(Api, group=NETWORK_GROUP, version="v1alpha1")
