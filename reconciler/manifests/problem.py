"""Why a document cannot be read."""


class UnreadableError(Exception):
    """Becomes a `yaml/` finding. Only `value` holds text from the file, so it can be withheld."""

    def __init__(self, rule: str, message: str, hint: str, value: str = "") -> None:
        super().__init__(message)
        self.rule = f"yaml/{rule}"
        self.message = message
        self.hint = hint
        self.value = value
        self.span: tuple[int, int] | None = None
        """Characters from the start of the document."""

    def at(self, start: int, end: int) -> "UnreadableError":
        """Say where the problem is, unless an inner step has already said so."""
        self.span = self.span or (start, end)
        return self
