"""Calling a student's function on stored arguments, and recording how each call ended."""

from __future__ import annotations

import builtins
import io
import linecache
import sys
import time
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from .arguments import TooManyCalls, restore
from .key import Outcome
from .values import to_plain
from .watchdog import TimeIsUp

CPU_SECONDS = 3.0  # for one group of cases
DRAWING_FACTOR = 10  # a figure per step of a descent is slow, and still right
MAX_TEXT = 300


class Sink(io.TextIOBase):
    """Swallows output, and remembers whether there was any."""

    written = False

    def write(self, text: str) -> int:
        self.written = True
        return len(text)

    def close(self) -> None:
        pass


def _no_input(prompt: object = "") -> str:
    raise EOFError("input() has nobody to ask while your work is checked")


def _do_nothing(*args: object, **kwargs: object) -> None:
    pass


@contextmanager
def quietly() -> Iterator[Sink]:
    """Prints, warnings, pauses and figures are no part of an answer."""
    sink = Sink()
    patches: list[tuple[Any, str, Any]] = [
        (sys, "stdout", sink),
        (sys, "stderr", sink),
        (builtins, "input", _no_input),
        (time, "sleep", _do_nothing),
    ]
    pyplot = sys.modules.get("matplotlib.pyplot")
    if pyplot:
        patches += [(pyplot, "show", _do_nothing), (pyplot, "pause", _do_nothing)]
    figures = set(pyplot.get_fignums()) if pyplot else set()
    originals = [(owner, name, getattr(owner, name)) for owner, name, _ in patches]
    try:
        for owner, name, replacement in patches:
            setattr(owner, name, replacement)
        with warnings.catch_warnings(), np.errstate(all="ignore"):
            warnings.simplefilter("ignore")
            yield sink
    finally:
        for owner, name, original in originals:
            setattr(owner, name, original)
        if pyplot:
            for number in set(pyplot.get_fignums()) - figures:
                pyplot.close(number)


def call_each(name: str, calls: list[list[Any]], namespace: dict[str, Any]) -> list[Outcome]:
    with quietly() as sink:
        return [_call(name, args, namespace, sink) for args in calls]


def _call(name: str, args: list[Any], namespace: dict[str, Any], sink: Sink) -> Outcome:
    sink.written = False
    try:
        arguments = [restore(arg, namespace) for arg in args]
        value = to_plain(namespace[name](*arguments))
    except TooManyCalls:
        return {"stopped": "calls"}
    except (TimeIsUp, KeyboardInterrupt, MemoryError):
        raise
    except BaseException as error:
        return describe_error(error, namespace)
    return {"value": value, "printed": True} if value is None and sink.written else {"value": value}


def describe_error(error: BaseException, namespace: dict[str, Any]) -> Outcome:
    # A student's own subclass of ValueError is still a ValueError.
    kind = next(each for each in type(error).__mro__ if each.__module__ == "builtins")
    outcome: Outcome = {"error": kind.__name__, "detail": str(error).strip()[:MAX_TEXT]}
    if type(error) is not kind:
        outcome["subclass"] = type(error).__name__
    frames = [
        (frame.f_code, number)
        for frame, number in traceback.walk_tb(error.__traceback__)
        if frame.f_globals is namespace
    ]
    if frames:
        code, number = frames[-1]
        outcome["inside"] = code.co_name
        outcome["line"] = linecache.getline(code.co_filename, number or 0).strip()[:MAX_TEXT]
    return outcome
