"""Finishes the job of an agent that is killed in the middle of a change."""

import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager


@contextmanager
def guarded(rescue: Sequence[str]) -> Iterator[None]:
    """Run `rescue` unless the block ends well.

    The guard is a shell in a session of its own, reading from a pipe. If the agent dies, the kernel
    closes the pipe, and the shell sees the end of its input in place of a line.
    """
    guard = subprocess.Popen(
        ["sh", "-c", 'read -r line || exec "$@"', "guard", *rescue],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    assert guard.stdin is not None
    with guard.stdin:  # an exception, such as Ctrl-C, closes it with no line too
        yield
        guard.communicate(b"done\n")
