"""Stopping code that runs too long in this process. It uses no signals, so Windows works too."""

from __future__ import annotations

import ctypes
import threading
import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

WALL_CLOCK_FACTOR = 20


class TimeIsUp(BaseException):
    """Not an Exception, so that a student's `except Exception` lets it through."""


def run_limited(action: Callable[[], T], cpu_seconds: float) -> T:
    """Run `action`, or raise TimeIsUp once it has used `cpu_seconds`."""
    target = ctypes.c_ulong(threading.get_ident())
    interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc
    cpu_deadline = time.process_time() + cpu_seconds
    wall_deadline = time.monotonic() + cpu_seconds * WALL_CLOCK_FACTOR
    running = True
    finished = threading.Event()

    def watch() -> None:
        # Interrupts again and again, since a bare `except:` in a loop swallows some.
        while not finished.wait(0.02):
            late = time.process_time() > cpu_deadline or time.monotonic() > wall_deadline
            if late and running:
                interrupt(target, ctypes.py_object(TimeIsUp))

    threading.Thread(target=watch, daemon=True).start()
    try:
        return action()
    finally:
        running = False
        finished.set()
