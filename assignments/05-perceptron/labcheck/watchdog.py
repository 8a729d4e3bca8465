"""Stopping code that runs too long in this process. It uses no signals, so Windows works too."""

from __future__ import annotations

import _thread
import ctypes
import sys
import threading
import time
from collections.abc import Callable
from itertools import count
from typing import Any, TypeVar

T = TypeVar("T")

WALL_CLOCK_FACTOR = 20
# A bare `except:` in a loop swallows some interruptions, so they come again and again.
_SECONDS_BETWEEN_INTERRUPTIONS = 0.02
_BROWSER_FACTOR = 4  # WebAssembly is slower, and so is code that is watched from within
_STEPS_BETWEEN_LOOKS = 97  # a prime, so that the looks fall on every part of a loop
_MONITORING_TOOL = 4  # a number that Python gives to no debugger or profiler


class TimeIsUp(BaseException):
    """Not an Exception, so that a student's `except Exception` lets it through."""


def run_limited(action: Callable[[], T], cpu_seconds: float) -> T:
    """Run `action`, or raise TimeIsUp once it has used `cpu_seconds`."""
    if sys.platform == "emscripten":
        return _watched_from_within(action, cpu_seconds * _BROWSER_FACTOR)
    return _watched_by_a_thread(action, cpu_seconds)


def _watched_by_a_thread(action: Callable[[], T], cpu_seconds: float) -> T:
    target = ctypes.c_ulong(threading.get_ident())
    interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc
    cpu_deadline = time.process_time() + cpu_seconds
    wall_deadline = time.monotonic() + cpu_seconds * WALL_CLOCK_FACTOR
    running = True
    finished = threading.Lock()
    finished.acquire()

    def watch() -> None:
        while not finished.acquire(timeout=_SECONDS_BETWEEN_INTERRUPTIONS):
            late = time.process_time() > cpu_deadline or time.monotonic() > wall_deadline
            if late and running:
                interrupt(target, ctypes.py_object(TimeIsUp))

    _thread.start_new_thread(watch, ())  # a `Thread` waits for its start, which most cases outrun
    try:
        return action()
    finally:
        running = False
        finished.release()


def _watched_from_within(action: Callable[[], T], seconds: float) -> T:
    """Pyodide has no threads, so the code itself looks at the clock as it loops and calls."""
    monitoring = vars(sys)["monitoring"]  # from Python 3.12, which is Pyodide 0.26
    events = monitoring.events.JUMP, monitoring.events.PY_START
    deadline, steps = time.monotonic() + seconds, count()

    def look(*place: Any) -> None:
        nonlocal deadline
        if not next(steps) % _STEPS_BETWEEN_LOOKS and time.monotonic() > deadline:
            deadline = time.monotonic() + _SECONDS_BETWEEN_INTERRUPTIONS
            raise TimeIsUp

    monitoring.use_tool_id(_MONITORING_TOOL, "labcheck")
    try:
        for event in events:
            monitoring.register_callback(_MONITORING_TOOL, event, look)
        monitoring.set_events(_MONITORING_TOOL, sum(events))
        return action()
    finally:
        monitoring.set_events(_MONITORING_TOOL, 0)
        monitoring.free_tool_id(_MONITORING_TOOL)
