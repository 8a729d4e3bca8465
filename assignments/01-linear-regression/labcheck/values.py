"""Reducing a returned object to plain numbers, and comparing those: shape first, then values."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterator
from typing import Any

import numpy as np

from .key import Case, Outcome, Plain

MAX_NUMBERS = 100_000
MAX_DEPTH = 8
# An entry this much smaller than the largest beside it is compared on the larger one's scale.
NEIGHBOUR_SCALE = 1e-3


class _TooLarge(Exception):
    pass


class WrongShape(Exception):
    pass


def to_plain(result: Any) -> Plain:
    """Only floats survive this, so no `__eq__` of the student's takes part in a comparison."""
    room = MAX_NUMBERS

    def convert(value: Any, depth: int) -> Plain:
        nonlocal room
        room -= value.size if isinstance(value, np.ndarray) else 1
        if room < 0 or depth > MAX_DEPTH:
            raise _TooLarge
        if isinstance(value, float):
            return float.__float__(value)
        if isinstance(value, np.ndarray):
            array = np.asarray(value)
            if array.dtype.kind in "fiub":
                return array.astype(float, copy=False).tolist()
            return convert(array.tolist(), depth + 1)
        if isinstance(value, (list, tuple, range, deque, Iterator)):
            return [convert(item, depth + 1) for item in value]
        if value is None:
            return None
        if isinstance(value, (str, bytes)):
            return "text"
        if isinstance(value, (complex, np.complexfloating)):
            return "a complex number"
        if hasattr(value, "__array__"):
            return convert(np.asarray(value), depth + 1)
        try:
            return float(value)
        except OverflowError:
            return math.inf
        except (TypeError, ValueError):
            return f"a {type(value).__name__}"

    try:
        return convert(result, 0)
    except _TooLarge:
        return "a huge or deeply nested value"


def conform(got: Plain, expected: Plain) -> Plain:
    """`got` in the layout of `expected`. A number may be boxed, a vector a row or a column."""
    if not isinstance(expected, list):
        while isinstance(got, list) and len(got) == 1:
            got = got[0]
        if not (isinstance(got, float) and isinstance(expected, float)):
            raise WrongShape
        return got
    if is_vector(expected):
        if isinstance(got, float):
            got = [got]
        elif isinstance(got, list) and len(got) == 1 and isinstance(got[0], list):
            got = got[0]
    if not isinstance(got, list) or len(got) != len(expected):
        raise WrongShape
    return [
        item if type(item) is float is type(wanted) else conform(item, wanted)
        for item, wanted in zip(got, expected, strict=True)
    ]


def same(got: Plain, expected: Plain, tolerance: float, floor: float) -> bool:
    if got == expected:
        return True
    try:
        return _close(conform(got, expected), expected, tolerance, floor)
    except WrongShape:
        return False


def _close(got: Plain, expected: Plain, tolerance: float, floor: float) -> bool:
    if not isinstance(expected, list):
        return close(got, expected, tolerance, floor)
    if not is_vector(expected):
        return all(_close(*pair, tolerance, floor) for pair in zip(got, expected, strict=True))
    largest = max(filter(math.isfinite, map(abs, expected)), default=0)
    floor = max(floor, tolerance * NEIGHBOUR_SCALE * largest)
    return all(
        abs(item - wanted) <= floor or close(item, wanted, tolerance, floor)
        for item, wanted in zip(got, expected, strict=True)
    )


def close(got: float, expected: float, tolerance: float, floor: float) -> bool:
    if not math.isfinite(expected):
        return got == expected or (math.isnan(got) and math.isnan(expected))
    return abs(got - expected) <= max(tolerance * abs(expected), floor)


def matches(outcome: Outcome, known: Outcome, tolerance: float, floor: float) -> bool:
    """Whether two calls ended alike. A stored error with no `detail` accepts any wording."""
    if "value" in known:
        return "value" in outcome and same(outcome["value"], known["value"], tolerance, floor)
    if "more_than" in known:
        return len(leaves(outcome.get("value"))) > known["more_than"]
    if "error" in known:
        wording = known.get("detail", outcome.get("detail"))
        return outcome.get("error") == known["error"] and outcome.get("detail") == wording
    return outcome.get("stopped") == known["stopped"]


def is_right(outcome: Outcome, case: Case, tolerance: float) -> bool:
    if case.between and "value" in outcome:
        try:
            return bool(case.between[0] <= conform(outcome["value"], 0.0) <= case.between[1])
        except WrongShape:
            return False
    return any(matches(outcome, known, tolerance, case.floor) for known in case.accepted)


def is_vector(value: Plain) -> bool:
    return isinstance(value, list) and list not in map(type, value)


def leaves(value: Plain) -> list[Any]:
    if not isinstance(value, list):
        return [value]
    return value if is_vector(value) else [leaf for item in value for leaf in leaves(item)]


def show(value: Plain, most: int = 8) -> str:
    """Seven digits, so that two values which differ by more than the tolerance look different."""
    if isinstance(value, list):
        if len(value) <= most:
            return "[" + ", ".join(show(item, most) for item in value) + "]"
        head = ", ".join(show(item, 4) for item in value[: most // 2])
        return f"[{head}, … {len(value)} in all]"
    return f"{value + 0.0:.7g}" if isinstance(value, (int, float)) else str(value)
