"""Decides what one node should have, from what Git declares and what its kernel has. No I/O."""

from reconciler.drivers.node.resolve.blueprint import Blueprint
from reconciler.drivers.node.resolve.networks import Bridge
from reconciler.drivers.node.resolve.resolution import Resolution, resolve

__all__ = ["Blueprint", "Bridge", "Resolution", "resolve"]
