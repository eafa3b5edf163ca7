"""Reads and changes the links and PCI functions of this network namespace, with undo."""

from reconciler.drivers.node.kernel.machine import Machine
from reconciler.drivers.node.kernel.steps import KernelError, Step

__all__ = ["KernelError", "Machine", "Step"]
