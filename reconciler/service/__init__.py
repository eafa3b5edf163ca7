"""The reconciler as a long-running process."""
