"""Turning a case's stored arguments into fresh objects, and into text.

An argument is stored as a number or a string, or as one of
    {"array": nested lists, "dtype": name}
    {"table": {column: values}, "index": labels}
    {"own": name}                                the student's function of that name
    {"code": source, "name": name, "free": {}}   a function that the lab supplies
and a function may carry "max_calls".
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from types import CodeType
from typing import Any

import numpy as np

from .values import show


class TooManyCalls(BaseException):
    """Not an Exception, so that a student's `except Exception` lets it through."""


def restore(stored: Any, namespace: dict[str, Any]) -> Any:
    if not isinstance(stored, dict):
        return stored
    if "array" in stored:
        return np.array(stored["array"], dtype=stored["dtype"])
    if "table" in stored:
        import pandas as pd

        return pd.DataFrame(stored["table"], index=stored["index"])
    if "own" in stored:
        if stored["own"] not in namespace:
            raise NameError(f"name {stored['own']!r} is not defined")
        function = namespace[stored["own"]]
    else:
        scope = {name: restore(value, namespace) for name, value in stored["free"].items()}
        scope["np"] = np
        exec(_compiled(stored["code"]), scope)
        function = scope[stored["name"]]
    return _limited(function, stored["max_calls"]) if "max_calls" in stored else function


@cache
def _compiled(source: str) -> CodeType:
    return compile(source, "<supplied by the lab>", "exec")


def _limited(function: Callable[..., Any], max_calls: int) -> Callable[..., Any]:
    calls = 0

    def counted(*args: Any, **kwargs: Any) -> Any:
        nonlocal calls
        calls += 1
        if calls > max_calls:
            raise TooManyCalls
        return function(*args, **kwargs)

    return counted


def show_call(name: str, parameters: list[str], args: list[Any]) -> str:
    shown = (
        f"{parameter}={_show_argument(arg)}"
        for parameter, arg in zip(parameters, args, strict=False)
    )
    lines = [f"{name}({', '.join(shown)})"]
    for arg in args:
        if isinstance(arg, dict) and "code" in arg:
            lines += [f"{free} = {_show_argument(value)}" for free, value in arg["free"].items()]
            lines.append(arg["code"])
    return "\n".join(dict.fromkeys(lines))


def _show_argument(stored: Any) -> str:
    if not isinstance(stored, dict):
        return repr(stored) if isinstance(stored, str) else show(stored)
    if "array" in stored:
        return show(stored["array"]) + (" (integers)" if stored["dtype"] == "int" else "")
    if "table" in stored:
        columns = (f"{name}: {show(values)}" for name, values in stored["table"].items())
        return "{" + ", ".join(columns) + "}"
    return str(stored.get("own") or stored["name"])
