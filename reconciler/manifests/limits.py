"""Bounds that keep the time and memory spent on a file in proportion to its size."""

from reconciler.manifests.problem import UnreadableError

MAX_FILE_BYTES = 64 * 2**20
MAX_DEPTH = 100

# What aliases may repeat in one file: a fixed allowance, and more for each character written.
ALIAS_NODES = 100_000
ALIAS_NODES_PER_CHARACTER = 1
ALIAS_TEXT = 4 * 2**20
ALIAS_TEXT_PER_CHARACTER = 10


def too_large() -> UnreadableError:
    message = f"the file is larger than the limit of {MAX_FILE_BYTES // 2**20} MiB"
    return UnreadableError("limit", message, "Split it, or exclude it in reconciler.yaml.")


def too_deep() -> UnreadableError:
    message = f"values are nested deeper than the limit of {MAX_DEPTH} levels"
    return UnreadableError("limit", message, "Flatten them. Levels behind an alias count too.")


class AliasBudget:
    """Charges each alias for all that it stands for, since later stages walk every copy."""

    def __init__(self, characters: int) -> None:
        self._max_nodes = ALIAS_NODES + ALIAS_NODES_PER_CHARACTER * characters
        self._max_text = ALIAS_TEXT + ALIAS_TEXT_PER_CHARACTER * characters
        self._nodes = 0
        self._text = 0

    def spend(self, value: object, depth: int) -> None:
        """Pay for one more copy of a value, placed inside `depth` collections."""
        if isinstance(value, str):
            self._charge(0, len(value))
        elif isinstance(value, dict):
            self._charge(0, sum(map(len, value)))
            self.spend(list(value.values()), depth)
        elif isinstance(value, list):
            if depth >= MAX_DEPTH:
                raise too_deep()
            self._charge(len(value), 0)
            for child in value:
                self.spend(child, depth + 1)

    def _charge(self, nodes: int, text: int) -> None:
        self._nodes += nodes
        self._text += text
        if self._nodes > self._max_nodes:
            raise _too_repetitive(f"{self._max_nodes:,} values")
        if self._text > self._max_text:
            raise _too_repetitive(f"{self._max_text:,} characters")


def _too_repetitive(limit: str) -> UnreadableError:
    message = f"aliases expand past this file's limit of {limit}"
    return UnreadableError("limit", message, "Use fewer aliases, above all inside anchored values.")
