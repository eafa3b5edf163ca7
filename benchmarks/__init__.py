"""Times whole commands, as users call them, beside their peers."""
