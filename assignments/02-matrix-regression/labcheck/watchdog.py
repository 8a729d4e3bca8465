"""Stopping code that runs too long in this process. It uses no signals, so Windows works too."""

from __future__ import annotations

import _thread
import ctypes
import os
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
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


@dataclass(eq=False)
class _Limit:
    thread: int
    cpu: float  # these two are deadlines
    wall: float


_limits: dict[_Limit, None] = {}  # of the actions that are running
_watched_process: int | None = None


def run_limited(action: Callable[[], T], cpu_seconds: float) -> T:
    """Run `action`, or raise TimeIsUp once it has used `cpu_seconds`."""
    if sys.platform == "emscripten":
        return _watched_from_within(action, cpu_seconds * _BROWSER_FACTOR)
    return _watched_by_a_thread(action, cpu_seconds)


def _watched_by_a_thread(action: Callable[[], T], cpu_seconds: float) -> T:
    global _watched_process
    limit = _Limit(
        threading.get_ident(),
        time.process_time() + cpu_seconds,
        time.monotonic() + cpu_seconds * WALL_CLOCK_FACTOR,
    )
    try:
        _limits[limit] = None
        if _watched_process != os.getpid():  # a fork has none of its parent's threads
            _thread.start_new_thread(_watch, ())  # a `Thread` would wait for its start
            _watched_process = os.getpid()
        return action()
    finally:
        del _limits[limit]  # not by a call, in which an interruption could fall


def _watch() -> None:
    """One thread serves a run of actions, most of which are quicker than starting one."""
    global _watched_process
    interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc
    never = threading.Event()  # `time.sleep` is out of order while an answer is checked
    while True:
        never.wait(_SECONDS_BETWEEN_INTERRUPTIONS)
        if not _limits:
            _watched_process = None
            if not _limits:  # else one came just now, and counts on this thread
                return
        for limit in list(_limits):
            is_late = time.process_time() > limit.cpu or time.monotonic() > limit.wall
            if is_late and limit in _limits:
                interrupt(ctypes.c_ulong(limit.thread), ctypes.py_object(TimeIsUp))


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
