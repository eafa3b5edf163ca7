"""Judges one resource at a time by the built-in policies and by those of a repository."""

from reconciler.validation.policy.policies import Policies

__all__ = ["Policies"]
