"""Brings leases to containers, through the Container Network Interface.

The plugin starts once for each container, so it and what it imports (`protocol`, `local_copy` and
`sandbox`) use the standard library alone.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from reconciler.drivers.node.cni.workloads import Workloads

__all__ = ["Workloads"]


def __getattr__(name: str) -> object:
    """Import the agent's side late, so that the plugin does not pay for it."""
    if name != "Workloads":
        raise AttributeError(name)
    from reconciler.drivers.node.cni.workloads import Workloads

    return Workloads
