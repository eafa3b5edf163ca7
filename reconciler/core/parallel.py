"""Spreads per-document work over the processors."""

import os
import threading
from collections.abc import Callable, Sequence
from typing import TypeVar

from reconciler.core.failure import CannotRunError

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_PROCESSES = 8


def processes_for(amount: int, share: int) -> int:
    """Say how many processes to use, when one pays for itself only with `share` of the work."""
    if threading.active_count() > 1:  # a fork would copy other threads' locks, held for ever
        return 1
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min(amount // share, usable or 1, _MOST_PROCESSES))


def parallel_map(
    work: Callable[[Item], Result], items: Sequence[Item], processes: int
) -> list[Result]:
    """Map in order. Workers are forks, so only results are copied between processes."""
    if processes == 1:
        return [work(item) for item in items]
    import multiprocessing
    from multiprocessing.connection import Connection

    def send_share(number: int, sender: Connection) -> None:
        for _, receiver in workers:  # or a worker would wait for ever on a parent that was killed
            receiver.close()
        sender.send([work(item) for item in items[number::processes]])

    context = multiprocessing.get_context("fork")
    workers = []
    results: list[Result] = list(items)  # type: ignore[arg-type]  # every slot is overwritten
    try:
        for number in range(1, processes):
            receiver, sender = context.Pipe(duplex=False)
            worker = context.Process(target=send_share, args=(number, sender))
            workers.append((worker, receiver))
            worker.start()
            sender.close()
        results[::processes] = [work(item) for item in items[::processes]]
        for number, (_, receiver) in enumerate(workers, start=1):
            results[number::processes] = receiver.recv()
    except EOFError:
        raise CannotRunError("a worker process died; is the machine out of memory?") from None
    finally:
        for worker, receiver in workers:
            receiver.close()
            worker.kill()
            worker.join()
    return results
