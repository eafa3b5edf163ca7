"""A GitOps reconciler for networks, nodes and clouds."""
