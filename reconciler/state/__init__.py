"""The state branch: reading it, committing to it."""
