"""What the agent must still know of the control plane after a crash or a reboot."""

from pathlib import Path

from pydantic import BaseModel, ValidationError

from reconciler.core.failure import CannotRunError
from reconciler.core.files import write_atomically
from reconciler.drivers.control_plane.checksums import Checksums
from reconciler.kinds.own_nodes import OperationReport


class Applied(BaseModel):
    """How the last operation that succeeded left a component."""

    checksums: Checksums
    files: str
    """The fingerprint of its manifest and its inputs, by which a change on the node shows."""


class Observed(BaseModel):
    time: str
    expiries: dict[str, str]


class Journal(BaseModel):
    applied: dict[str, Applied] = {}
    observed: dict[str, Observed] = {}
    found: dict[str, str] = {}
    """The fingerprint of each pod's inputs when first seen, for as long as it is not restarted."""
    operation: OperationReport | None = None
    step_began: float = 0
    signing_key: str | None = None
    signing_since: str | None = None

    @classmethod
    def load(cls, file: Path) -> "Journal":
        try:
            return cls.model_validate_json(file.read_bytes()) if file.exists() else cls()
        except ValidationError:
            raise CannotRunError(
                f"{file} is damaged. Nothing was changed. Delete it, and the agent looks at each "
                "component afresh."
            ) from None

    def save(self, file: Path) -> None:
        data = self.model_dump_json().encode()
        if not file.exists() or file.read_bytes() != data:
            write_atomically(file, data, 0o600)
