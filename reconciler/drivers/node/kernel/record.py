"""A value that outlasts a kill and a reboot."""

import os
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import TypeAdapter, ValidationError

from reconciler.core.files import write_atomically
from reconciler.drivers.node.kernel.steps import KernelError

Value = TypeVar("Value")


class Record(Generic[Value]):
    def __init__(self, path: Path, form: TypeAdapter[Value]) -> None:
        self.path = path
        self._form = form

    def read(self) -> Value | None:
        try:
            return self._form.validate_json(self.path.read_bytes())
        except FileNotFoundError:
            return None
        except ValidationError:
            raise KernelError(
                f"{self.path} is damaged; restore it, or check the node's links and delete it"
            ) from None

    def write(self, value: Value) -> None:
        try:
            write_atomically(self.path, self._form.dump_json(value))
        except OSError as error:
            raise KernelError(f"{self.path} cannot be written: {error.strerror}") from error

    def drop(self) -> None:
        if not self.path.exists():
            return
        self.path.unlink()
        folder = os.open(self.path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
