"""The plain values that probes return: made from any object, shown, and made into objects again."""

from __future__ import annotations

import math
import sys
from collections import deque
from collections.abc import Iterator, Mapping, MappingView
from dataclasses import dataclass
from datetime import date, timedelta
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from .backports import strict_zip
from .storage import storable

if TYPE_CHECKING:
    from typing import TypeAlias

    Value: TypeAlias = "float | bool | str | list[Value] | Labelled | Opaque | None"
else:
    Value = Any  # no run-time reader of annotations follows a recursive alias

MAX_NUMBERS = 100_000  # and characters
MAX_DEPTH = 8
NUMBER = (float, bool)


@storable
@dataclass(frozen=True)
class Labelled:
    """A table's entries are its columns, each a Series. A set's are sorted, and are its labels."""

    kind: Literal["dict", "Series", "DataFrame", "set"]
    labels: list[Value]
    entries: list[Value]


@storable
@dataclass(frozen=True)
class Opaque:
    """What no check can compare, such as a function."""

    description: str


class _TooLarge(Exception):
    pass


def to_value(result: object) -> Value:
    """Only built-in data survives this, so no `__eq__` of the student's is ever asked."""
    room = MAX_NUMBERS
    pandas: Any = sys.modules.get("pandas")

    def convert(value: Any, depth: int) -> Value:
        nonlocal room
        is_array = isinstance(value, np.ndarray)
        room -= value.size if is_array else len(value) if isinstance(value, str) else 1
        if room < 0 or depth > MAX_DEPTH:
            raise _TooLarge
        if isinstance(value, float):
            return float.__float__(value)
        if is_array:
            if value.dtype.kind in "fiub":
                dtype = bool if value.dtype.kind == "b" else float
                plain: Value = np.asarray(value, dtype=dtype).tolist()
                return plain
            is_time = value.dtype.kind in "mM"
            return convert(np.asarray(value, str if is_time else None).tolist(), depth + 1)
        if isinstance(value, (list, tuple, range, deque, Iterator, MappingView)):
            return [convert(item, depth + 1) for item in value]  # type: ignore[union-attr]
        if value is None:
            return None
        if isinstance(value, (bool, np.bool_)):
            return bool(value)
        if isinstance(value, str):
            return str.encode(value, errors="replace").decode()
        if isinstance(value, (complex, np.complexfloating, bytes)):
            return Opaque("bytes" if isinstance(value, bytes) else "a complex number")
        if found := labelled(value, depth + 1):
            return found
        if pandas and (value is pandas.NA or value is pandas.NaT):
            return math.nan
        if isinstance(value, (date, timedelta)):
            return convert(str(value), depth)
        if hasattr(value, "__array__") and not isinstance(value, type):
            return convert(np.asarray(value), depth + 1)
        try:
            return float(value)
        except OverflowError:
            return math.inf
        except (TypeError, ValueError):
            return Opaque(f"a {type(value).__name__[:100]}")

    def labelled(value: Any, depth: int) -> Labelled | None:
        if isinstance(value, Mapping):
            return Labelled("dict", labels(value, depth), items(convert([*value.values()], depth)))
        if isinstance(value, (set, frozenset)):
            return as_set(labels(value, depth))
        if pandas and isinstance(value, pandas.Series):
            return series(value, labels(value.index, depth), depth)
        if pandas and isinstance(value, pandas.DataFrame):
            index = labels(value.index, depth)
            columns: list[Value] = [series(each, index, depth) for _, each in value.items()]
            return Labelled("DataFrame", labels(value.columns, depth), columns)
        return None

    def series(column: Any, index: list[Value], depth: int) -> Labelled:
        is_plain = isinstance(column.dtype, np.dtype) and column.dtype.kind in "fiub"
        entries = items(convert(column.to_numpy() if is_plain else column.tolist(), depth))
        return Labelled("Series", index, [math.nan if e is None else e for e in entries])

    def labels(keys: Any, depth: int) -> list[Value]:
        pairs = ((each, convert(each, depth)) for each in keys)
        return [convert(str(each), depth) if isinstance(v, Opaque) else v for each, v in pairs]

    try:
        return convert(result, 0)
    except _TooLarge:
        return Opaque("a huge or deeply nested value")


def as_set(members: list[Value]) -> Labelled:
    ordered = sorted(members, key=lambda e: (0, e) if isinstance(e, NUMBER) else (1, repr(e)))
    return Labelled("set", ordered, ordered)


def to_python(value: Value) -> Any:
    """With arrays for lists, wherever NumPy can make one."""
    if isinstance(value, list):
        kinds = set(map(type, leaves(value)))
        if len(kinds) <= 1 and kinds <= {float, bool, str}:
            try:
                if (array := np.array(value)).dtype != object:
                    return array
            except ValueError:
                pass
        return [to_python(each) for each in value]
    if not isinstance(value, Labelled):
        return np.float64(value) if isinstance(value, float) else value
    keys = [_hashable(each) for each in value.labels]
    if value.kind == "set":
        return set(keys)
    if value.kind == "dict":
        return dict(strict_zip(keys, map(to_python, value.entries)))
    import pandas as pd

    if value.kind == "Series":
        return pd.Series(value.entries, index=keys)
    return pd.DataFrame(dict(strict_zip(keys, map(to_python, value.entries))))


def _hashable(label: Value) -> Any:
    if isinstance(label, list):
        return tuple(map(_hashable, label))
    return int(label) if isinstance(label, float) and label.is_integer() else label


def bare(value: Value) -> Value:
    """A Series or a table as the array that it holds. Anything else as it is."""
    if not isinstance(value, Labelled) or value.kind in ("dict", "set"):
        return value
    if value.kind == "Series":
        return value.entries
    return [list(row) for row in zip(*map(items, value.entries))]


def is_vector(value: Value) -> bool:
    return isinstance(value, list) and {list, Labelled}.isdisjoint(map(type, value))


def items(value: Value) -> list[Value]:
    value = bare(value)
    return value if isinstance(value, list) else []


def leaves(value: Value) -> list[Value]:
    if isinstance(value, Labelled):
        return leaves(value.entries)
    if not isinstance(value, list):
        return [value]
    return value if is_vector(value) else [leaf for item in value for leaf in leaves(item)]


def numbers(value: Value) -> list[float]:
    return [leaf + 0.0 for leaf in leaves(value) if isinstance(leaf, NUMBER)]


def mapped(value: Value, change: Any) -> Value:
    """With each leaf changed, and the labels as they are."""
    if isinstance(value, list):
        return [mapped(each, change) for each in value]
    if isinstance(value, Labelled):
        entries = [mapped(each, change) for each in value.entries]
        return (
            as_set(entries) if value.kind == "set" else Labelled(value.kind, value.labels, entries)
        )
    changed: Value = change(value)
    return changed


def show(value: object, most: int = 8) -> str:
    """Seven digits, so that two values which differ by more than the tolerance look different."""

    def joined(parts: list[Any], one: Any) -> str:
        if len(parts) <= most:
            return ", ".join(one(each, most) for each in parts)
        return f"{', '.join(one(each, 4) for each in parts[: most // 2])}, … {len(parts)} in all"

    if isinstance(value, list):
        return f"[{joined(value, show)}]"
    if isinstance(value, Labelled):
        if value.kind == "set":
            return f"{{{joined(value.entries, show)}}}" if value.entries else "set()"
        pairs = list(strict_zip(value.labels, value.entries))
        inner = joined(pairs, lambda pair, most: f"{show(pair[0])}: {show(pair[1], most)}")
        return f"{{{inner}}}" if value.kind == "dict" else f"{value.kind}({{{inner}}})"
    if isinstance(value, Opaque):
        return value.description
    if isinstance(value, (int, float)) and not isinstance(value, bool):
        return f"{value + 0.0:.7g}"
    return repr(value[:200] + "…" if isinstance(value, str) and value[200:] else value)
