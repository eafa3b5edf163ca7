"""Judges one resource at a time by ValidatingAdmissionPolicy documents."""

from reconciler.validation.policy.policies import Policies

__all__ = ["Policies"]
