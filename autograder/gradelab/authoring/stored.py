"""An author's arguments in the form that a key stores."""

import inspect
import json
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from gradelab.labcheck.arguments import (
    Argument,
    Array,
    Collection,
    Constant,
    GivenFunction,
    Module,
    OwnFunction,
    Series,
    Table,
)
from gradelab.labcheck.definitions import operands

from .code import function_source
from .inputs import AsIs, HeldOut, Limited


def stored(
    value: Any, references: dict[str, Any], name: str, max_calls: int | None = None
) -> Argument:
    """Raises TypeError for what a key cannot hold. `name` is given to a lambda."""
    if isinstance(value, Limited):
        return stored(value.function, references, name, value.calls)
    if isinstance(value, HeldOut):
        return stored(value.value, references, name)
    if isinstance(value, AsIs):
        return _as_it_is(value.value, references, name)
    if value is None or isinstance(value, int | float | str | np.generic):
        return Constant(value.item() if isinstance(value, np.generic) else value)
    if isinstance(value, pd.DataFrame):
        columns = {str(label): _plain(column) for label, column in value.items()}
        return Table(columns, _plain(value.index))
    if isinstance(value, dict):
        pairs = (
            [_as_it_is(k, references, name), stored(v, references, name)] for k, v in value.items()
        )
        return Collection("dict", [Collection("tuple", pair) for pair in pairs])
    if isinstance(value, list | tuple):
        with suppress(ValueError):  # ragged
            if (array := np.array(value)).dtype.kind in "fiub":
                return Array(array.astype(float).tolist(), "float")
        items = [stored(each, references, name) for each in value]
        return Collection("list" if isinstance(value, list) else "tuple", items)
    if isinstance(value, set | frozenset) or (
        isinstance(value, pd.Series) and value.index.dtype.kind not in "iu"
    ):
        return _as_it_is(value, references, name)
    if isinstance(value, np.ndarray | pd.Series):
        array = np.asarray(value)
        is_text = array.dtype.kind == "U" or all(isinstance(each, str) for each in array.flat)
        kinds = {"f": "float", "i": "int", "u": "int", "b": "bool"}
        return Array(_plain(array), kinds.get(array.dtype.kind, "str" if is_text else "object"))
    if inspect.ismodule(value):
        return Module(value.__name__)
    if callable(value) and any(value is each for each in references.values()):
        return OwnFunction(value.__name__, max_calls)
    if not inspect.isfunction(value):
        raise TypeError(f"a {type(value).__name__} cannot be an argument")
    name = name if value.__name__ == "<lambda>" else value.__name__
    outside = inspect.getclosurevars(value)
    free = {
        each: stored(content, references, each)
        for each, content in sorted({**outside.globals, **outside.nonlocals}.items())
        if content is not np and _reads(value, each)
    }
    return GivenFunction(name, function_source(value, name), free, max_calls)


def _as_it_is(value: Any, references: dict[str, Any], name: str) -> Argument:
    if isinstance(value, pd.Series):
        return Series(_plain(value), _plain(value.index))
    if isinstance(value, dict):
        return stored({key: AsIs(each) for key, each in value.items()}, references, name)
    if isinstance(value, set | frozenset):
        return Collection("set", [_as_it_is(e, references, name) for e in sorted(value, key=repr)])
    if isinstance(value, list | tuple):
        items = [_as_it_is(each, references, name) for each in value]
        return Collection("list" if isinstance(value, list) else "tuple", items)
    return stored(value, references, name)


def _plain(column: Any) -> Any:
    """Raises TypeError for entries, such as dates, that are neither numbers nor text."""

    def entry(value: Any) -> Any:
        if value is not pd.NA:
            raise TypeError(f"a {type(value).__name__} cannot be an entry of an argument")
        return None

    return json.loads(json.dumps(column.tolist(), default=entry))


def _reads(function: Any, name: str) -> bool:
    """Some Pythons also report a global that merely shares an attribute's name."""
    return name in function.__code__.co_freevars or name in operands(
        function.__code__, "LOAD_GLOBAL"
    )
