"""Comparing plain values: shape and labels first, then entries."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import cast

from .backports import strict_zip
from .storage import storable
from .values import NUMBER, Labelled, Value, as_set, bare, is_vector, items

# An entry this much smaller than the largest beside it is compared on the larger one's scale.
NEIGHBOUR_SCALE = 1e-3


@storable
@dataclass(frozen=True)
class Tolerance:
    relative: float
    absolute: float  # differences below this are rounding noise
    ordered: bool = False  # labels must come in the reference's order, too

    def allows(self, got: float, expected: float) -> bool:
        if not math.isfinite(expected):
            return got == expected or (math.isnan(got) and math.isnan(expected))
        return abs(got - expected) <= max(self.relative * abs(expected), self.absolute)


class WrongShape(Exception):
    pass


def conform(got: Value, expected: Value) -> Value:
    """`got` in the layout of `expected`. A number may be boxed, a vector a row or a column."""
    if isinstance(expected, Labelled):
        entries = items(conform(by_label(got, expected), expected.entries))
        return Labelled(
            expected.kind, entries if expected.kind == "set" else expected.labels, entries
        )
    if not isinstance(expected, list):
        while isinstance(got := bare(got), list) and len(got) == 1:
            got = got[0]
        if isinstance(got, NUMBER) and isinstance(expected, NUMBER):
            return float(got)
        if type(got) is not type(expected):
            raise WrongShape
        return got
    got = _as_long_as(got, expected)
    return [conform(item, wanted) for item, wanted in strict_zip(got, expected)]


def _as_long_as(got: Value, expected: list[Value]) -> list[Value]:
    got = bare(got)
    if isinstance(got, NUMBER) and is_vector(expected):
        got = [got]
    elif isinstance(got, list) and len(got) == 1 and is_vector(expected):
        got = items(got[0]) or got
    if not isinstance(got, list) or len(got) != len(expected):
        raise WrongShape
    return got


def by_label(got: Value, expected: Labelled) -> list[Value]:
    """The entries of `got`, in the order of the expected labels."""
    if expected.kind == "set":
        if isinstance(got, Labelled) and got.kind == "set":
            return got.entries
        if not isinstance(got := bare(got), list):
            raise WrongShape
        return as_set(got).entries
    if isinstance(got, Labelled) and got.kind == "DataFrame" != expected.kind:
        got = got.entries[0] if len(got.entries) == 1 else None
    if isinstance(got, Labelled) and got.kind != "set":
        found, wanted = dict(strict_zip(label_keys(got), got.entries)), label_keys(expected)
        if found.keys() == {*wanted}:
            return [found[each] for each in wanted]
        if got.kind == "dict" or got.labels != list(range(len(got.labels))):
            raise WrongShape
    # An array has no labels. It stands in order for a Series or table whose rows are only numbered.
    if expected.kind == "Series" and all(isinstance(each, float) for each in expected.labels):
        return _as_long_as(got, expected.entries)
    rows = items(got)
    if expected.kind == "DataFrame" and {len(items(each)) for each in rows} == {
        len(expected.labels)
    }:
        return [list(column) for column in strict_zip(*map(items, rows))]
    raise WrongShape


def label_keys(value: Labelled) -> list[tuple[str, int]]:
    """A label that repeats is told apart by its count."""
    seen: Counter[str] = Counter()
    keys = []
    for label in value.labels:
        text = repr(label + 0.0 if isinstance(label, NUMBER) else label)
        seen[text] += 1
        keys.append((text, seen[text]))
    return keys


def same(got: Value, expected: Value, tolerance: Tolerance) -> bool:
    try:
        return _close(got, expected, tolerance)
    except WrongShape:
        return False


def is_reordered(got: Value, expected: Labelled) -> bool:
    if not isinstance(got, Labelled) or expected.kind == "set":
        return False
    return (keys := label_keys(got)) != label_keys(expected) and {*keys} == {*label_keys(expected)}


def _close(got: Value, expected: Value, tolerance: Tolerance) -> bool:
    if got == expected:
        return True
    if isinstance(expected, Labelled):
        if tolerance.ordered and is_reordered(got, expected):
            return False
        entries = _as_long_as(by_label(got, expected), expected.entries)
        if expected.kind == "dict":  # whose entries need not share a scale
            return all(map(_close, entries, expected.entries, [tolerance] * len(entries)))
        return _close(entries, expected.entries, tolerance)
    if isinstance(expected, NUMBER):
        return tolerance.allows(cast(float, conform(got, expected)), expected)
    if not isinstance(expected, list):
        return conform(got, expected) == expected
    pairs = strict_zip(_as_long_as(got, expected), expected)
    if set(map(type, expected)) != {float}:
        return all(_close(item, wanted, tolerance) for item, wanted in pairs)
    largest = max(filter(math.isfinite, map(abs, cast("list[float]", expected))), default=0)
    noise = max(tolerance.absolute, tolerance.relative * NEIGHBOUR_SCALE * largest)
    for item, wanted in cast("Iterator[tuple[float, float]]", pairs):
        number = item if type(item) is float else cast(float, conform(item, wanted))
        if not (abs(number - wanted) <= noise or tolerance.allows(number, wanted)):
            return False
    return True
