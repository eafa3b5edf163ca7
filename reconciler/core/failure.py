"""The one exception that reaches users."""


class CannotRunError(Exception):
    """A command could not do its job. The message names the cause and the way out."""
