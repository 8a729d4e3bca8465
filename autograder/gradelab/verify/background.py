"""Work that goes on in copies of this process, while it does something else."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from gradelab.errors import UserError

T = TypeVar("T")

_tasks: Sequence[Callable[[], Any]]


@contextmanager
def in_background(tasks: Sequence[Callable[[], T]], workers: int) -> Iterator[Iterator[T]]:
    """Gives their results in order. With one worker, each is done here when it is asked for."""
    # Only a fork has the loaded lab, and only on Linux do the libraries bear one.
    if workers == 1 or sys.platform != "linux" or not tasks:
        yield (task() for task in tasks)
        return
    context = multiprocessing.get_context("fork")
    lifeline, our_end = context.Pipe(duplex=False)
    arguments = tasks, lifeline, our_end
    pool = ProcessPoolExecutor(min(workers, len(tasks)), context, _start_worker, arguments)
    with pool, lifeline, our_end:  # closing our end stops the workers at once
        try:
            yield pool.map(_do, range(len(tasks)))
        except BrokenExecutor:
            raise UserError(
                "Python crashed or was killed while it tried the lab's answers and their mutants. "
                "Look for one that exits, or that takes all the memory."
            ) from None


def _start_worker(
    tasks: Sequence[Callable[[], Any]], lifeline: Connection, parents_end: Connection
) -> None:
    global _tasks
    _tasks = tasks
    parents_end.close()

    def leave_with_parent() -> None:
        lifeline.poll(None)
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=leave_with_parent, daemon=True).start()


def _do(index: int) -> Any:
    return _tasks[index]()
