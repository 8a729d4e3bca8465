"""Worker processes that end with this one, however it ends."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing.connection import Connection
from typing import NoReturn

# A fork inherits what is loaded, and only on Linux do the libraries bear one.
CAN_FORK = sys.platform == "linux"
CONTEXT = multiprocessing.get_context("fork" if CAN_FORK else "spawn")

Start = Callable[[], Callable[[], None] | None]  # may return what to do at the worker's end


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class WorkerPool(ProcessPoolExecutor):
    def __init__(self, count: int, start: Start) -> None:
        self._lifeline = CONTEXT.Pipe(duplex=False)
        super().__init__(count, CONTEXT, _start_worker, (start, *self._lifeline))

    def close(self) -> None:
        """Stops the workers at once."""
        for end in self._lifeline:
            end.close()
        self.shutdown()


def _start_worker(start: Start, lifeline: Connection, parents_end: Connection) -> None:
    tidy_up = start()
    parents_end.close()

    def leave() -> NoReturn:
        try:
            if tidy_up:
                tidy_up()
        finally:
            os._exit(0)

    def leave_with_parent() -> None:
        lifeline.poll(None)
        leave()

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: threading.Thread(target=leave).start())
    threading.Thread(target=leave_with_parent).start()
