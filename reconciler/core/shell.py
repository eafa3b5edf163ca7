"""Runs a command that the operator gave."""

import os
import signal
import subprocess


def run_shell(command: str, timeout: float, stdin: bytes = b"") -> str | None:
    """Return what went wrong, if anything. What it prints goes to our standard error."""
    with subprocess.Popen(
        command, shell=True, stdin=subprocess.PIPE, stdout=2, start_new_session=True
    ) as process:
        try:
            process.communicate(stdin, timeout)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            return f"did not finish within {timeout:g} seconds"
    return f"exited with {process.returncode}" if process.returncode else None
