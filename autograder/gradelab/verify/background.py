"""Work that goes on in copies of this process, while it does something else."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import closing, contextmanager
from functools import partial
from typing import Any, TypeVar

from gradelab.errors import UserError
from gradelab.processes import CAN_FORK, WorkerPool

T = TypeVar("T")

_tasks: list[Callable[[], Any]] = []  # in a worker


@contextmanager
def in_background(tasks: Sequence[Callable[[], T]], workers: int) -> Iterator[Iterator[T]]:
    """Gives their results in order. With one worker, each is done here when it is asked for."""
    if workers == 1 or not CAN_FORK or not tasks:  # only a fork has the loaded lab
        yield (task() for task in tasks)
        return
    with closing(WorkerPool(min(workers, len(tasks)), partial(_tasks.extend, tasks))) as pool:
        try:
            yield pool.map(_do, range(len(tasks)))
        except BrokenExecutor:
            raise UserError(
                "Python crashed or was killed while it tried the lab's answers and their mutants. "
                "Look for one that exits, or that takes all the memory."
            ) from None


def _do(index: int) -> Any:
    return _tasks[index]()
