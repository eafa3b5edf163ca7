"""Rolls changes through etcd and the Kubernetes control plane, one approved operation at a time.

The modules here are pure, and run in the controller. `agent/` does the work on a node.
"""
