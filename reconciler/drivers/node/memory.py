"""What an agent must still know after a crash or a reboot."""

import json
from pathlib import Path
from typing import NamedTuple

from reconciler.core.failure import CannotRunError
from reconciler.core.files import write_atomically
from reconciler.drivers.node.resolve import Blueprint


class Notes(NamedTuple):
    boot: str = ""
    """The boot in which the last good blueprint was last applied."""
    trying: str = ""
    """The digest of the change that is being tried."""
    failed: str = ""
    """The digest of the change that was rolled back."""
    failed_repair: str = ""
    reason: str = ""
    healthy: str = ""
    """The digest of the newest blueprint with which the health checks passed."""


class Memory:
    def __init__(self, folder: Path) -> None:
        self._notes_file, self._good_file = folder / "notes.json", folder / "good.json"
        try:
            notes = json.loads(self._notes_file.read_bytes()) if self._notes_file.exists() else {}
            self.notes = Notes(**notes)
            self.good: Blueprint | None = None
            if self._good_file.exists():
                self.good = Blueprint.from_json(self._good_file.read_bytes())
        except (ValueError, TypeError, KeyError) as error:
            raise CannotRunError(
                f"{self._notes_file} or {self._good_file} is damaged ({error}). Nothing was "
                "changed. Delete both, and the agent starts afresh from the state branch."
            ) from None

    def note(self, **changes: str) -> None:
        notes = self.notes._replace(**changes)
        if notes != self.notes:
            write_atomically(self._notes_file, json.dumps(notes._asdict()).encode())
            self.notes = notes

    def keep(self, blueprint: Blueprint) -> None:
        write_atomically(self._good_file, blueprint.to_json())
        self.good = blueprint
