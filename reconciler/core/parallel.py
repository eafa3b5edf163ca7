"""Spreads per-document work over the processors."""

import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, BinaryIO, NoReturn, TypeVar

from reconciler.core.failure import CannotRunError

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_PROCESSES = 8
_BATCHES = 128


def processes_for(amount: int, share: int) -> int:
    """Say how many processes to use, when one pays for itself only with `share` of the work."""
    if threading.active_count() > 1:  # a fork would copy other threads' locks, held for ever
        return 1
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min(amount // share, usable or 1, _MOST_PROCESSES))


def parallel_map(
    work: Callable[[Item], Result], items: Sequence[Item], processes: int
) -> list[Result]:
    """Map in order. Workers are forks, so only results are copied between processes.

    Each process takes the next batch when it is free: a pipe holds one byte for each batch.
    """
    if processes == 1:
        return [work(item) for item in items]
    size = len(items) // _BATCHES + 1
    queue, feed = os.pipe()
    os.write(feed, bytes(range(_BATCHES)))
    os.close(feed)

    def take_batches() -> Iterator[tuple[int, list[Result]]]:
        while ticket := os.read(queue, 1):
            start = ticket[0] * size
            yield start, [work(item) for item in items[start : start + size]]

    workers: dict[int, BinaryIO] = {}
    try:
        for _ in range(processes - 1):
            receiver, sender = os.pipe()
            if (pid := os.fork()) == 0:
                os.close(receiver)  # or it would wait for ever on a parent that was killed
                _serve(take_batches(), sender)
            os.close(sender)
            workers[pid] = os.fdopen(receiver, "rb")
        batches = dict(take_batches())
        for stream in workers.values():
            batches.update(_received(stream))
    except (EOFError, pickle.UnpicklingError):
        raise CannotRunError("a worker process died; is the machine out of memory?") from None
    finally:
        os.close(queue)
        for pid, stream in workers.items():
            stream.close()
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)
    return [result for start in sorted(batches) for result in batches[start]]


def _received(stream: BinaryIO) -> Iterator[tuple[int, list[Any]]]:
    for batch in iter(partial(pickle.load, stream), None):
        if isinstance(batch, CannotRunError):
            raise batch
        yield batch


def _serve(batches: Iterator[object], sender: int) -> NoReturn:
    """Send nothing until the end: a full pipe would stop the work while the parent is busy."""
    try:
        with os.fdopen(sender, "wb") as stream:
            try:
                stream.writelines([*map(pickle.dumps, batches), pickle.dumps(None)])
            except CannotRunError as error:
                pickle.dump(error, stream)
    except Exception as error:
        if not isinstance(error, BrokenPipeError):
            sys.excepthook(type(error), error, error.__traceback__)
    finally:
        os._exit(0)
